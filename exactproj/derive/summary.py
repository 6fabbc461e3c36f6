"""The table of a fit's coefficients and statistics."""

from collections.abc import Sequence

import sympy as sp
from flint import arb

from exactproj.algebra.distributions import NEGLIGIBLE
from exactproj.algebra.inference import Estimate, Inference
from exactproj.derive.page import Page, joined, text
from exactproj.exact import build
from exactproj.proof.answers import statistic
from exactproj.proof.claims import Undefined
from exactproj.proof.definitions.fits import Goodness
from exactproj.proof.definitions.least_squares import FreeDirections
from exactproj.proof.document import Math, Table, Text, Unproved
from exactproj.proof.terms import Formula, Letter, Name, Part, Square, Value

NONE = "undefined"
INFERENCE = "the p-values and intervals"


def table(page: Page, inference: Inference | None, names: Sequence[str]) -> None:
    columns = {symbol: name for symbol, name in zip(page.problem.variables, names) if name}
    labels: list[str | Math] = [
        _short(columns[u]) if u in columns else "constant" if u == 1 else Formula(u) for u in page.problem.basis
    ]
    _dependence(page, labels)
    page.say(
        "All figures are rounded decimals."
        + (
            " Intervals and p-values assume independent normal errors."
            if inference and page.facts.found(Goodness).variance
            else ""
        )
    )
    level = f"{float(100 * inference.level):g}%" if inference else ""
    header = ["term", "estimate", "std. error", "t", *(["p", f"{level} from", "to"] if inference else [])]
    rows = []
    for j, label in enumerate(labels):
        cells = [
            text("{}", label),
            page.cell(Part(Name("x_hat"), j, 0)),
            _named(page, f"se_{j + 1}"),
            _named(page, f"t_{j + 1}"),
        ]
        rows.append((*cells, *(_inferred(inference.rows[j]) if inference else ())))
    page.blocks.append(Table(tuple(text("{}", word) for word in header), tuple(rows)))
    squared, centring = Square(Letter("R")), " (uncentred)" if page.problem.intercept is None else ""
    degrees = (page.cell(Name(key), "count").parts[0] for key in ("explained", "freedom"))
    lines = [
        (text("rows used"), page.cell(Name("rows_used"), "count")),
        (text("sum of squared residuals"), _named(page, "sse")),
        (text("residual standard deviation"), _named(page, "residual_sd")),
        (text("{}" + centring, squared), _named(page, "r_squared")),
        (text("adjusted {}", squared), _named(page, "adjusted_r_squared")),
        (text("F on {} and {} degrees of freedom", *degrees), _named(page, "f_statistic")),
        *([(text("p of F"), _p(inference.p_of_f))] if inference else []),
    ]
    page.blocks.append(Table((text("statistic"), text("value")), tuple(lines)))
    if page.problem.ridge:
        page.say("A ridge biases the estimates, so the classical errors and tests do not exist.")
    elif page["freedom"].is_zero():
        page.say("No degrees of freedom are left, so the errors cannot be estimated.")


def _dependence(page: Page, labels: list[str | Math]) -> None:
    if not page.has(FreeDirections) or not page["null_basis"].n:
        return
    involved = [label for j, label in enumerate(labels) if not page["null_basis"].take([j]).is_zero()]
    template, parts = joined(involved)
    verb = "The terms {} are dependent" if len(involved) > 1 else "The term {} is zero"
    page.say(
        verb.format(template)
        + " on this data, which does not determine those coefficients: the shortest choice is shown.",
        *parts,
    )


def _short(name: str) -> str:
    return name if len(name) <= 28 else name[:27] + "…"


def _named(page: Page, key: str) -> Text:
    return (
        page.cell(Name(key))
        if key in page.facts.values
        else text("{}", Undefined(key, statistic(page.facts, key) is sp.oo))
    )


def _decimal(x: arb | None) -> Text:
    return text(NONE) if x is None else text("{}", Unproved(INFERENCE, Value(build.scalar(x), "decimal")))


def _p(p: arb | None) -> Text:
    return text(f"< 1e-{NEGLIGIBLE}") if p is not None and p.is_zero() else _decimal(p)


def _inferred(estimate: Estimate) -> tuple[Text, ...]:
    return _p(estimate.p), _decimal(estimate.lower), _decimal(estimate.upper)
