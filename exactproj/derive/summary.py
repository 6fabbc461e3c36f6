"""The table of a fit's coefficients and statistics."""

from collections.abc import Sequence

import sympy as sp
from flint import arb, fmpq

from exactproj.algebra.distributions import NEGLIGIBLE
from exactproj.algebra.inference import Estimate, Inference
from exactproj.derive.page import Page, joined, text
from exactproj.exact import build
from exactproj.proof.answers import statistic
from exactproj.proof.claims import Undefined
from exactproj.proof.definitions.fits import has_errors, is_centred
from exactproj.proof.definitions.least_squares import FreeDirections
from exactproj.proof.document import Math, Table, Text, Unproved, WholeTable
from exactproj.proof.terms import Form, Formula, Letter, Name, Part, Square, Value

NONE = "undefined"
INFERENCE = "the p-values and intervals"


def table(page: Page, inference: Inference | None, names: Sequence[str]) -> None:
    labels: list[str | Math] = [
        Formula(u) if u != 1 and name == str(u).replace("**", "^") and "[" not in name else _short(name)
        for u, name in zip(page.problem.basis, names)
    ]
    _dependence(page, labels)
    page.say(
        "All figures are rounded decimals."
        + (" Intervals and p-values assume independent normal errors." if inference and has_errors(page.facts) else "")
    )
    level = percent(inference.level) if inference else ""
    header = [
        "term",
        "estimate",
        "std. error",
        "z" if page.problem.known_variance else "t",
        *(["p", f"{level} from", "to"] if inference else []),
    ]
    rows = []
    for j, label in enumerate(labels):
        cells = [
            text("{}", label),
            page.cell(Part(Name("x_hat"), j, 0)),
            _named(page, f"se_{j + 1}", "rough"),
            _named(page, f"t_{j + 1}", "rough"),
        ]
        rows.append((*cells, *(_inferred(inference.rows[j]) if inference else ())))
    page.blocks.append(WholeTable(tuple(text("{}", word) for word in header), tuple(rows)))
    squared, centring = Square(Letter("R")), "" if is_centred(page.facts) else " (uncentred)"
    explained, freedom = (page.cell(Name(key), "count").parts[0] for key in ("explained", "freedom"))
    lines = [
        (text("rows used"), page.cell(Name("rows_used"), "count")),
        (text("χ²" if page.problem.known_variance else "sum of squared residuals"), _named(page, "sse")),
        (text("χ² for each degree of freedom"), _named(page, "variance"))
        if page.problem.known_variance
        else (text("residual standard deviation"), _named(page, "residual_sd")),
        (text("{}" + centring, squared), _named(page, "r_squared")),
        (text("adjusted {}", squared), _named(page, "adjusted_r_squared")),
        (
            text("F on {} and {} degrees of freedom", explained, "∞" if page.problem.known_variance else freedom),
            _named(page, "f_statistic"),
        ),
        *([(text("p of F"), p_cell(inference.p_of_f))] if inference else []),
    ]
    page.blocks.append(Table((text("statistic"), text("value")), tuple(lines)))
    if page.problem.ridge:
        page.say("A ridge biases the estimates, so the classical errors and tests do not exist.")
    elif not has_errors(page.facts):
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


def percent(level: fmpq) -> str:
    return f"{float(100 * level):g}%"


def inferred(x: arb | None, form: Form = "decimal") -> Text:
    return text(NONE) if x is None else text("{}", Unproved(INFERENCE, Value(build.scalar(x), form)))


def p_cell(p: arb | None) -> Text:
    return text(f"< 1e-{NEGLIGIBLE}") if p is not None and p.is_zero() else inferred(p, "rough")


def _short(name: str) -> str:
    return name if len(name) <= 60 else name[:59] + "…"


def _named(page: Page, key: str, form: Form = "decimal") -> Text:
    if key in page.facts.values:
        return page.cell(Name(key), form)
    return text("{}", Undefined(key, statistic(page.facts, key) is sp.oo))


def _inferred(estimate: Estimate) -> tuple[Text, ...]:
    return p_cell(estimate.p), inferred(estimate.lower), inferred(estimate.upper)
