"""The route for a plane that is given by one equation: along its normal vector."""

from exactproj.derive import goals
from exactproj.derive.page import Page
from exactproj.derive.routes.normal import Route
from exactproj.proof.claims import equal
from exactproj.proof.definitions.least_squares import ProjectionMatrix, Split, symmetry
from exactproj.proof.document import Posed
from exactproj.proof.facts import E, P, b, h, p
from exactproj.proof.terms import ZERO, Identity, Letter, Name, Square, Term

n = Name("normal")


class ByNormalVector(Route):
    needs_coefficients = False

    def idea(self, page: Page) -> None:
        page.heading("The idea")
        page.say("The shortest way from {b} to the set is at right angles to it, and so along its normal vector.")

    def prepare(self, page: Page) -> None:
        page.heading("The normal vector")
        page.let(n.key, E.H)
        page.because(equal(n, E.H))
        page.say(
            "The coefficients of the equation make up a normal vector, so the set is {}:",
            Posed(n.H * Letter("v"), _level(page)),
        )
        page.show(page.stated(n, "plain"), *([page.stated(h)] if page.problem.h else []))
        page.show(page.dot_worked(n, n))

    def coefficients(self, page: Page) -> None:
        super().prepare(page)
        super().coefficients(page)

    def projection(self, page: Page) -> None:
        page.say("Move {b} along {normal} until it satisfies the equation.")
        page.show(page.dot_worked(n, b))
        excess, shown = n.H * b, page.written(n.H * b)
        top, numbers = (excess - h, shown - page.written(h)) if page.problem.h else (excess, shown)
        put_in = page.written(b, "plain") - page.over(numbers, n.H * n) * page.written(n, "plain")
        goals.reach(page, "projection", b - (top / (n.H * n)) * n, put_in)

    def projector(self, page: Page) -> None:
        page.say("Take away the projection onto the normal vector:")
        unit = Identity(page["E"].n)
        numbers = page.written(unit, "plain") - page.over(page.written(n * n.H, "plain"), n.H * n)
        goals.reach(page, "P", unit - (n * n.H) / (n.H * n), numbers)

    def checks(self, page: Page) -> None:
        page.heading("Checks")
        page.say("By exact arithmetic:")
        if page.has(Split):
            page.show(equal(*page.dot_worked(n, p).terms[:-1], page.written(h) if page.problem.h else ZERO))
        if page.has(ProjectionMatrix):
            on_b = [equal(P * b, p), equal(P * Name("error"), ZERO)] if page.has(Split) else []
            page.show(equal(Square(P), P), symmetry(page.facts), equal(P * n, ZERO), *on_b)


def _level(page: Page) -> Term:
    return h if page.problem.h else ZERO
