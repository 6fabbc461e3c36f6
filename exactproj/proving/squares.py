"""Sums of squares. The candidates are the squared lengths of simple terms, and of their sums and differences."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from exactproj.proof import terms as t
from exactproj.proof.general.algebra import Polynomial, collected, frozen, minus, scaled
from exactproj.proof.statements import Shape, shape
from exactproj.proving.chains import number
from exactproj.proving.completion import Completion

FEW = 8  # terms of one shape, up to which they are also mixed in other proportions, and three at a time
MOST = 250  # candidates, past which only one or two are combined


class Candidate(NamedTuple):
    factors: tuple[t.Term, ...]  # none of which is negative
    value: Polynomial  # of their product, in normal form


def candidates(
    rules: Completion, pool: dict[Shape, list[t.Term]], signed: Sequence[t.Term], weights: Sequence[t.Term]
) -> list[Candidate]:
    """`signed` are the scalars that are known not to be negative, and `weights` the positive definite matrices."""
    algebra = rules.algebra
    found = [
        Candidate(factors, rules.normal(algebra.expand(t.Product(factors))))
        for factors in [(), *((s,) for s in signed)]
    ]
    for size, terms in pool.items():
        for weight in (None, *(W for W in weights if shape(W)[0] == size[0])):
            for front in [(), *((s,) for s in signed)]:
                found += _squares(rules, terms, size, weight, front)
    return [candidate for candidate in found if candidate.value]


def _squares(
    rules: Completion, terms: list[t.Term], size: Shape, weight: t.Term | None, front: tuple[t.Term, ...]
) -> Iterator[Candidate]:
    algebra = rules.algebra
    rights = [algebra.expand(t.Product((*front, *([weight] if weight else []), term))) for term in terms]
    lefts = [algebra.transposed(algebra.expand(term)) for term in terms]
    products: dict[tuple[int, int], Polynomial] = {}
    for i in range(len(terms)):
        rules.tick()
        products |= {
            (i, j): rules.normal(algebra.trace(algebra.times(lefts[i], rights[j]), size[1]))
            for j in range(i, len(terms))
        }
    for mixture in _mixtures(len(terms)):
        pairs = ((a * b * (1 if i == j else 2), products[i, j]) for i, a in mixture for j, b in mixture if i <= j)
        value = collected((m, share * c) for share, p in pairs for m, c in p.items())
        yield Candidate((*front, t.NormSquared(_mixed(terms, mixture), weight)), value)


def _mixtures(count: int) -> Iterator[list[tuple[int, int]]]:
    """Each is some indices with their multiples, the simplest first."""
    yield from ([(i, 1)] for i in range(count))
    proportions = [(1, -1), (1, 1), *([(1, -2), (2, -1), (1, 2), (2, 1), (1, -3), (3, -1)] if count <= FEW else [])]
    yield from ([(i, a), (j, b)] for a, b in proportions for i, j in combinations(range(count), 2))
    for i, j, k in combinations(range(count), 3) if count <= FEW else ():
        yield from ([(i, 1), (j, a), (k, b)] for a in (-1, 1) for b in (-1, 1))


def _mixed(terms: Sequence[t.Term], mixture: list[tuple[int, int]]) -> t.Term:
    parts = [(terms[i] if abs(a) == 1 else t.Product((number(abs(a)), terms[i])), a) for i, a in mixture]
    total = parts[0][0]
    for term, sign in parts[1:]:
        total = total + term if sign > 0 else total - term
    return total


def combination(rules: Completion, target: Polynomial, offered: list[Candidate]) -> t.Term | None:
    """A sum of positive multiples of candidates that has this normal form, with as few as can be found."""
    if not target:
        return t.ZERO
    useful = _useful(target, offered)
    shares = _one_or_two(rules, target, useful) or (_by_simplex(rules, target, useful[:MOST]) if useful else None)
    if not shares:
        return None
    terms = [
        ([number(share)] if share != 1 or not found.factors else []) + list(found.factors) for share, found in shares
    ]
    summands = tuple(t.Product(tuple(factors)) if len(factors) > 1 else factors[0] for factors in terms)
    return t.Sum(summands) if len(summands) > 1 else summands[0]


def _direction(p: Polynomial) -> object:
    return frozen(scaled(p, 1 / abs(p[min(p)])))


def _useful(target: Polynomial, offered: list[Candidate]) -> list[Candidate]:
    """Without repeats, and without those that bring in a monomial which nothing else could cancel."""
    while True:
        signs = {(m, c > 0) for found in offered for m, c in found.value.items()} | {
            (m, c < 0) for m, c in target.items()
        }
        kept = [found for found in offered if all((m, c < 0) in signs for m, c in found.value.items())]
        if len(kept) == len(offered):
            return list({_direction(found.value): found for found in reversed(kept)}.values())[::-1]
        offered = kept


def _one_or_two(rules: Completion, target: Polynomial, offered: list[Candidate]) -> list[tuple[fmpq, Candidate]] | None:
    by_direction = {_direction(found.value): found for found in offered}

    def one(p: Polynomial) -> list[tuple[fmpq, Candidate]] | None:
        found = by_direction.get(_direction(p)) if p else None
        return [(p[min(p)] / found.value[min(p)], found)] if found else None

    if single := one(target):
        return single
    for found in offered:
        rules.tick()
        for share in dict.fromkeys(target[m] / c for m, c in found.value.items() if m in target):
            if share > 0 and (rest := one(minus(target, scaled(found.value, share)))):
                return [(share, found), *rest]
    return None


def _by_simplex(rules: Completion, target: Polynomial, offered: list[Candidate]) -> list[tuple[fmpq, Candidate]] | None:
    """The first phase of the simplex method, with Bland's rule. Column −1 of each row holds its right side."""
    rows: list[dict[int, fmpq]] = []
    for m in dict.fromkeys([*target, *(m for found in offered for m in found.value)]):
        sign = -1 if target.get(m, 0) < 0 else 1
        rows.append({k: sign * p[m] for k, p in [(-1, target), *enumerate(found.value for found in offered)] if m in p})
    basis: dict[int, int] = {}  # the column of each row that has one
    while any(row.get(-1) for i, row in enumerate(rows) if i not in basis):
        rules.tick()
        gains: dict[int, fmpq] = {}
        for k, c in (pair for i, row in enumerate(rows) if i not in basis for pair in row.items()):
            gains[k] = gains.get(k, 0) + c
        if (column := min((k for k, gain in gains.items() if k >= 0 and gain > 0), default=None)) is None:
            return None
        ratios = (
            (row.get(-1, 0) / row[column], basis.get(i, -1), i) for i, row in enumerate(rows) if row.get(column, 0) > 0
        )
        top = min(ratios)[2]
        pivot = rows[top] = {k: c / rows[top][column] for k, c in rows[top].items()}
        for i, row in enumerate(rows):
            if i != top and (factor := row.get(column)):
                rows[i] = {
                    k: c for k in row.keys() | pivot.keys() if (c := row.get(k, 0) - factor * pivot.get(k, fmpq(0)))
                }
        basis[top] = column
    return [(rows[i][-1], offered[k]) for i, k in basis.items() if rows[i].get(-1)]
