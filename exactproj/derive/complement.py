"""The orthogonal complement."""

from exactproj.derive import goals, subspaces
from exactproj.derive.elimination import reduce
from exactproj.derive.page import Page, is_followable
from exactproj.derive.routes.normal import onto_columns
from exactproj.proof.claims import Rank, equal
from exactproj.proof.definitions.complements import ComplementProjector, basis
from exactproj.proof.definitions.least_squares import symmetry
from exactproj.proof.document import Posed
from exactproj.proof.facts import A, E, P
from exactproj.proof.terms import ZERO, Letter, Square


def narrate(page: Page) -> None:
    page.heading("The problem")
    subspaces.state(page, "Find the orthogonal complement of")
    goals.close_the_problem(page)
    if page.detail == "answer" or not page.wants("basis", "P"):
        return
    is_of_rows = page.problem.E and not page.problem.W
    (_from_the_equations if is_of_rows else _from_the_columns)(page)
    goals.box(page, "basis")
    if page.has(ComplementProjector):
        page.heading("The projection onto it")
        if page[basis.key].n:
            page.say("Let {} hold these vectors as its columns.", basis)
            onto_columns(page, basis)
        else:
            page.say("It sends every vector to zero: {}.", equal(P, ZERO))
    if page.is_whole and page[basis.key].n and (page.has(ComplementProjector) or not is_of_rows):
        page.heading("Checks")
        page.say("By exact arithmetic:")
        claims = [] if is_of_rows else [equal(page.facts.dot(A, basis), ZERO)]
        if page.has(ComplementProjector):
            claims += [equal(Square(P), P), symmetry(page.facts), equal(P * basis, basis)]
        page.show(*claims)


def _from_the_equations(page: Page) -> None:
    page.heading("The complement")
    page.say(
        "Each equation says that a vector is perpendicular to its coefficients. So the complement is spanned by "
        "the rows of {E}, and its independent rows are a basis:"
    )
    assert page.problem.E_witness
    page.show(page.stated(E, "plain"), Rank(E, page.problem.E_witness))


def _from_the_columns(page: Page) -> None:
    subspaces.span(page)
    left = page.facts.adjoint(A)
    page.heading("The complement")
    page.say(
        "A vector lies in it when it is perpendicular to every column, that is, when {}.",
        Posed(left * Letter("v"), ZERO),
    )
    if is_followable(page.value(left)):
        page.say("Row-reduce:")
        reduce(page, left)
    if page[basis.key].n:
        page.say("Set one free variable at a time to a number, and the others to 0:")
