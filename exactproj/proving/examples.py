"""Small matrices that meet the givens. Letters are chosen in turn: solved for where the givens are linear in
them, and otherwise drawn from simple matrices of the kinds that givens usually ask for."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mat

from exactproj.algebra.operators import pseudoinverse_of
from exactproj.exact import build
from exactproj.proof import terms as t
from exactproj.proof.document import walk
from exactproj.proof.general.theorems import divisors
from exactproj.proof.statements import ONE, Asked, Statement, equation, meaning, shape, times

Values = dict[str, fmpq_mat]
DRAWS = 25  # for one letter, before the whole attempt is given up
ENTRIES = ((0, 1), (0, 0, 1, 1, -1, 2), (0, 1, -1, 2, -2, 3), (0, 1, -1, 2, fmpq(1, 2), -3, fmpq(-1, 2), 5))


class Undefined(Exception):
    """An inverse does not exist."""


class Examples:
    def __init__(self, asked: Asked, tick: Callable[[], None]) -> None:
        self.tick, self.dice = tick, random.Random(0)
        self.variables = list(dict.fromkeys(node for node in walk(asked) if isinstance(node, t.Variable)))
        parts = [part for given in asked.givens for part in meaning(given)]
        parts += [Statement("invertible", M) for M in divisors(asked)]
        self.conditions = [(part, {node.key for node in walk(part) if isinstance(node, t.Variable)}) for part in parts]
        self.labels = list(
            dict.fromkeys(size for variable in self.variables for size in shape(variable) if size != ONE)
        )
        self.sizes: dict[str, int] = {}

    def sizings(self, largest: int, most: int) -> list[dict[str, int]]:
        """Ways to give each size a value, those with the fewest entries first."""
        choices = range(1, largest + 1)
        if largest ** len(self.labels) <= 4 * most:
            ways = list(product(choices, repeat=len(self.labels)))
        else:
            ways = [(k,) * len(self.labels) for k in choices] + [
                tuple(self.dice.choices(choices, k=len(self.labels))) for _ in range(most)
            ]
        found = [{ONE: 1} | dict(zip(self.labels, way)) for way in dict.fromkeys(ways)]
        return sorted(found, key=lambda sizes: sum(sizes[v.rows] * sizes[v.columns] for v in self.variables))

    def draw(self, sizes: dict[str, int], boldness: int) -> Values | None:
        """One attempt. The bolder it is, the more varied its entries."""
        self.tick()
        self.sizes, values = sizes, Values()
        order = sorted(
            self.variables,
            key=lambda v: self._lateness(v) + self.dice.random() * (1.2 if self.dice.random() < 0.7 else 4),
        )
        for variable in order:
            due = [part for part, keys in self.conditions if variable.key in keys and keys <= {*values, variable.key}]
            if not any(
                self.meets(due, values | {variable.key: (M := choice)})
                for choice in self._choices(variable, due, values, ENTRIES[boldness])
            ):
                return None
            values[variable.key] = M
        return values if self.meets([part for part, keys in self.conditions if not keys], values) else None

    def meets(self, parts: Iterable[Statement], values: Values) -> bool:
        try:
            return all(self._meets(part, values) for part in parts)
        except Undefined:
            return False

    def value(self, term: t.Term, values: Values) -> fmpq_mat:
        match term:
            case t.Variable(key):
                return values[key]
            case t.Unit(size):
                return unit(self.sizes.get(size, 1))
            case t.Constant(number):
                return fmpq_mat(1, 1, number.entries())
            case t.Sum(terms):
                first, *rest = (self.value(part, values) for part in terms if part != t.ZERO)
                return sum(rest, first)
            case t.Product(factors):
                return reduce(_times, (self.value(factor, values) for factor in factors))
            case t.Quotient(top, bottom):
                return self.value(times(top, t.Inverse(bottom)), values)
        M = self.value(term.term, values)  # type: ignore[attr-defined]
        match term:
            case t.Negative():
                return -M
            case t.Adjoint():
                return M.transpose()
            case t.Square() | t.Power():
                return reduce(_times, [M] * getattr(term, "exponent", 2))
            case t.Inverse() if not M.det():
                raise Undefined
            case t.Inverse() | t.Pseudoinverse():
                return M.inv() if isinstance(term, t.Inverse) else pseudoinverse(M)
            case t.Trace() | t.NormSquared():
                M = M if isinstance(term, t.Trace) else M.transpose() * M
                return fmpq_mat(1, 1, [sum(M[k, k] for k in range(M.nrows()))])
        return M

    def _meets(self, part: Statement, values: Values) -> bool:
        if part.relation in ("=", ">=", ">"):
            gap = self._gap(part, values)
            return not any(gap) if part.relation == "=" else gap[0] > 0 or gap[0] == 0 and part.relation == ">="
        A = self.value(part.sides[0], values)
        m, n = A.nrows(), A.ncols()
        match part.relation:
            case "square" | "invertible":
                return m == n and (part.relation == "square" or bool(A.det()))
            case "independent":
                return bool(A.rank() == n)
            case "definite":
                return all(fmpq_mat([row[:k] for row in A.tolist()[:k]]).det() > 0 for k in range(1, n + 1))
        B = self.value(part.sides[1], values)
        if part.relation == "filled":
            return bool(B.rank() - (A * B).rank() == n - A.rank())
        inner, outer = (A.transpose(), B.transpose()) if part.relation == "within" else (B, A)
        return bool(fmpq_mat(outer.tolist() + inner.tolist()).rank() == outer.rank())

    def _gap(self, part: Statement, values: Values) -> list[fmpq]:
        left, right = part.sides
        return list(self.value(t.Sum((left, right if right == t.ZERO else t.Negative(right))), values).entries())

    def _lateness(self, variable: t.Variable) -> int:
        """A letter that is defined by others comes last, and a vector after the matrices."""
        is_defined = any(
            part.relation in ("=", "within") and variable == part.left and len(keys) > 1
            for part, keys in self.conditions
        )
        return 2 if is_defined else int(variable.columns == ONE)

    def _choices(
        self, variable: t.Variable, due: list[Statement], values: Values, entries: Sequence[Any]
    ) -> Iterator[fmpq_mat]:
        m, n = self.sizes[variable.rows], self.sizes[variable.columns]
        equations = [found for part in due if (found := _as_equation(part)) and _degree(found, variable) == 1]
        if equations:
            try:
                solved = self._solutions(variable, equations, values)
            except Undefined:
                return
            if not solved:
                return
            particular, directions = solved
            for _ in range(DRAWS // 2 if directions else 1):
                yield sum((direction * self.dice.choice(entries) for direction in directions), particular)
        for _ in range(DRAWS if not equations or len(equations) < sum(part.relation == "=" for part in due) else 0):
            is_plain = not any(part.relation in ("=", "definite") for part in due) and self.dice.random() < 0.8
            yield self._matrix(m, n, entries) if is_plain else self._special(m, n, entries)

    def _solutions(
        self, variable: t.Variable, equations: list[Statement], values: Values
    ) -> tuple[fmpq_mat, list[fmpq_mat]] | None:
        """One solution, and the directions in which it can move."""
        m, n = self.sizes[variable.rows], self.sizes[variable.columns]
        trials = [fmpq_mat(m, n, [int(j == k) for j in range(m * n)]) for k in range(m * n + 1)]
        *columns, zero = (
            [x for part in equations for x in self._gap(part, values | {variable.key: M})] for M in trials
        )
        reduced, rank = fmpq_mat([[column[i] - z for column in columns] + [-z] for i, z in enumerate(zero)]).rref()
        rows = {next(j for j, x in enumerate(row) if x): row for row in reduced.tolist()[:rank]}
        if m * n in rows:
            return None

        def solution(k: int, sign: int) -> fmpq_mat:
            return fmpq_mat(m, n, [sign * rows[j][k] if j in rows else int(j == k) for j in range(m * n)])

        return solution(m * n, 1), [solution(k, -1) for k in range(m * n) if k not in rows]

    def _matrix(self, m: int, n: int, entries: Sequence[Any]) -> fmpq_mat:
        return fmpq_mat(m, n, self.dice.choices(entries, k=m * n))

    def _special(self, m: int, n: int, entries: Sequence[Any]) -> fmpq_mat:
        """Part of an orthogonal matrix, or a projection, or an idempotent, nilpotent or positive definite matrix."""
        size, sort = max(m, n), self.dice.randrange(8 if m == n else 3)
        if sort == 0:
            return self._matrix(m, n, entries)
        if sort <= 2:
            order, signs = (
                self.dice.sample(range(size), size),
                self.dice.choices([1, 1, -1] if len(entries) > 2 else [1], k=size),
            )
            Q = fmpq_mat(size, size, [signs[i] * (order[i] == j) for i in range(size) for j in range(size)])
            if sort == 2 and len(entries) > 2:  # by Cayley's transform
                M = self._matrix(size, size, entries)
                Q = Q * (unit(size) - (S := M - M.transpose())) * (unit(size) + S).inv()
            return fmpq_mat([row[:n] for row in Q.tolist()[:m]])
        B, C = (self._matrix(m, self.dice.randint(1, m), entries),) * 2
        if sort == 5:
            C = self._matrix(m, B.ncols(), entries)
        if sort <= 5:
            return B * pseudoinverse(C.transpose() * B) * C.transpose()
        if sort == 6:
            return B * B.transpose() + unit(m)
        return fmpq_mat(m, m, [x if k % m > k // m else 0 for k, x in enumerate(self._matrix(m, m, entries).entries())])


def plainness(values: Values) -> tuple[int, int]:
    """Less is plainer. A matrix of zeros is simple, but it convinces less than one of ones."""
    entries = [x for M in values.values() for x in M.entries()]
    return len(entries), sum(int(abs(x.p)) + 3 * int(x.q - 1) + (x < 0) for x in entries) + 2 * sum(
        not any(M.entries()) for M in values.values()
    )


@cache
def unit(n: int) -> fmpq_mat:
    return fmpq_mat(n, n, [int(i == j) for i in range(n) for j in range(n)])


def pseudoinverse(M: fmpq_mat) -> fmpq_mat:
    found = pseudoinverse_of(build.matrix(M.nrows(), M.ncols(), M.entries()))
    return fmpq_mat(*found.shape, found.entries())


def _times(left: fmpq_mat, right: fmpq_mat) -> fmpq_mat:
    if left.ncols() == right.nrows():
        return left * right
    return right * left[0, 0] if left.nrows() == left.ncols() == 1 else left * right[0, 0]


def _as_equation(part: Statement) -> Statement | None:
    """The statement as an equation that is linear in its smaller space."""
    A, B = part.sides
    if part.relation == "within":
        return equation(times(B, t.Pseudoinverse(B), A), A)
    if part.relation == "kernel":
        return equation(times(B, t.Pseudoinverse(A), A), B)
    return part if part.relation == "=" else None


def _degree(node: object, variable: t.Variable) -> int:
    """2 stands for anything that is not linear."""
    match node:
        case t.Variable():
            return int(node == variable)
        case Statement(_, left, right):
            return max(_degree(left, variable), _degree(right, variable))
        case t.Sum(terms):
            return max(_degree(term, variable) for term in terms)
        case t.Product(factors):
            return sum(_degree(factor, variable) for factor in factors)
        case t.Quotient(top, bottom):
            return _degree(top, variable) + 2 * _degree(bottom, variable)
        case t.Group(inner) | t.Negative(inner) | t.Adjoint(inner) | t.Trace(inner):
            return _degree(inner, variable)
    return 2 * (variable in walk(node))
