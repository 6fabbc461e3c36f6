"""A matrix made to fit: a common denominator pulled out, or else visibly abridged."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from math import lcm
from typing import Any

from flint import arb, fmpq

from exactproj.exact.factoring import size
from exactproj.exact.field import Number, Scalar
from exactproj.exact.matrix import Entry, Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.roots import imaginary_unit
from exactproj.exact.rounding import rounded
from exactproj.exact.signs import is_constant, is_real, sign
from exactproj.exact.surds import Surd
from exactproj.exact.tidy import Printable
from exactproj.render.boxes import SUM, Box, Trait, row
from exactproj.render.factors import Powers, added, assembled, elided, is_negative, rational, split, terms_of
from exactproj.render.scalars import Scalars

POSITIONAL = 20  # digits, up to which data is shown as the decimals it was
ROWS, COLUMNS = 16, 14  # the most that are shown
SHORT = 14  # the width of a shortened entry
SHORT_DIGITS = 8  # the most that a shortened entry has
HOPELESS = 600  # the size of an entry that is not worth setting to see whether it fits
USUAL, ROUGH = 6, 4  # significant digits


class Values:
    def __init__(self, scalars: Scalars, digits: int, expr: Callable[[Any], Printable]) -> None:
        self.scalars, self.n, self.digits, self.expr = scalars, scalars.n, digits, expr
        self.abridged = False  # whether anything has been left out since this was last cleared

    def __call__(self, M: Mat, form: str, room: float, bar: int | None = None) -> Box:
        if not M.m * M.n:
            return self.n.matrix([[self.n.words(" ")]])
        rows, columns = _ends(M.m, ROWS), _ends(M.n, COLUMNS)
        entries = [[M.written(i, j) for j in columns] for i in rows]
        if form == "rough":  # a user who asks for more digits than usual gets them here too
            return self.decimal(entries[0][0], self.digits if self.digits > USUAL else min(self.digits, ROUGH))
        if form == "excerpt":
            rows, form = [*rows[:-1], M.m], "positional"  # a gap before the last row
        self.abridged |= (len(rows), len(columns)) != M.shape
        grid = partial(self._grid, rows=rows, columns=columns, bar=bar)
        flat = [x for line in entries for x in line]
        decimal = form == "decimal" or isinstance(flat[0], arb)
        if decimal or form == "positional" and all(map(is_short_decimal, flat)):
            digits = self.digits if decimal else POSITIONAL
            if (whole := grid([[self.decimal(x, digits) for x in line] for line in entries])).width <= room:
                return whole
        elif all(size(x) < HOPELESS for x in flat):
            exprs = [list(map(self.expr, line)) for line in entries]
            for terms in (None,) if all(map(is_constant, flat)) else (None, 3, 1):
                self.abridged |= terms is not None
                shown = [[elided(x, terms) if terms else x for x in line] for line in exprs]
                for candidate in self._candidates(shown, "plain only" if bar else form, grid):
                    if candidate.width <= room:
                        return candidate
        self.abridged = True
        budget = max(SHORT, room / len(columns) - 4)
        cells = [[self._short(x, budget, decimal) for x in line] for line in entries]
        for count in range(len(columns), 0, -1):
            kept = _ends(len(columns), count)
            result = self._grid([[line[j] for j in kept] for line in cells], rows, [columns[j] for j in kept], bar)
            if result.width <= room or count <= 2:
                break
        return result

    def decimal(self, x: Entry, digits: int | None = None) -> Box:
        digits = digits or self.digits
        if not isinstance(x, Number) or is_real(x):
            return self.scalars.decimal(_without_idle_zeros(x, rounded(x, digits)))
        real = (x + x.conjugate()) / 2
        imaginary = rounded((x - real) / imaginary_unit(x.field), digits)
        part = self.n.juxtaposed([self.scalars.decimal(imaginary.copy_abs()), self.n.sign("i")])
        if not real:
            return self.scalars.negated(part) if imaginary < 0 else part
        return row([self.decimal(real, digits), self.n.sign("-" if imaginary < 0 else "+"), part], SUM)

    def is_exact_in_decimals(self, M: Mat) -> bool:
        if not isinstance(M, RationalMat):
            return False
        return all(x == fmpq(*rounded(x, min(self.digits, SHORT)).as_integer_ratio()) for x in M.entries())

    def is_below_zero(self, x: Entry) -> bool:
        return bool(x < 0) if isinstance(x, arb) else is_real(x) and sign(x) < 0

    def _candidates(self, exprs: list[list[Printable]], form: str, grid: Callable[..., Box]) -> list[Box]:
        """With and without a common denominator in front, the better first."""
        cells = [list(map(self.scalars, line)) for line in exprs]
        plain, long = grid(cells), any(cell.width > SHORT for line in cells for cell in line)
        if form == "plain only" or (form != "factored" and not long and plain.width < self.n.line / 2):
            return [plain]
        if (common := _common_denominator([x for line in exprs for x in line])) is None:
            return [plain]
        share = self.n.fraction(self.n.atom("1"), self.scalars(assembled(*common)))
        inside = grid([[self.scalars(_times(x, *common)) for x in line] for line in exprs])
        factored = self.n.juxtaposed([share, inside])
        tidier = (form == "factored" or long) and inside.width <= 1.3 * plain.width + 3
        return [factored, plain] if tidier else [plain, factored]

    def _short(self, x: Scalar, budget: float, decimal: bool) -> Box:
        if decimal:
            return self.decimal(x, min(self.digits, int(budget)))
        if size(x) < HOPELESS:
            for expr in (self.expr(x), *([] if is_constant(x) else [elided(self.expr(x), 1)])):
                if (whole := self.scalars(expr)).width <= budget:
                    return whole if whole.plain else whole._replace(traits=whole.traits | Trait.EXACT)
        if not is_constant(x):
            return self.n.sign("⋯")
        return self.n.roughly(self.decimal(x, min(self.digits, SHORT_DIGITS)))._replace(traits=Trait.ROUNDED)

    def _grid(self, cells: list[list[Box]], rows: list[int], columns: list[int], bar: int | None) -> Box:
        if rows == columns == [0]:
            return cells[0][0]
        row_gap, column_gap = _gap(rows), _gap(columns)
        if bar is not None:
            bar = sum(j < bar for j in columns)
            bar += column_gap is not None and column_gap <= bar
        if column_gap is not None:
            cells = [
                [*line[:column_gap], self.n.sign("⋯")._replace(traits=Trait.DOTS), *line[column_gap:]] for line in cells
            ]
        if row_gap is not None:
            dots = [self.n.sign("⋱" if j == column_gap else "⋮") for j in range(len(cells[0]))]
            cells = [*cells[:row_gap], dots, *cells[row_gap:]]
        return self.n.matrix(cells, bar)


def is_short_decimal(x: Entry) -> bool:
    return (
        isinstance(x, fmpq)
        and abs(x.p) < 10**15
        and 10**POSITIONAL % x.q == 0
        and x == fmpq(*rounded(x, POSITIONAL).as_integer_ratio())
    )


def _ends(size: int, most: int) -> list[int]:
    """All the indices, or the first several and the last."""
    if size <= most:
        return list(range(size))
    return [*range(min(max(most, 2), 8) - 1), size - 1]


def _gap(indices: list[int]) -> int | None:
    return next((k for k, index in enumerate(indices) if index != k), None)


def _without_idle_zeros(x: Entry, value: Decimal) -> Decimal:
    """0.5 for one half, but 0.500000 for a number that only rounds to it."""
    exact = x.rational() if isinstance(x, Number) else x.fmpq() if isinstance(x, arb) and x.is_exact() else x
    if isinstance(exact, arb | Surd) or abs(value.adjusted()) > 60 or exact != fmpq(*value.as_integer_ratio()):
        return value
    text = f"{value:f}"
    return Decimal(text.rstrip("0").rstrip(".") if "." in text else text) if value.adjusted() < 15 else value


def _common_denominator(exprs: Sequence[Printable]) -> tuple[fmpq, Powers] | None:
    """The common denominator, as a whole number and powers, or None where pulling it out would not help."""
    whole, below, fractions = 1, dict[Any, Any](), 0
    for expr in exprs:
        powers, q = split(expr)[2], lcm(*(split(term)[1] for term in terms_of(expr)))
        if any(((k := rational(e)) is None or k.q > 1) and (q > 1 or is_negative(e)) for _, e in powers):
            return None  # 1/√2 belongs to its own entry
        negative = {base: -exponent for base, exponent in powers if is_negative(exponent)}
        below |= {base: max(exponent, below.get(base, 0)) for base, exponent in negative.items()}
        whole, fractions = lcm(whole, q), fractions + (q > 1 or bool(negative))
    return (fmpq(whole), list(below.items())) if fractions > 1 else None


def _times(expr: Printable, whole: fmpq, below: Powers) -> Printable:
    if len(terms := terms_of(expr)) > 1 and not below:
        return added([_times(term, whole, []) for term in terms])
    p, q, powers = split(expr)
    exponents = dict(below)
    for base, exponent in powers:
        exponents[base] = exponents.get(base, 0) + exponent
    return assembled(fmpq(p, q) * whole, list(exponents.items()))
