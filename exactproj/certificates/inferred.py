"""The p-values and intervals in a fit's answer. No claim covers them, so `verify` works them out again."""

from typing import Any

from flint import fmpq

from exactproj.algebra.inference import infer
from exactproj.exact.rounding import rounded
from exactproj.proof.definitions.fits import StandardErrors
from exactproj.proof.facts import Facts

KEYS = ("p_values", "confidence_intervals")
DIGITS = 17


def inferred(facts: Facts) -> dict[str, Any]:
    """The intervals are at 95%."""
    if not facts.has(StandardErrors) or not facts.numbers.is_real_and_constant:
        return {}
    rows = [
        ["nan" if x is None else str(rounded(x, DIGITS)) for x in vars(row).values()]
        for row in infer(facts.values, fmpq(95, 100)).rows
    ]
    return dict(zip(KEYS, ([p for p, *_ in rows], [ends for _, *ends in rows])))
