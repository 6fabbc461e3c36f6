"""The identities of a projection: checked on the numbers, and proved in general."""

from exactproj.derive.page import Page
from exactproj.derive.theorems import Projection, identities_of
from exactproj.proof.claims import Unequal, equal
from exactproj.proof.definitions.least_squares import ProjectionMatrix, Split, symmetry
from exactproj.proof.facts import A, P, b, e, p
from exactproj.proof.statements import ONE
from exactproj.proof.terms import ZERO, Square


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
    general = Projection("A", is_weighted=False, sides=ONE)
    page.heading("The inverse exists")
    page.show(general.invertibility(is_real=True))
    page.heading("The identities of the projection")
    page.show(identities_of("A", is_weighted=False, sides=ONE, is_real=True))
    page.heading("The normal equations give the least error")
    page.show(general.minimality(is_real=True))


def in_general(page: Page) -> None:
    if not page.proofs or page.problem.origin or page.problem.A and not page.pivots:
        return
    letter = "B" if page.problem.A and len(page.pivots) < page["A"].n else "A"
    if letter == "B" and "B" not in page.facts.letters:
        page.say("Let {B} hold independent columns of {A} that span the same space.")
    sides = "" if not page.has(Split) else ONE if page["b"].n == 1 else "k"
    is_weighted, is_real = bool(page.problem.W), not page.problem.numbers.has_i
    page.show(identities_of(letter, is_weighted, sides, is_real))
    if page.detail == "full":
        general = Projection(letter, is_weighted, sides)
        page.show(general.invertibility(is_real))
        if sides == ONE:
            page.show(Projection("A", is_weighted, sides).minimality(is_real))
