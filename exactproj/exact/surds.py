"""The square root of a rational, such as a distance. It is checked by its square, and printed as c·√n."""

from collections.abc import Iterator
from dataclasses import dataclass

from flint import arb, fmpq, fmpz


@dataclass(frozen=True)
class Surd:
    coefficient: fmpq
    radicand: int  # above 1, and no square

    def ball(self) -> arb:
        return arb(self.coefficient) * arb(self.radicand).sqrt()


def simplified(value: fmpq, index: int) -> tuple[fmpq, dict[fmpz, int]]:
    """The root of a positive rational: the factor that comes out, and the powers that stay inside."""
    outside, inside = fmpq(1), dict[fmpz, int]()
    for whole, direction in ((value.p, 1), (value.q, -1)):
        for base, count in factored(whole, index):
            quotient, left = divmod(direction * count, index)
            outside *= fmpq(base) ** quotient
            inside |= {base: left} if left else {}
    return outside, inside


def factored(n: fmpz, index: int) -> Iterator[tuple[fmpz, int]]:
    """Factors by trial division. On a long number even that costs more than a tidier radicand is worth."""
    bits = n.bit_length()
    for base, count in (
        n.factor_smooth(15, 0) if bits < 256 else n.factor(trial_limit=1000) if bits < 4_000 else [(n, 1)]
    ):
        yield (r, int(count) * index) if (r := base.root(index)) ** index == base else (base, int(count))
