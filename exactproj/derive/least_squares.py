"""Least squares and projection: the problem, the idea, a route to x̂, and what follows from it."""

from exactproj.algebra.rank import RankFactors
from exactproj.derive import goals, projector, subspaces
from exactproj.derive.elimination import invert, product
from exactproj.derive.page import FOLLOWABLE, Page, is_followable, joined
from exactproj.derive.routes.normal import Route, products
from exactproj.exact.signs import is_numeric
from exactproj.proof.claims import Rank, Unequal, equal
from exactproj.proof.definitions.least_squares import Distance, ProjectionMatrix
from exactproj.proof.document import Posed
from exactproj.proof.facts import A, C, P, b, d, e, p, ridge, sse, x
from exactproj.proof.terms import ZERO, Blocks, Formula, Letter, Name, NormSquared


def narrate(page: Page, route: Route) -> None:
    problem = page.problem
    page.heading("The problem")
    if problem.kind == "project":
        task = (
            "Find the point {projection} that is closest to {b} on"
            if problem.origin
            else "Find the projection {projection} of {b} onto"
        )
        subspaces.state(page, task, b)
    else:
        _problem(page)
    is_relative = (problem.E or problem.origin) and {"AtA", "Atb", "x_hat", "null_basis"} & set(page.goals)
    if page.detail == "answer" and is_relative:
        subspaces.span(page)  # they mean nothing without the basis and the point that they refer to
    goals.close_the_problem(page)
    if page.detail == "answer":
        return
    if page.is_whole and problem.kind == "solve":
        _solvability(page)
    if page.proofs:
        (route.idea if problem.is_plain else _penalised_idea)(page)
    _towards_the_goals(page, route)
    if page.is_whole:
        (route.checks if problem.is_plain else _penalised_checks)(page)


def _towards_the_goals(page: Page, route: Route) -> None:
    wants_split = page.wants("projection", "error", "sse", "distance")
    wants_coefficients = bool({"x_hat", "null_basis"} & set(page.goals)) or wants_split and route.needs_coefficients
    if wants_coefficients or wants_split or page.wants("P"):
        route.prepare(page)
    if wants_coefficients:
        route.coefficients(page)
    if {"AtA", "Atb"} & set(page.goals) - page.reached:
        subspaces.span(page)
        products(page)
    if wants_split:
        _projection_and_error(page, route)
    if page.has(ProjectionMatrix):
        if page.problem.is_plain:
            projector.find(page, route)
        else:
            _shrinking(page)
    elif page.is_whole and page.problem.is_projection:
        page.heading("The projection matrix")
        page.say(f"{{P}} has {page['A'].m:,} × {page['A'].m:,} entries and is not needed, so it is not formed.")


def _problem(page: Page) -> None:
    problem, v = page.problem, Letter("x")
    if problem.unknowns and is_followable(page["A"]) and page["b"].n == 1:
        page.say("Find the least-squares solution of the system")
        subspaces.equations(page, "A")
    if problem.unknowns:
        template, parts = joined([Formula(name) for name in problem.unknowns[:12]])
        page.say(
            f"The unknowns {template}{' and so on' if len(problem.unknowns) > 12 else ''} make up {{}}, in that order.",
            *parts,
            v,
        )
    objective = page.facts.norm_squared(b - A * v)
    given = [A, b, *([ridge] if problem.ridge else [])]
    if problem.ridge:
        objective += ridge * NormSquared(v)
    if problem.C:
        page.say("Find the {x_hat} that minimises {} subject to {}, where", objective, Posed(C * v, d))
        given += [C, d]
    else:
        page.say("Find the {x_hat} that minimises {}, where", objective)
    page.show(*(page.stated(name, "plain") for name in given))
    if page["b"].n > 1:
        page.say("Each column of {b} is a right side of its own, and their squared errors are added.")
    subspaces.inner_product(page)


def _solvability(page: Page) -> None:
    system = Posed(A * Letter("x"), b)
    if page["error"].is_zero():
        page.because(equal(A * x, b))
        page.say("Here {b} lies in the column space of {A}, so {} is solved exactly.", system)
    elif not page.problem.is_plain:
        return
    elif max(page["A"].shape) <= FOLLOWABLE and is_numeric(whole := page["A"].beside(page["b"])):
        page.say(
            "The system {} has no solution, because {b} is not a combination of the columns of {A}: {} but {}.",
            system,
            Rank(A, RankFactors(page["A"]).witness()),
            Rank(Blocks(((A, b),), augmented=True), RankFactors(whole).witness()),
        )
    else:
        page.because(Unequal(e, ZERO))
        page.say(
            f"The system {{}} has no solution{'' if is_numeric(page['error']) else ' in general'}, "
            "because {b} is not a combination of the columns of {A}.",
            system,
        )


def _penalised_idea(page: Page) -> None:
    M, right = goals.normal_equations(page)
    page.heading("The idea")
    if not page.problem.C:
        page.say("At the minimum the gradient is zero, which adds {ridge} to the diagonal of the normal equations:")
        page.show(equal(M * x, right))
        return
    page.say(
        "At the minimum the gradient is a combination of the rows of {C}, with multipliers {mu}. "
        "With the constraints, that makes one bordered system:"
    )
    page.show(equal(M * x + C.H * Name("mu"), right), equal(C * x, d))


def _projection_and_error(page: Page, route: Route) -> None:
    wants_error = page.wants("error", "sse", "distance")
    first = "The projection" if page.problem.is_plain else "The fitted values"
    page.heading(f"{first} and the error" if wants_error else first)
    if page.pivots:
        route.projection(page)
    else:
        goals.reach(page, "projection")
    if not wants_error:
        return
    goals.work(page, "error", b - p)
    if page["error"].is_zero():
        page.say("The error is zero, so {}.", equal(p, b))
    elif page.wants("sse", "distance"):
        squared = page.facts.norm_squared(e)
        page.because(equal(sse, squared))
        worked = page.dot_worked(e, e).terms[1:-1] if page.detail == "full" and page["error"].n == 1 else ()
        page.show(page.stated(squared, *worked))
        if page.has(Distance) and page.wants("distance"):
            goals.reach(page, "distance", page.root(squared))


def _shrinking(page: Page) -> None:
    page.heading("The matrix that maps {b} to {projection}")
    product(page, A, A)
    goals.work(page, "P", A * invert(page, goals.normal_equations(page)[0]) * page.facts.adjoint(A))
    if not (page["P"] @ page["P"]).equals(page["P"]):
        page.say("It shrinks what it keeps, so it is no projector: {}.", Unequal(P * P, P))


def _penalised_checks(page: Page) -> None:
    left = page.facts.adjoint(A)
    page.heading("Checks")
    pulls = [*([ridge * x] if page.problem.ridge else []), *([C.H * Name("mu")] if page.problem.C else [])]
    page.say("By exact arithmetic, the inner products of the columns with the error balance the rest:")
    page.show(page.stated(left * e, sum(pulls[1:], start=pulls[0])))
    if page.problem.C:
        page.show(equal(*page.worked(C * x).terms, d))
    if page.has(ProjectionMatrix):
        page.show(equal(P * b, p))
