"""A fit: the model, one equation for each point, the normal equations, the function, the table."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from exactproj.algebra.inference import Inference
from exactproj.derive import curves, goals, variance
from exactproj.derive.page import Page, is_followable, text
from exactproj.derive.routes.normal import Route, products
from exactproj.derive.summary import table
from exactproj.errors import InputError, counted
from exactproj.exact.factoring import size
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Encloses, Model, RowEquation, Samples, equal
from exactproj.proof.definitions.least_squares import Split, SumOfSquares
from exactproj.proof.definitions.variance import Sequential
from exactproj.proof.document import Posed, Table
from exactproj.proof.facts import A, G, W, b, c, e, ridge, s, sse, x
from exactproj.proof.terms import ZERO, Form, Formula, Letter, Name, NormSquared, Part, Term, Value
from exactproj.topics import TOPICS

EQUATIONS = 8  # points whose equations are all written out
TABULATED = 24  # points that are listed with the model
LEGIBLE = 8  # the size of an exact coefficient, about its digits, past which many rows get a report
MANY = 8  # coefficients, past which they do as well
WRITTEN = 12  # coefficients, past which only the table has them
POINTS = Name("points")


@dataclass(frozen=True)
class Story:
    points: Mat  # rows (x…, y): all of them, or the first few and the last
    design: Mat  # [A | y | 1] on those rows
    left_out: int
    names: Sequence[str]
    origins: Mapping[int, datetime.date]
    weighted: bool
    inference: Inference | None
    terms: Sequence[str]  # the name of each coefficient
    steps: Sequence[str]  # and of each row of an analysis of variance
    is_formula: bool
    ahead: curves.Ahead | None = None  # the points at which the page predicts


def narrate(page: Page, route: Route, story: Story) -> None:
    if page.is_whole and page.detail == "steps" and type(route) is Route and _is_measured(page, story):
        _report(page, story)
        return
    page.heading("The model")
    _model(page, story, data=True)
    goals.close_the_problem(page)
    statistics = [name for name, output in TOPICS["fit"].named.items() if output.is_statistic or name == "rows_used"]
    if page.detail != "answer" and page.wants(*set(page.goals) - {"rank", "rows_used"}):
        _equations(page, story)
        if page.facts.in_balls:
            _enclosure(page)
        elif page.wants(*set(page.goals) - {"AtA", "Atb"}):
            route.prepare(page)
            route.coefficients(page)
        else:
            products(page)
    if "function" in page.goals:
        if page.detail != "answer":
            page.heading("The fitted function")
        curves.function(page, is_rounded=page.detail == "answer" and _is_measured(page, story))
    if story.ahead:
        curves.predictions(page, story.ahead, is_tabulated=story.is_formula)
    if page.detail != "answer" and page.wants("residuals", "sse"):
        _residuals(page, story)
    is_asked = not set(statistics).isdisjoint(page.goals)
    if is_asked and page.problem.numbers.parameters:
        raise InputError("ask: a page has no statistics for a fit with parameters")
    if is_asked or page.is_whole and page.detail != "answer" and not page.problem.numbers.parameters:
        page.heading("Summary")
        table(page, story.inference, story.terms)
        page.reached.update(statistics)
    _variance(page, story)


def _is_measured(page: Page, story: Story) -> bool:
    """Whether the exact numbers are past reading. Nobody follows the sums over many rows either."""
    if not page.problem.numbers.is_real_and_constant:
        return False
    is_long = story.is_formula or page["rows_used"][0, 0] > TABULATED
    if page.facts.in_balls:
        return bool(is_long)
    return (
        max(map(size, page["x_hat"].entries())) > (LEGIBLE if is_long else 3 * LEGIBLE)
        or page["x_hat"].m > MANY
        and is_long
    )


def _report(page: Page, story: Story) -> None:
    """The result first, in decimals."""
    page.heading("The fit")
    _model(page, story, data=False, with_unknowns=False)
    goals.close_the_problem(page)
    curves.function(page, is_rounded=True, is_written=page["x_hat"].m <= WRITTEN)
    table(page, story.inference, story.terms)
    _variance(page, story)
    if story.ahead:
        curves.predictions(page, story.ahead, is_tabulated=True)
    held = (
        "Every digit of the coefficients is proved."
        if page.facts.in_balls
        else "The fit is exact, and only its printing is rounded."
    )
    page.say(f"{held} The full detail has the derivation, and the JSON form every value.")


def _variance(page: Page, story: Story) -> None:
    if page.has(Sequential) and story.steps:
        page.heading("The analysis of variance")
        variance.table(page, story.steps)


def summary(page: Page, story: Story) -> None:
    _model(page, story, data=False)
    page.end_of_problem = len(page.blocks)
    if not page.problem.numbers.parameters:
        table(page, story.inference, story.terms)
        _variance(page, story)
    else:
        page.show(goals.combination(page))


def _model(page: Page, story: Story, *, data: bool, with_unknowns: bool = True) -> None:
    count = int(page["rows_used"][0, 0])
    if with_unknowns and page["x_hat"].m <= WRITTEN:
        page.say(f"Fit to {counted(count, 'point')}, by least squares, the model")
        page.show(Model(page.problem.basis, page.problem.response))
        opener = "where"
    else:
        page.say(
            f"The least-squares fit of {{}} to {counted(count, 'point')} has "
            f"{counted(page['x_hat'].m, 'coefficient')}.",
            Formula(page.problem.response),
        )
        opener = "Here"
    clauses, parts = [], list[str | Term]()
    for k, symbol in enumerate((*page.problem.variables, sp.Symbol("y"))):
        name, origin = story.names[k] if story.names else None, story.origins.get(k)
        if story.is_formula and k < len(page.problem.variables) and not origin:
            continue  # it has the name of its column
        if name == "":
            clauses.append("{} counts the rows from 0")
            parts.append(Formula(symbol))
        elif origin or name not in (None, symbol.name):
            clauses.append(
                "{} is " + ("column “{}”" if name else "the date") + (f" in days since {origin}" if origin else "")
            )
            parts += [Formula(symbol), *filter(None, [name])]
    if clauses:
        page.say(f"{opener} {', '.join(clauses)}.", *parts)
    if any(symbol.name.endswith("]") for u in page.problem.basis for symbol in u.free_symbols) and story.is_formula:
        page.say("A name with a level in square brackets is 1 on the rows of that level, and 0 on the others.")
    if data and count <= TABULATED:
        symbols = (*page.problem.variables, sp.Symbol("y"))
        lines = [
            (text("{}", Formula(symbol)), *(page.cell(Part(POINTS, i, j), page.plain) for i in range(count)))
            for j, symbol in enumerate(symbols)
        ]
        page.blocks.append(Table(lines[0], tuple(lines[1:])))
    if story.left_out:
        cause = "a missing value or a weight of zero" if story.weighted else "a missing value"
        page.say(f"{counted(story.left_out, 'row')} with {cause} {'was' if story.left_out == 1 else 'were'} left out.")
    if page.problem.known_variance:
        page.say("The uncertainty σ of each point is known, and its weight is 1/σ². The errors are not rescaled.")
    elif story.weighted:
        page.say(
            "Each squared residual is multiplied by its weight"
            + ("; the weights are the diagonal of {W}." if data else ".")
        )
    if page.problem.ridge:
        beta = Letter("beta")
        page.say(
            "The penalty {} is added to the sum of squares, with {}.",
            ridge * NormSquared(page.facts.penalised(beta)),
            page.stated(ridge),
        )
    if page.problem.D:
        page.say("{D} is the identity with a 0 for the intercept, which is not shrunk.")


def _equations(page: Page, story: Story) -> None:
    n, beta = page["x_hat"].m, Letter("beta")
    rows, values = story.design.take(None, range(n)), story.design.column(n)
    page.heading("One equation for each point")
    if page.problem.A and rows.m <= EQUATIONS and is_followable(story.design):
        for i in range(rows.m):
            entries = tuple(Value(rows.take([i], [j]), page.plain) for j in range(n))
            page.show(RowEquation(i, entries, Value(values.take([i]), page.plain)))
    if not page.problem.response.is_Symbol:
        page.say("The values of {} make up {b}.", Formula(page.problem.response))
    powers = [sp.Symbol("x") ** k for k in range(n)] == list(page.problem.basis)
    name = "Vandermonde matrix" if powers and n > 2 else "design matrix"
    page.say(
        f"The equations are {{}}, where each row of the {name} {{A}} holds the basis at one point:", Posed(A * beta, b)
    )
    if page.problem.A:
        page.show(*(page.stated(key, "plain") for key in (A, b, *([W] if page.problem.W else []))))
        M, right = goals.normal_equations(page)
        page.say("The best coefficients solve the normal equations {}.", equal(M * x, right))
        return
    points = POINTS if page.problem.points else page.let("excerpt", story.points)
    form: Form = page.plain if points is POINTS else "excerpt"
    page.show(Samples("basis", Value(rows, form), points), Samples("response", Value(values, form), points))
    left = A.H * W if story.weighted else A.H  # a long fit does not keep W, so its facts have no inner product
    page.say(
        "One pass over the data sums {} and {}, and the normal equations need nothing else.",
        Posed(G, left * A),
        Posed(c, left * b),
    )


def _enclosure(page: Page) -> None:
    M, right = goals.normal_equations(page)
    page.heading("The normal equations")
    page.say(
        "A closed form would be unreadable, so each number is held as an interval that is proved "
        "to contain it, and every digit shown is right."
    )
    page.show(page.stated(G), page.stated(c))
    page.say("The solution of {} is", Encloses(M, right, x, Name("near_inverse")))
    page.show(page.stated(x))


def _residuals(page: Page, story: Story) -> None:
    if not page.has(SumOfSquares):
        return
    page.heading("The residuals")
    if page.has(Split):
        goals.reach(page, "residuals", b - A * x)
        if not page.problem.ridge:
            page.say(
                "They are perpendicular to every column, {}, and their sum of squares is",
                equal(page.facts.dot(A, e), ZERO),
            )
        goals.reach(page, "sse", page.facts.norm_squared(e))
    else:
        total = "weighted sum" if story.weighted else "sum"
        page.say(f"With {{s}} the {total} of the squares of {{b}}, the residuals' {total} of squares is")
        formula = s - c.H * x - ridge * NormSquared(page.facts.penalised(x)) if page.problem.ridge else s - c.H * x
        page.show(page.stated(sse, formula, decimals=True))
