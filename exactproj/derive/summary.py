"""The table of a fit's coefficients and statistics."""

from collections.abc import Sequence

import sympy as sp
from flint import arb

from exactproj.algebra.distributions import NEGLIGIBLE
from exactproj.algebra.inference import Estimate, Inference
from exactproj.derive.page import Page, joined, text, unknown
from exactproj.exact import build
from exactproj.proof.answers import statistic
from exactproj.proof.document import Math, Table, Text
from exactproj.proof.terms import Formula, Square, Value

NONE = "undefined"


def table(page: Page, inference: Inference | None, names: Sequence[str]) -> None:
    formulas = page.facts.formulas
    columns = {symbol: name for symbol, name in zip(formulas["variables"], names) if name}
    labels: list[str | Math] = [
        _short(columns[u]) if u in columns else "constant" if u == 1 else Formula(u) for u in formulas["basis"]
    ]
    _dependence(page, labels)
    page.say(
        "All figures are rounded decimals."
        + (" Intervals and p-values assume independent normal errors." if inference and "variance" in page else "")
    )
    level = f"{float(100 * inference.level):g}%" if inference else ""
    header = ["term", "estimate", "std. error", "t", *(["p", f"{level} from", "to"] if inference else [])]
    rows = []
    for j, label in enumerate(labels):
        cells = [
            text("{}", label),
            _decimal(page["x_hat"][j, 0]),
            _named(page, f"se_{j + 1}"),
            _named(page, f"t_{j + 1}"),
        ]
        rows.append((*cells, *(_inferred(inference.rows[j]) if inference else ())))
    page.blocks.append(Table(tuple(text("{}", word) for word in header), tuple(rows)))
    squared, explained, freedom = Square(unknown("R")), page["explained"][0, 0], page["freedom"][0, 0]
    centring = "" if "sum_y" in page else " (uncentred)"
    lines = [
        (text("rows used"), text(f"{int(page['rows_used'][0, 0]):,}")),
        (text("sum of squared residuals"), _named(page, "sse")),
        (text("residual standard deviation"), _named(page, "residual_sd")),
        (text("{}" + centring, squared), _named(page, "r_squared")),
        (text("adjusted {}", squared), _named(page, "adjusted_r_squared")),
        (text(f"F on {explained} and {int(freedom):,} degrees of freedom"), _named(page, "f_statistic")),
        *([(text("p of F"), _p(inference.p_of_f))] if inference else []),
    ]
    page.blocks.append(Table((text("statistic"), text("value")), tuple(lines)))
    if "ridge" in page:
        page.say("A ridge biases the estimates, so the classical errors and tests do not exist.")
    elif not freedom:
        page.say("No degrees of freedom are left, so the errors cannot be estimated.")


def _dependence(page: Page, labels: list[str | Math]) -> None:
    if "null_basis" not in page or not page["null_basis"].n:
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
    value = statistic(page.facts, key)
    if isinstance(value, sp.Basic):
        return text(NONE) if value is sp.nan else text("{}", Formula(value))
    return text("{}", Value(page[key], "decimal"))


def _decimal(x: object) -> Text:
    return text(NONE) if x is None else text("{}", Value(build.scalar(x), "decimal"))


def _p(p: arb | None) -> Text:
    return text(f"< 1e-{NEGLIGIBLE}") if p is not None and p.is_zero() else _decimal(p)


def _inferred(estimate: Estimate) -> tuple[Text, ...]:
    return _p(estimate.p), _decimal(estimate.lower), _decimal(estimate.upper)
