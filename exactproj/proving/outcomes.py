"""What the search finds for one claim."""

from typing import NamedTuple

from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Refutation, Theorem


class Counterexample(NamedTuple):
    values: dict[str, Mat]
    refutation: Refutation


Outcome = Theorem | Counterexample | None  # None where it found neither
