"""The pseudoinverse, by the cheapest formula that its rank allows."""

from exactproj.algebra.rank import RankFactors
from exactproj.derive import goals
from exactproj.derive.elimination import invert, product, reduce
from exactproj.derive.page import Page, is_followable
from exactproj.derive.subspaces import independent_columns
from exactproj.exact.signs import is_numeric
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
    goals.close_the_problem(page)
    if page.detail == "answer" or not page.wants("pinv"):
        return
    page.heading("The pseudoinverse")
    goals.reach(page, "pinv", *formula(page))
    if not page.is_whole:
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


def formula(page: Page) -> tuple[Term, ...]:
    """Finds the inverses that it needs, and returns the steps to A⁺."""
    rank, (m, n) = len(page.pivots), page["A"].shape
    if rank == 0:
        page.say("The matrix is zero, and so {}.", equal(pinv, ZERO))
        return ()
    if rank == n:
        page.say("The columns are independent, so {} is invertible and {pinv} is a left inverse.", A.H * A)
        whole = _inverted(page, A) * A.H
    elif rank == m:
        page.say("The rows are independent, so {} is invertible and {pinv} is a right inverse.", A * A.H)
        whole = A.H * _inverted_rows(page, A)
    else:
        B = independent_columns(page)
        F = page.let("F", RankFactors(page.value(ranked(page.facts))).F)
        if is_followable(page["A"]) and is_numeric(page["A"]):
            reduce(page, A)
        page.say("The non-zero rows {F} of the reduced form rebuild every column of {A} from these:")
        page.show(page.stated(F, "plain"), equal(A, B * F))
        page.say("{B} has a left inverse and {F} has a right inverse.")
        left = _inverted(page, B) * B.H
        whole = Name("F").H * _inverted_rows(page, F) * left
    return page.worked(whole).terms[:-1]


def _inverted(page: Page, M: Name) -> Term:
    product(page, M, M)
    return invert(page, M.H * M)


def _inverted_rows(page: Page, M: Name) -> Term:
    page.show(page.worked(M * M.H, form="plain"))
    return invert(page, M * M.H)
