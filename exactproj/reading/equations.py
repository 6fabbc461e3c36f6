"""A subspace given by equations, such as the plane x − 2y − z = 0."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.exact import build
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.reading.pasted import is_span
from exactproj.reading.reader import MatrixLike, Reader

LETTERS = "xyzw"
_INDEXED = re.compile(r"x_?([0-9]{1,6})")


@dataclass(frozen=True)
class Equations:
    """The subspace of the vectors of these coordinates that `matrix` maps to 0."""

    matrix: Mat
    coordinates: list[sp.Symbol]

    def as_sympy(self) -> list[sp.Eq]:
        first = self.coordinates[0]  # on both sides, so that 0 = 0 still names a coordinate
        sides = self.matrix.to_sympy() * sp.Matrix(self.coordinates)
        return [sp.Eq(side + first, first, evaluate=False) for side in sides]


def are_equations(value: MatrixLike) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and not isinstance(value[0], list | tuple) and all(map(are_equations, value))
    if isinstance(value, str):  # and not a pasted assignment, such as A = [1 1; 1 2]
        return "=" in value and not is_span(value) and not re.search(r"\[|\\begin|\{\{|=\s*\\?\{", value)
    return sp.made(value, "Eq")


def read_equations(reader: Reader, value: MatrixLike, dimension: int | None) -> Equations:
    earlier, reader.names.met = reader.names.met, {}
    sides, written = list[sp.Expr](), list[sp.Expr]()
    for item in value if isinstance(value, list | tuple) else [value]:
        chains = [item.args] if isinstance(item, sp.Eq) else _chains(item)
        pairs = [list(map(reader.expression, pair)) for chain in chains for pair in pairwise(chain)]
        sides, written = sides + [a - b for a, b in pairs], written + [side for pair in pairs for side in pair]
    reader.names.require_no_product(f"[a-zA-Z][{LETTERS}]")
    # From the names as they were met, since 0z cancels and still makes z a coordinate.
    coordinates = _coordinates({name: s for name, s in reader.names.met.items() if s.is_Symbol}, dimension)
    entries: list[Scalar] = []
    # Coefficients are found by differentiating, which simplifies them. Their domains count as written.
    reader.typed += (part for side in written for part in sp.preorder_traversal(side) if not part.has(*coordinates))
    for side in sides:
        row = [side.diff(x) for x in coordinates]
        if any(entry.has(*coordinates) for entry in row):
            raise InputError(f"{side} = 0 is not linear in {', '.join(map(str, coordinates))}")
        if reader.scalar(side.subs(dict.fromkeys(coordinates, 0))):
            raise InputError(f"{side} = 0 misses the origin, so it is not a subspace")
        entries += map(reader.scalar, row)
    reader.names.met = earlier | {name: s for name, s in reader.names.met.items() if s not in coordinates}
    return Equations(build.matrix(len(sides), len(coordinates), entries), coordinates)


def _chains(text: str) -> list[list[str]]:
    chains = [re.split("==?", part) for part in re.split(r"[,;\n]|\band\b", text) if part.strip()]
    for chain in chains:
        if len(chain) < 2:
            raise InputError(f"{quoted(chain[0].strip())} is not an equation")
    return chains


def _coordinates(symbols: dict[str, sp.Symbol], dimension: int | None) -> list[sp.Symbol]:
    indexed = {int(m[1]): name for name in symbols if (m := _INDEXED.fullmatch(name))}
    lettered = {LETTERS.index(name) + 1: name for name in symbols if name in list(LETTERS)}
    if bool(indexed) == bool(lettered) or 0 in indexed:
        raise InputError("name the coordinates x, y, z, w or else x1, x2, x3, …")
    used = indexed or lettered
    size = dimension or max(*used, 2)
    limits.require(size, limits.RANK, "the number of coordinates")
    if max(used) > size:
        raise InputError(f"{used[max(used)]} is coordinate {max(used)}, but b has {size} entries")
    spare = [LETTERS[k] if lettered and k < 4 else f"x{k + 1}" for k in range(size)]
    return [symbols[used[k + 1]] if k + 1 in used else sp.Symbol(spare[k]) for k in range(size)]
