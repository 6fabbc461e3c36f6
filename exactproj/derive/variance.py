"""The table of an analysis of variance."""

from collections.abc import Sequence

from exactproj.algebra.inference import p_of_step
from exactproj.derive.page import Page, text
from exactproj.derive.summary import NONE, p_cell
from exactproj.proof.document import WholeTable
from exactproj.proof.facts import sse
from exactproj.proof.terms import Name, Sum


def table(page: Page, names: Sequence[str]) -> None:
    page.say(
        "Each row projects onto its term as well as those above it, so the order counts. The successive changes in the "
        "projection are perpendicular to each other and to the residuals, and by Pythagoras their squared "
        "lengths add up."
    )
    is_real, steps, rows = page.problem.numbers.is_real_and_constant, range(1, len(names) + 1), []
    for k, name in zip(steps, names):
        ratio = page.cell(Name(f"ratio_{k}"), "rough") if f"ratio_{k}" in page.facts.values else text(NONE)
        p = p_cell(p_of_step(page.facts.values, k) if is_real else None)
        rows.append(
            (text("{}", name), page.cell(Name(f"degrees_{k}"), "count"), page.cell(Name(f"gain_{k}")), ratio, p)
        )
    blank = text("")
    rows.append((text("residuals"), page.cell(Name("freedom"), "count"), page.cell(sse), blank, blank))
    if "nested_0" in page.facts.values and page["nested_0"].m == 1:  # the model starts from the mean
        page.because(page.facts.same(Sum((*(Name(f"gain_{k}") for k in steps), sse)), Name("total")))
        rows.append((text("total, about the mean"), blank, page.cell(Name("total")), blank, blank))
    page.blocks.append(WholeTable(tuple(map(text, ("term", "df", "sum of squares", "F", "p"))), tuple(rows)))
