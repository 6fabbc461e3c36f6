"""The projection matrix."""

from exactproj.derive import goals, subspaces
from exactproj.derive.page import Page
from exactproj.derive.routes import Route
from exactproj.proof.claims import equal
from exactproj.proof.facts import P
from exactproj.proof.terms import ZERO


def narrate(page: Page, route: Route) -> None:
    page.heading("The problem")
    subspaces.state(page, "Find the matrix {P} that projects onto")
    goals.close_the_problem(page)
    if page.detail == "answer" or not page.wants("P"):
        return
    route.prepare(page)
    find(page, route)
    if page.is_whole:
        route.checks(page)


def find(page: Page, route: Route) -> None:
    page.heading("The projection matrix")
    if page.pivots:
        route.projector(page)
    else:
        page.say("The column space holds only the zero vector, so {}.", equal(P, ZERO))
