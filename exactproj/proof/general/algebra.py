"""Terms expanded into sums of words. Two terms that expand alike are equal for all matrices of their sizes.

A word is a string with one character for each letter. A transpose, an inverse and a pseudoinverse are letters too.
A part of a word that is 1×1 is a scalar, so it commutes and is moved out; so is a trace, which is cyclic.
"""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from exactproj import limits
from exactproj.proof import terms as t
from exactproj.proof.statements import ONE, SCALAR, shape, transposed

Monomial = tuple[tuple[str, ...], str]  # its scalars, sorted, and its word; the empty word is the identity
Polynomial = dict[Monomial, fmpq]
TRACE = "~"  # starts a scalar that is the trace of the word after it
UNIT: Monomial = ((), "")


class Character(NamedTuple):
    rows: str
    columns: str
    transpose: str
    term: t.Term  # that it stands for


class Algebra:
    def __init__(self, is_real: bool = True) -> None:
        self.is_real = is_real
        self.letters: dict[str, Character] = {}
        self._known: dict[object, str] = {}
        self._expansions: dict[int, tuple[t.Term, Polynomial]] = {}
        self._splits: dict[str, Monomial] = {}

    def expand(self, term: t.Term) -> Polynomial:
        """The term must have a shape. The result is shared, and must not be changed."""
        if id(term) not in self._expansions:
            self._expansions[id(term)] = term, self._expand(term)  # holding the term keeps its id its own
        return self._expansions[id(term)][1]

    def _expand(self, term: t.Term) -> Polynomial:
        match term:
            case t.Variable(key, rows, columns):
                return {self.split(self._letter((key, rows, columns), None, term)): fmpq(1)}
            case t.Unit():
                return {UNIT: fmpq(1)}
            case t.Zero():
                return {}
            case t.Value(M):
                return collected([(UNIT, M[0, 0])])
            case t.Group(inner):
                return self.expand(inner)
            case t.Negative(inner):
                return scaled(self.expand(inner), -1)
            case t.Adjoint(inner):
                return self.transposed(self.expand(inner))
            case t.Sum(terms):
                return collected(pair for part in terms for pair in self.expand(part).items())
            case t.Product(factors):
                return reduce(self.times, map(self.expand, factors)) if factors else {UNIT: fmpq(1)}
            case t.Square(inner):
                return self.expand(t.Power(inner, 2))
            case t.Power(inner, exponent) if 0 <= exponent <= limits.STATEMENT_POWER:
                return reduce(self.times, [self.expand(inner)] * exponent, {UNIT: fmpq(1)})
            case t.Quotient(top, bottom):
                return self.times(self.expand(top), self.expand(t.Inverse(bottom)))
            case t.NormSquared(inner, weight):
                return self.expand(t.Trace(t.Product((inner.H, weight, inner) if weight else (inner.H, inner))))
            case t.Trace(inner):
                return self.trace(self.expand(inner), shape(inner)[0])
            case t.Inverse(inner):
                return self._inverse(self.expand(inner), term)
            case t.Pseudoinverse(inner):
                return {self.split(self._letter(("+", shape(inner), frozen(self.expand(inner))), None, term)): fmpq(1)}
        raise ValueError(f"a general statement cannot hold a {type(term).__name__}")

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        limits.require(len(left) * len(right), limits.STATEMENT_TERMS, "the statement, multiplied out,")
        return collected(
            (self.monomial(s + z, u + v), a * b) for (s, u), a in left.items() for (z, v), b in right.items()
        )

    def transposed(self, p: Polynomial) -> Polynomial:
        return {
            (s if self.is_real else tuple(sorted(map(self._conjugate, s))), self.reversed(word)): a
            for (s, word), a in p.items()
        }

    def trace(self, p: Polynomial, size: str) -> Polynomial:
        return collected((self.traced(s, word, size), a) for (s, word), a in p.items())

    def monomial(self, scalars: tuple[str, ...], word: str) -> Monomial:
        found, rest = self.split(word)
        return tuple(sorted(scalars + found)) if scalars else found, rest

    def traced(self, scalars: tuple[str, ...], word: str, size: str) -> Monomial:
        scalars, word = self.monomial(scalars, word)
        if size == ONE:
            return scalars, word
        start = next((k for k, letter in enumerate(word) if self.letters[letter].rows == ONE), None)
        if start is not None:  # tr(uvᵀ) = vᵀu
            return self.monomial(scalars, word[start:] + word[:start])
        return tuple(sorted((*scalars, self._cyclic(word or self._letter(size, size, t.Unit(size)))))), ""

    def reversed(self, word: str) -> str:
        return "".join([self.letters[letter].transpose for letter in word[::-1]])

    def split(self, word: str) -> Monomial:
        """Moves out each part that runs from a row to a column."""
        if word not in self._splits:
            limits.require(len(word), limits.STATEMENT_LENGTH, "a product in the statement")
            scalars, rest, start = [], "", None
            for letter in word:
                start, rest = len(rest) if self.letters[letter].rows == ONE else start, rest + letter
                if start is not None and self.letters[letter].columns == ONE:
                    scalars.append(min(rest[start:], self.reversed(rest[start:])) if self.is_real else rest[start:])
                    rest, start = rest[:start], None
            self._splits[word] = tuple(sorted(scalars)), rest
        return self._splits[word]

    def _cyclic(self, word: str) -> str:
        words = (word, self.reversed(word)) if self.is_real else (word,)
        return TRACE + min(w[k:] + w[:k] for w in words for k in range(len(w)))

    def _conjugate(self, scalar: str) -> str:
        return self._cyclic(self.reversed(scalar[1:])) if scalar[0] == TRACE else self.reversed(scalar)

    def _inverse(self, p: Polynomial, term: t.Inverse) -> Polynomial:
        """The transpose of an inverse is the inverse of the transpose."""
        if p.keys() == {UNIT}:
            return {UNIT: 1 / p[UNIT]}
        key, other = (("-1", shape(term), frozen(q)) for q in (p, self.transposed(p)))
        return {self.split(self._letter(key, other, term)): fmpq(1)}

    def _letter(self, key: object, other: object, term: t.Term) -> str:
        """`other` is the key of its transpose, if that has one of its own."""
        if key not in self._known:
            (rows, columns), letter = shape(term), chr(0x100 + len(self.letters))
            is_own = other == key or (rows, columns) == SCALAR and self.is_real
            partner = letter if is_own else chr(ord(letter) + 1)
            self.letters[partner] = Character(columns, rows, letter, transposed(term))
            self.letters[letter] = Character(rows, columns, partner, term)
            self._known |= {other: partner, key: letter}
        return self._known[key]


def collected(pairs: Iterable[tuple[Monomial, fmpq]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in pairs:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scaled(p: Polynomial, factor: fmpq | int) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in p.items()} if factor else {}


def minus(left: Polynomial, right: Polynomial) -> Polynomial:
    return collected([*left.items(), *scaled(right, -1).items()])


def frozen(p: Polynomial) -> frozenset[tuple[Monomial, str]]:
    return frozenset((monomial, str(coefficient)) for monomial, coefficient in p.items())
