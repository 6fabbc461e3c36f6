"""Identities that hold for every A with independent columns, and every positive definite W.

Both sides are expanded into sums of non-commuting words. The hypothesis allows one inverse,
that of AᴴWA, and one rule: it cancels against AᴴWA on either side.
"""

from collections import Counter
from functools import cache, reduce

from exactproj.errors import VerificationError
from exactproj.proof import terms as t
from exactproj.proof.claims import Law

Word = tuple[str, ...]
Words = dict[Word, int]

INVERSE = "(AᴴWA)⁻¹"
ADJOINTS = {"A": "Aᴴ", "Aᴴ": "A", "b": "bᴴ", "bᴴ": "b", "W": "W", INVERSE: INVERSE}


@cache
def holds(law: Law) -> bool:
    first, *rest = (_expand(term, law) for term in law.terms)
    return all(words == first for words in rest)


def _meanings(law: Law) -> dict[str, t.Term]:
    A, b, W = t.Name(law.letter), t.Name("b"), t.Name("W")
    left_inverse = t.Inverse(A.H * W * A) * A.H * W
    meanings = {"P": A * left_inverse, "projection": A * left_inverse * b}
    meanings["error"] = b - meanings["projection"]
    return meanings | ({"x_hat": left_inverse * b} if law.letter == "A" else {})


def _expand(term: t.Term, law: Law) -> Words:
    gram = ("Aᴴ", "W", "A") if law.weighted else ("Aᴴ", "A")
    match term:
        case t.Name(law.letter):
            return {("A",): 1}
        case t.Name("W"):
            return {("W",) if law.weighted else (): 1}
        case t.Name("b"):
            return {("b",): 1}
        case t.Name(key) if key in (meanings := _meanings(law)):
            return _expand(meanings[key], law)
        case t.Zero():
            return {}
        case t.Identity():
            return {(): 1}
        case t.Group(inner):
            return _expand(inner, law)
        case t.Negative(inner):
            return {word: -count for word, count in _expand(inner, law).items()}
        case t.Sum(terms):
            return _collected([pair for term in terms for pair in _expand(term, law).items()])
        case t.Product(factors):
            return reduce(lambda a, b: _times(a, b, gram), (_expand(f, law) for f in factors))
        case t.Square(inner):
            return _expand(inner * inner, law)
        case t.NormSquared(inner, weight):
            return _expand(inner.H * (weight or t.Identity(0)) * inner, law)
        case t.Adjoint(inner):
            words = _expand(inner, law).items()
            return {tuple(ADJOINTS[s] for s in reversed(word)): count for word, count in words}
        case t.Inverse(inner) if _expand(inner, law) == {gram: 1}:
            return {(INVERSE,): 1}
    raise VerificationError(f"a law cannot speak of this {type(term).__name__}")


def _times(left: Words, right: Words, gram: Word) -> Words:
    if len(left) * len(right) > 10_000 or any(len(word) > 200 for word in (*left, *right)):
        raise VerificationError("a law is too long to expand")
    pairs = [(_cancelled(u + v, gram), a * b) for u, a in left.items() for v, b in right.items()]
    return _collected(pairs)


def _cancelled(word: Word, gram: Word) -> Word:
    size = len(gram) + 1
    for k in range(len(word)):
        if word[k : k + size] in ((INVERSE, *gram), (*gram, INVERSE)):
            return _cancelled(word[:k] + word[k + size :], gram)
    return word


def _collected(pairs: list[tuple[Word, int]]) -> Words:
    total = Counter[Word]()
    for word, count in pairs:
        total[word] += count
    return {word: count for word, count in total.items() if count}
