"""What a page says for the checker: where its answer holds, and what in it is not proved."""

from collections.abc import Iterator

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.proof.document import Block, Conditions, Display, Document, Refused, Text
from exactproj.proof.gate import Checked
from exactproj.proof.terms import Formula

LISTED = 12  # integrals that are named one by one


def spelled_out(document: Document) -> Iterator[Block]:
    """The blocks of the document, with its conditions and refusals put into words."""
    for block in document.blocks:
        match block:
            case Conditions():
                yield from _listed("The answer holds for", document.facts.conditions)
                yield from _listed("Some steps divide by more, and as written they also need", document.working)
            case Refused(symbol, value, reason):
                yield Text(("For ", Formula(sp.Eq(symbol, value, evaluate=False)), f" no answer is given ({reason})."))
            case _:
                yield block


def assurances(checked: Checked) -> Iterator[Block]:
    facts, sampled = checked.document.facts, [f for f, how in checked.integrals.items() if how == "sampled"]
    sums = (
        ["the sums over the data, from which its claims start"]
        if facts.kind == "fit" and not facts.problem.points
        else []
    )
    if unproved := [*checked.unproved, *sums]:
        yield Text((f"Computed, but not proved by the checker: {'; '.join(unproved)}.",))
    if not checked.integrals:
        return
    digits = symbolic.closed_forms.DIGITS
    words = f"The closed forms of the integrals are not proved, but each agrees with quadrature to {digits} digits"
    has_parameters = len(sp.Tuple(*checked.integrals, *facts.domain[:3]).free_symbols) > 1
    words += ", at sample values of the parameters in each of their regions." if has_parameters else "."
    if not sampled:
        yield Text((f"{words} All were enclosed, with a proved bound on the error.",))
    elif len(sampled) == len(checked.integrals):
        yield Text((f"{words} All were only sampled, with no proved bound on the error.",))
    else:
        more = f" and {len(sampled) - LISTED} more like them" if len(sampled) > LISTED else ""
        words += f" They were enclosed, with a proved bound on the error, but for these{more}, which were only sampled:"
        yield from _listed(words, tuple(sp.Integral(f, facts.domain[:3]) for f in sampled[:LISTED]))


def _listed(words: str, formulas: tuple[sp.Basic, ...]) -> Iterator[Block]:
    if formulas:
        yield from (Text((words,)), Display(tuple(map(Formula, formulas))))
