"""Least squares and projection: the problem, the idea, a route to x̂, and what follows from it."""

from exactproj.algebra.rank import RankFactors
from exactproj.derive import identities, projector, routes
from exactproj.derive.page import FOLLOWABLE, Page
from exactproj.exact.signs import is_numeric
from exactproj.proof.claims import Rank, Unequal, equal
from exactproj.proof.definitions.least_squares import Distance, ProjectionMatrix
from exactproj.proof.document import Posed
from exactproj.proof.facts import A, C, P, b, d, e, p, ridge, sse, x
from exactproj.proof.terms import ZERO, Blocks, Group, Identity, Letter, Name, NormSquared, Root


def narrate(page: Page, route: routes.Route) -> None:
    projecting = page.problem.kind == "project"
    page.heading("The problem")
    if projecting:
        projector.subspace(page, "Find the projection {projection} of {b} onto", b)
    else:
        _problem(page)
    if page.detail == "answer":
        page.box(*((p,) if projecting else (x, "plain")))
        if not projecting:
            routes.other_solutions(page)
        return
    if not projecting:
        _solvability(page)
    if page.proofs:
        page.heading("The idea")
        (_penalised_idea if not page.problem.is_plain else _idea)(page)
    route(page)
    _projection_and_error(page, projecting)
    if not page.problem.is_plain:
        _penalised_checks(page)
        return
    page.heading("The projection matrix")
    letter = "A"
    if page.has(ProjectionMatrix):
        letter = projector.form(page, inverted=route is routes.by_inverse)
    else:
        size = page["A"].m
        page.say(f"{{P}} has {size:,} × {size:,} entries and is not needed, so it is not formed.")
    page.heading("Checks")
    identities.on_these_numbers(page)
    identities.in_general(page, letter)


def _problem(page: Page) -> None:
    v = Letter("x")
    objective = page.facts.norm_squared(b - A * v)
    given = [A, b, *([ridge] if page.problem.ridge else [])]
    if page.problem.ridge:
        objective += ridge * NormSquared(v)
    if page.problem.C:
        page.say("Find the {x_hat} that minimises {} subject to {}, where", objective, Posed(C * v, d))
        given += [C, d]
    else:
        page.say("Find the {x_hat} that minimises {}, where", objective)
    page.show(*(page.stated(name, "plain") for name in given))
    projector.inner_product(page)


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


def _idea(page: Page) -> None:
    left = page.facts.adjoint(A)
    page.say(
        "The error {} is shortest when it is perpendicular to the column space of {A}, that is, "
        "to every column. This gives the normal equations:",
        equal(e, b - A * x),
    )
    page.show(equal(left * Group(b - A * x), ZERO), equal(left * A * x, left * b))
    if len(page.pivots) == page["A"].n <= 60:
        inverse = page.inverse(left * A)
        page.say("The columns are independent, so {} is invertible, and", left * A)
        projection = [equal(p, A * x, P * b), equal(P, A * inverse * left)] if page.has(ProjectionMatrix) else []
        page.show(equal(x, inverse * left * b), *projection)


def _penalised_idea(page: Page) -> None:
    M, right = routes.normal_equations(page)
    if not page.problem.C:
        page.say("At the minimum the gradient is zero, which adds {ridge} to the diagonal of the normal equations:")
        page.show(equal(M * x, right))
        return
    page.say(
        "At the minimum the gradient is a combination of the rows of {C}, with multipliers {mu}. "
        "With the constraints, that makes one bordered system:"
    )
    page.show(equal(M * x + C.H * Name("mu"), right), equal(C * x, d))


def _projection_and_error(page: Page, projecting: bool) -> None:
    plain = page.problem.is_plain
    page.heading("The projection and the error" if plain else "The fitted values and the error")
    fitted = page.worked(p, A * x)
    page.show(equal(*fitted.terms[:-1]) if projecting else fitted)
    if projecting:
        page.box(p)
    page.show(page.worked(e, b - p))
    if page["error"].is_zero():
        page.say("The error is zero, so {}.", equal(p, b))
        return
    page.because(equal(sse, page.facts.norm_squared(e)))
    squared = page.stated(page.facts.norm_squared(e))
    if page.has(Distance):
        page.show(squared, page.stated(Name("distance"), Root(squared.terms[-1]), decimals=True))
    else:
        page.show(squared)


def _penalised_checks(page: Page) -> None:
    left = page.facts.adjoint(A)
    if page.has(ProjectionMatrix):
        page.heading("The matrix that maps {b} to {projection}")
        page.show(page.stated(P, A * page.inverse(left * A + ridge * Identity(page["A"].n)) * left))
        if not (page["P"] @ page["P"]).equals(page["P"]):
            page.say("It shrinks what it keeps, so it is no projector: {}.", Unequal(P * P, P))
    page.heading("Checks")
    pulls = [*([ridge * x] if page.problem.ridge else []), *([C.H * Name("mu")] if page.problem.C else [])]
    page.say("By exact arithmetic, the error is not perpendicular to the columns but balances the rest:")
    page.show(page.stated(left * e, sum(pulls[1:], start=pulls[0])))
    if page.problem.C:
        page.show(equal(*page.worked(C * x).terms, d))
    if page.has(ProjectionMatrix):
        page.show(equal(P * b, p))
