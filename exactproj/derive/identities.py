"""The identities of a projection: checked on the numbers, and proved in general."""

from exactproj.derive.page import Page
from exactproj.proof.claims import Law, Unequal, equal
from exactproj.proof.definitions.least_squares import ProjectionMatrix, Split, symmetry
from exactproj.proof.facts import P, W, b, e, p
from exactproj.proof.terms import ZERO, Group, Inverse, Name, Square, Term

A = Name("A")


def on_these_numbers(page: Page) -> None:
    weighted, norm = page.facts.weighted, page.facts.norm_squared
    page.say("For these {}, by exact arithmetic:", "entries" if page.problem.numbers.parameters else "numbers")
    if page.has(Split):
        perpendicular = page.worked(A.H * weighted(e))
        page.show(equal(*perpendicular.terms[:-1], ZERO))
    if page.has(ProjectionMatrix):
        claims = [equal(Square(P), P), symmetry(page.facts), equal(P * A, A)]
        page.show(*claims, *([equal(P * b, p), equal(P * e, ZERO)] if page.has(Split) else []))
        if page.problem.W and not page["P"].H.equals(page["P"]):
            page.say("With these weights {}, but {}.", Unequal(P.H, P), symmetry(page.facts))
    if page.has(Split) and not page.problem.origin:
        parts = page.written(norm(p)) + page.written(norm(e))
        page.show(equal(norm(p) + norm(e), parts, page.written(norm(b)), norm(b)))


def theory(page: Page) -> None:
    """The whole argument, with no numbers in it."""
    x, inverse = Name("x_hat"), Inverse(A.H * A)
    page.say("Let {A} have independent columns, so that {} is invertible. For any {b}, define", A.H * A)
    page.show(Law((x, inverse * A.H * b)), Law((P, A * inverse * A.H)), Law((p, A * x, P * b)), Law((e, b - p)))
    in_general(page, with_error=True)
    page.say(
        "So {error} is perpendicular to the column space. Any other point of that space differs from "
        "{projection} by a vector in it, and by Pythagoras is further from {b}: {x_hat} is the "
        "least-squares solution."
    )


def in_general(page: Page, *, with_error: bool = False) -> None:
    if not page.proofs or page.problem.origin or page.problem.A and not page.pivots:
        return
    letter = "B" if page.problem.A and len(page.pivots) < page["A"].n else "A"
    if letter == "B" and "B" not in page.facts.letters:
        page.say("Let {B} hold independent columns of {A} that span the same space.")
    M, weighted, norm = Name(letter), page.facts.weighted, page.facts.norm_squared
    gram = M.H * weighted(M)
    left = page.facts.adjoint(M)
    formula = M * Inverse(gram) * left

    def law(*terms: Term) -> None:
        page.show(Law(terms, letter, bool(page.problem.W)))

    also = " and every positive definite {W}" if page.problem.W else ""
    page.say(f"For every {{}} with independent columns{also}, by cancelling {{}} against its inverse:", M, gram)
    law(Square(P), M * Inverse(gram) * Group(gram) * Inverse(gram) * left, formula, P)
    if page.problem.W:
        law(Group(W * P).H, W * M * Inverse(gram).H * left, W * formula, W * P)
    else:
        law(P.H, M * Inverse(gram).H * left, formula, P)
    law(P * M, M * Inverse(gram) * Group(gram), M)
    if with_error or page.has(Split):
        law(left * e, left * b - Group(gram) * Inverse(gram) * left * b, ZERO)
        law(P * e, P * Group(b - P * b), P * b - Square(P) * b, ZERO)
    if with_error or page.has(Split) and page["b"].n == 1:
        cross = p.H * weighted(e) + e.H * weighted(p)
        law(norm(b), norm(p + e), norm(p) + Group(cross) + norm(e), norm(p) + norm(e))
