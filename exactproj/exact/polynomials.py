"""Polynomials in one unknown over any exact field, as lists of coefficients, constant first.

A coefficient is false exactly when it is zero.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

type Coefficients = list[Any]


def trimmed(f: Sequence[Any]) -> Coefficients:
    result = list(f)
    while result and not result[-1]:
        result.pop()
    return result


def monic(f: Coefficients) -> Coefficients:
    scale = 1 / f[-1]
    return [c * scale for c in f]


def value_at(f: Coefficients, x: Any) -> Any:
    total = 0 * x
    for c in reversed(f):
        total = total * x + c
    return total


def derivative(f: Coefficients) -> Coefficients:
    return [k * c for k, c in enumerate(f)][1:]


def divide(f: Coefficients, g: Coefficients) -> tuple[Coefficients, Coefficients]:
    """Quotient and remainder."""
    remainder, quotient, scale = list(f), [], 1 / g[-1]
    for shift in range(len(f) - len(g), -1, -1):
        quotient.append(remainder.pop() * scale)
        for k, c in enumerate(g[:-1]):
            remainder[shift + k] -= quotient[-1] * c
    return quotient[::-1], trimmed(remainder)


def gcd(f: Coefficients, g: Coefficients) -> Coefficients:
    while g:
        f, g = g, divide(f, g)[1]
    return monic(f)


def bezout(f: Coefficients, modulus: Coefficients) -> tuple[Coefficients, Coefficients]:
    """The monic gcd d, and s with s·f ≡ d."""
    previous: Coefficients = []
    s: Coefficients = [1]
    while f:
        quotient, remainder = divide(modulus, f)
        following = [a - b for a, b in zip_longest(previous, _product(quotient, s), fillvalue=0)]
        modulus, f, previous, s = f, remainder, s, following
    scale = 1 / modulus[-1]
    return [c * scale for c in modulus], [c * scale for c in previous]


def squarefree_parts(f: Coefficients) -> list[tuple[Coefficients, int]]:
    """Monic factors without repeated roots, each with its multiplicity in f."""
    parts, multiplicity = [], 1
    repeated = gcd(f, derivative(f))
    distinct = divide(monic(f), repeated)[0]
    while len(distinct) > 1:
        continuing = gcd(distinct, repeated)
        if len(continuing) < len(distinct):
            parts.append((divide(distinct, continuing)[0], multiplicity))
        distinct, repeated = continuing, divide(repeated, continuing)[0]
        multiplicity += 1
    return parts


def _product(f: Coefficients, g: Coefficients) -> Coefficients:
    result: Coefficients = [0] * (len(f) + len(g) - 1)
    for i, a in enumerate(f):
        for j, b in enumerate(g):
            result[i + j] += a * b
    return result
