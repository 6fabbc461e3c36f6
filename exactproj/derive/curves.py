"""A fitted function on the page: its formula, the way back from logarithms, and its predictions."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp
from flint import arb, fmpq

from exactproj.derive.page import Page, is_followable, text, wants_decimals
from exactproj.derive.summary import inferred, percent
from exactproj.exact import build
from exactproj.exact.factoring import size
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import real_ball
from exactproj.proof import models
from exactproj.proof.claims import Combination, Curve, Rounds
from exactproj.proof.document import WholeTable
from exactproj.proof.facts import x
from exactproj.proof.terms import Fitted, Form, Formula, Unlogged, Value
from exactproj.symbolic.convert import to_number

READABLE = 400  # the size of an exact coefficient past which the function is boxed in decimals
CANCELLING = 300  # the size of a term beside the data, from which rounding it would show
LOGGED = 40  # the same, where the function is only a step towards the curve


class Ahead(NamedTuple):
    """The points at which a page predicts."""

    points: Sequence[Mat]  # each as a row
    labels: Sequence[str]
    kind: str | None  # of interval
    level: fmpq
    ends: Sequence[tuple[arb, arb] | None]
    are_determined: Sequence[bool]


def function(page: Page, *, is_rounded: bool = False, is_written: bool = True) -> None:
    page.reached.add("function")
    if not is_written:
        return
    exact, decimal = (Combination(page.written(x, form), page.problem.basis) for form in ("factored", _rounding(page)))
    has_decimals = not page.facts.in_balls and wants_decimals(page["x_hat"])
    is_logged = _is_logged(page) and (not is_rounded or page["x_hat"].m <= 2)  # a longer product says less than the sum
    is_long = has_decimals and any(
        size(entry) > (LOGGED if is_logged else READABLE) for entry in page["x_hat"].entries()
    )
    (page.show if is_logged else page.box)(decimal if is_long or is_rounded else exact)
    if is_long and not is_rounded:
        page.say("The exact coefficients are too long for a page. They are in the JSON form.")
    elif has_decimals and not is_rounded:
        page.show(decimal)
    if is_logged:
        page.say("The logarithm was only a means. Undo it, and the sum becomes a product:")
        varying = [j for j, u in enumerate(page.problem.basis) if u.has(*page.problem.variables)]
        is_simple = not page.facts.in_balls and all(size(page["x_hat"][j, 0]) <= 8 for j in varying)
        page.box(Curve(Value(_factor(page)), page.written(x, "factored" if is_simple else "decimal")))


def _rounding(page: Page) -> Form:
    """Terms that cancel, as powers of a year do, need more digits for their sum to be right."""
    if not page.problem.numbers.is_real_and_constant:
        return "decimal"
    squares = (
        real_ball(c) ** 2 * real_ball(g) for c, g in zip(page["x_hat"].entries(), page["G"].diagonal().entries())
    )
    return "precise" if any(square > CANCELLING**2 * real_ball(page["s"][0, 0]) for square in squares) else "decimal"


def predictions(page: Page, ahead: Ahead, *, is_tabulated: bool) -> None:
    if page.detail != "answer":
        page.heading("Predictions" if len(ahead.points) > 1 else "The prediction")
    if ahead.kind or is_tabulated and page.problem.response.is_Symbol or not all(ahead.are_determined):
        _table(page, ahead)
        return
    for point in ahead.points:
        fitted = Fitted(Value(point, "positional"))
        row = models.basis_at(page.facts, point)
        is_worked = (
            page.detail != "answer" and not page.facts.in_balls and is_followable(row) and is_followable(page["x_hat"])
        )
        steps = [Value(row, "positional") * page.written(x, "plain")] if is_worked else []
        if _is_logged(page):
            page.show(page.stated(fitted, *steps, decimals=True))
            page.box(Rounds((Unlogged(fitted), page.written(Unlogged(fitted)))))
        else:
            page.box(page.stated(fitted, *steps, decimals=True))


def _table(page: Page, ahead: Ahead) -> None:
    if ahead.kind:
        what = "the mean" if ahead.kind == "confidence" else "a new reading"
        page.say(f"Each {ahead.kind} interval is for {what} at its point.")
    header = [text("at"), text("fitted {}", Formula(page.problem.response))]
    header += [text(f"{percent(ahead.level)} from"), text("to")] if ahead.kind else []
    rows = []
    for k, (label, point) in enumerate(zip(ahead.labels, ahead.points)):
        ends = map(inferred, ahead.ends[k] or (None, None)) if ahead.kind else ()
        value = page.cell(Fitted(Value(point, "positional"))) if ahead.are_determined[k] else text("not determined")
        rows.append((text("{}", label), value, *ends))
    page.blocks.append(WholeTable(tuple(header), tuple(rows)))


def _is_logged(page: Page) -> bool:
    return page.problem.numbers.is_real_and_constant and models.logarithm_base(page.problem) is not None


def _factor(page: Page) -> Mat:
    """C in y = Cxʳ: exactly if it is rational, and else as a ball."""
    level = models.level(page.facts)
    if not page.facts.in_balls:
        exact = sp.exp(sp.expand(page.value(level).to_sympy()[0] * sp.log(models.logarithm_base(page.problem))))
        if exact.is_Rational:
            return build.scalar(to_number(page.problem.numbers, exact))
    return page.value(Unlogged(level))
