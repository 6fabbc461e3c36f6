"""The pseudoinverse, by the cheapest formula that its rank allows."""

from exactproj.algebra.rank import RankFactors
from exactproj.derive.elimination import invert
from exactproj.derive.page import Page
from exactproj.derive.projector import independent_columns
from exactproj.proof.claims import equal
from exactproj.proof.criteria import penrose
from exactproj.proof.definitions.gram import ranked
from exactproj.proof.facts import A, pinv
from exactproj.proof.terms import ZERO, Name, Term

PENROSE = 300  # rows or columns; past this, AA⁺ or A⁺A is far larger than the answer


def narrate(page: Page) -> None:
    page.heading("The problem")
    page.say("Find the pseudoinverse {pinv}, which maps each {b} to its shortest least-squares solution, for")
    page.show(page.stated(A, "plain"))
    if page.detail != "answer":
        page.heading("The pseudoinverse")
        form(page)
    page.box(pinv)
    if page.detail == "answer":
        return
    page.heading("Checks")
    if max(page["A"].shape) <= PENROSE:
        page.say("Only one matrix satisfies the four Penrose equations. By exact arithmetic:")
        page.show(*(claim for _, claim in penrose()))
    else:
        page.say(
            "By exact arithmetic {}, and the columns of {pinv} lie in the row space of {A}. "
            "Together these are equivalent to the four Penrose equations.",
            equal(A.H * A * pinv, A.H),
        )


def form(page: Page) -> None:
    """Ends with the formula and its numbers; the caller shows the result."""
    rank, (m, n) = len(page.pivots), page["A"].shape
    if rank == 0:
        page.say("The matrix is zero, and so {}.", equal(pinv, ZERO))
        return
    if rank == n:
        page.say("The columns are independent, so {} is invertible and {pinv} is a left inverse.", A.H * A)
        formula = _inverted(page, A.H * A) * A.H
    elif rank == m:
        page.say("The rows are independent, so {} is invertible and {pinv} is a right inverse.", A * A.H)
        formula = A.H * _inverted(page, A * A.H)
    else:
        B = independent_columns(page)
        F = page.let("F", RankFactors(page.value(ranked(page.facts))).F)
        page.say("The non-zero rows {F} of the reduced form rebuild every column of {A} from these:")
        page.show(page.stated(F, "plain"), equal(A, B * F))
        page.say("{B} has a left inverse and {F} has a right inverse.")
        left = _inverted(page, B.H * B) * B.H
        formula = Name("F").H * _inverted(page, F * F.H) * left
    page.show(equal(*page.worked(pinv, formula).terms[:-1]))


def _inverted(page: Page, gram: Term) -> Term:
    page.show(page.worked(gram, form="plain"))
    return invert(page, gram)
