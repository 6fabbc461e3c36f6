"""Linear equations as people write them: a plane such as x + 2y + 2z = 14, or a system to solve."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from exactproj import deferred_sympy as sp
from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.exact import build
from exactproj.exact.field import Scalar
from exactproj.exact.matrix import Mat
from exactproj.reading.pasted import is_span
from exactproj.reading.reader import MatrixLike, Reader

type Symbols = dict[str, sp.Symbol]  # by name

LETTERS = "xyzw"
_INDEXED = re.compile(r"x_?([0-9]{1,6})")


@dataclass(frozen=True)
class Equations:
    """matrix·v = right, for the vector v of these letters."""

    matrix: Mat
    right: Mat
    letters: list[sp.Symbol]

    def as_sympy(self) -> list[sp.Eq]:
        first = self.letters[0]  # on both sides, so that 0 = 0 still names a coordinate
        sides = self.matrix.to_sympy() * sp.Matrix(self.letters) - self.right.to_sympy()
        return [sp.Eq(side + first, first, evaluate=False) for side in sides]


def are_equations(value: MatrixLike) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and not isinstance(value[0], list | tuple) and all(map(are_equations, value))
    if isinstance(value, str):  # and not a pasted assignment, such as A = [1 1; 1 2]
        return (
            "=" in value
            and not is_span(value)
            and not re.search(r"\[|\\begin(?!\{(cases|align))|\{\{|=\s*\\?\{", value)
        )
    return sp.made(value, "Eq")


def read_equations(reader: Reader, value: MatrixLike, dimension: int | None) -> Equations:
    """Equations in the coordinates x, y, z, w, or x1, x2, …, of a space of this dimension."""
    return _read(reader, value, lambda symbols, _: _coordinates(symbols, dimension))


def read_system(reader: Reader, value: MatrixLike, unknowns: Sequence[sp.Symbol]) -> Equations:
    """Equations in these unknowns; or, if none are named, in those that they seem to have, in natural order."""
    declared = {name for name in reader.names.symbols if name not in reader.names.guessed}
    return _read(reader, value, lambda symbols, lefts: list(unknowns) or _unknowns(symbols, lefts, declared))


def read_unknowns(reader: Reader, value: Any) -> tuple[sp.Symbol, ...]:
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not all(str(name).isidentifier() for name in names):
        raise InputError(f"unknowns: expected names such as 'x y z', not {quoted(value)}")
    if len(set(map(str, names))) < len(names):
        raise InputError("unknowns: a name stands twice")
    return tuple(reader.names.symbols.setdefault(str(n), n if sp.made(n) else sp.Symbol(n)) for n in names)


def _read(reader: Reader, value: MatrixLike, choose: Callable[[Symbols, list[sp.Expr]], list[sp.Symbol]]) -> Equations:
    earlier, reader.names.met = reader.names.met, {}
    pairs: list[list[sp.Expr]] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        chains = [item.args] if isinstance(item, sp.Eq) else _chains(item)
        pairs += [list(map(reader.expression, pair)) for chain in chains for pair in pairwise(chain)]
    reader.names.require_no_product(f"[a-zA-Z][{LETTERS}]")
    # From the names as they were met, since 0z cancels and still makes z a coordinate.
    letters = choose({name: s for name, s in reader.names.met.items() if s.is_Symbol}, [left for left, _ in pairs])
    # Coefficients are found by differentiating, which simplifies them. Their domains count as written.
    reader.typed += (
        part for pair in pairs for side in pair for part in sp.preorder_traversal(side) if not part.has(*letters)
    )
    entries, constants = list[Scalar](), list[Scalar]()
    for side in (left - right for left, right in pairs):
        row = [side.diff(x) for x in letters]
        if any(entry.has(*letters) for entry in row):
            raise InputError(f"{side} = 0 is not linear in {', '.join(map(str, letters))}")
        entries += map(reader.scalar, row)
        constants.append(reader.scalar(-side.subs(dict.fromkeys(letters, 0))))
    reader.names.met = earlier | {name: s for name, s in reader.names.met.items() if s not in letters}
    return Equations(build.matrix(len(pairs), len(letters), entries), build.vector(constants), letters)


def _chains(text: str) -> list[list[str]]:
    text = re.sub(r"\\(?:begin|end)\{(?:cases|aligned|align\*?)\}|[&$]", " ", text)
    chains = [re.split("==?", part) for part in re.split(r"[,;\n]|\band\b|\\\\", text) if part.strip()]
    for chain in chains:
        if len(chain) < 2:
            raise InputError(f"{quoted(chain[0].strip())} is not an equation")
    return chains


def _unknowns(symbols: Symbols, lefts: list[sp.Expr], declared: set[str]) -> list[sp.Symbol]:
    """x, y, z, w and x1, x2, … where there are any, and else every letter that is not declared a parameter."""
    free = [name for name in symbols if name not in declared or name in list(LETTERS) or _INDEXED.fullmatch(name)]
    names = [name for name in free if name in list(LETTERS) or _INDEXED.fullmatch(name)] or free
    if not names:
        raise InputError("the equations have no unknown")
    unknowns = [symbols[name] for name in sorted(names, key=_natural_order)]
    terms = [term for left in lefts for term in sp.Add.make_args(left) if not term.has(*unknowns)]
    for letter in (term.as_coeff_Mul()[1] for term in terms):
        if letter in (sp.E, sp.I) or letter.is_Symbol and letter.name not in declared:
            raise InputError(
                f"{str(letter).lower() if letter.is_number else letter} could be an unknown or a given number: "
                "list the unknowns in unknowns= (--unknowns)"
            )
    return unknowns


def _natural_order(name: str) -> tuple[int, str, int]:
    stem, number = re.findall("(.*?)_?([0-9]*)$", name)[0]
    return LETTERS.index(stem) if stem in list(LETTERS) else -1, stem, int(number or 0)


def _coordinates(symbols: Symbols, dimension: int | None) -> list[sp.Symbol]:
    indexed = {int(m[1]): name for name in symbols if (m := _INDEXED.fullmatch(name))}
    lettered = {LETTERS.index(name) + 1: name for name in symbols if name in list(LETTERS)}
    if bool(indexed) == bool(lettered) or 0 in indexed:
        raise InputError("name the coordinates x, y, z, w or else x1, x2, x3, …")
    used = indexed or lettered
    size = dimension or max(*used, 2)
    limits.require(size, limits.RANK, "the number of coordinates")
    if max(used) > size:
        raise InputError(f"{used[max(used)]} is coordinate {max(used)}, but the vectors have {size} entries")
    spare = [LETTERS[k] if lettered and k < 4 else f"x{k + 1}" for k in range(size)]
    return [symbols[used[k + 1]] if k + 1 in used else sp.Symbol(spare[k]) for k in range(size)]
