"""The QR factorisation: Gram–Schmidt gives Q, and its coefficients make up R."""

from exactproj.algebra.gram_schmidt import Orthogonalised
from exactproj.derive import goals, gram_schmidt, subspaces
from exactproj.derive.page import FOLLOWABLE, Page, is_followable
from exactproj.proof.claims import equal
from exactproj.proof.definitions.factors import orthonormality
from exactproj.proof.facts import A, Q, R
from exactproj.proof.terms import ZERO, Letter, Part, Term


def narrate(page: Page, found: Orthogonalised) -> None:
    page.heading("The problem")
    page.say("Factor {A} into {Q}, with orthonormal columns, times a triangular {R}, where")
    page.show(page.stated(A, "plain"))
    subspaces.inner_product(page)
    goals.close_the_problem(page)
    if not found.pivots:
        page.say("Since {}, no column survives: {Q} has no columns and {R} has no rows.", equal(A, ZERO))
        page.reached |= {"Q", "R"}
    if page.detail == "answer" or not found.pivots:
        return
    gram_schmidt.orthogonal_vectors(page, found)
    if "orthogonal_basis" in page.goals:
        goals.box(page, "orthogonal_basis")
    if page.wants("Q", "R"):
        gram_schmidt.unit_vectors(page)
        page.say("They are the columns of")
        goals.reach(page, "Q")
    if page.wants("R"):
        goals.reach(page, "R", *triangle(page))
    if page.is_whole:
        page.heading("Checks")
        page.say("By exact arithmetic:")
        page.show(orthonormality(page.facts, Q), equal(Q * R, A))


def triangle(page: Page) -> tuple[Term, ...]:
    """Says how R is found, and returns the steps to it."""
    page.heading("The triangular factor")
    page.say(
        "Each entry of {R} is the dot product of a {} with an {}. It is 0 where the column came earlier.",
        Letter("q_i"),
        Letter("a_j"),
    )
    formula = page.facts.dot(Q, A)
    if page.detail != "full" or page["A"].n > FOLLOWABLE or not is_followable(page["Q"]):
        return page.worked(formula).terms[:-1]
    starts = page["R"].rows()
    for i, q in enumerate(page.columns_of(Q)):
        for j, a in enumerate(page.columns_of(A)):
            if any(starts[i][: j + 1]):
                entry = page.let(f"r_{i + 1},{j + 1}", Part(R, i, j))
                page.because(equal(entry, Part(R, i, j)))
                page.show(equal(entry, *page.dot_worked(q, a).terms))
    return (formula,)
