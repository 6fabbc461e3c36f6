"""A general statement and its proof, in words. Whatever they assert is taken from what the checker saw."""

from collections.abc import Iterator, Sequence
from typing import Any

from exactproj.proof import terms as t
from exactproj.proof.claims import Chain, Deduction, Equal, Theorem
from exactproj.proof.document import Block, Display, Text, walk
from exactproj.proof.general.rules import RULES
from exactproj.proof.general.theorems import divisors
from exactproj.proof.statements import (
    ONE,
    PROPERTIES,
    SCALAR,
    Asked,
    Space,
    Statement,
    equation,
    meaning,
    shape,
)

Passage = Iterator[Block | Chain]

# A number is one of the rule's terms, "premise" and "last" are its first and last premises, and "so" is its conclusion.
WORDING = {
    "gram": "The diagonal of that product holds the squared lengths of the columns of {0}. They are zero, so {so}.",
    "vanishes": "No term of {premise} is negative, so each is zero, and {so}.",
    "weighted length": "Since {last}, {so}.",
    "length": "Only zero has length zero, so {so}.",
    "cancel": "The columns of {0} are independent, so it can be cancelled, and {so}.",
    "scalar": "Since {premise}, we have {so}.",
    "sides": "Since {0} is square, its inverse on one side is its inverse on the other: {so}.",
    "penrose": "The four Penrose equations of {0} hold for {1}, and they have only one solution, so {so}.",
    "squares": "Since {2} cannot be negative, {so}.",
    "exceeds": "Since {2} is positive, {so}.",
    "independent": "So only zero solves it, and {so}.",
    "invertible": "Since it is square and has independent columns, {so}.",
    "full rank": "Since both its columns and its rows are independent, {so}.",
    "square": "Since {premise}, it is square.",
    "positive": "Since {premise}, we may divide by it.",
    "spanned": "Since {premise}, we have {so}.",
    "kernel": "That holds for every such {2}, so {so}.",
    "filled": "That holds for every such {2}, so {so}.",
    "columns": "Since {premise}, there is some {2} with {so}.",
    "rows": "Since {premise}, the rows of {0} span those of {1}, so there is some {2} with {so}.",
    "solutions": "Since {premise}, there is some {2} with {so}.",
}
SPACES = {"within": ("col", "col"), "kernel": ("null", "null"), "filled": ("null", "col")}


def posed(asked: Asked) -> Passage:
    yield from [_sentence("Suppose that ", *_listed(asked.givens), ".")] if asked.givens else []
    for k, claim in enumerate(asked.claims, 1):
        yield _sentence(
            "The claim is that " if len(asked.claims) == 1 else f"Step {k} of the claim is that ", claim, "."
        )
    sizes, inverses = assumptions(asked)
    words = _sentence("All numbers are real. Here ", *_listed(sizes), ".").parts if sizes else ()
    if words or inverses:
        yield _sentence(*words, *([" It is assumed that ", *_listed(inverses), "."] if inverses else []))
    needed = set(divisors((asked.givens, asked.claims[0].left, asked.claims[-1].right)))
    if extra := [M for M in dict.fromkeys(divisors(asked)) if M not in needed and _has_letters(M)]:
        invertible = _listed([Statement("invertible", M) for M in extra])
        yield _sentence(
            "Beware: only the middle steps assume that ",
            *invertible,
            ". Where that fails, they show nothing about the first and last terms.",
        )


def assumptions(asked: Asked) -> tuple[list[Text], list[Statement]]:
    """The size of each letter, and what must be invertible."""
    letters = dict.fromkeys(node for node in walk(asked) if isinstance(node, t.Variable))
    inverted = (
        Statement("!=", M, t.ZERO) if shape(M) == SCALAR else Statement("invertible", M) for M in divisors(asked)
    )
    return [_sentence(v, *_size(v)) for v in letters], [s for s in dict.fromkeys(inverted) if _has_letters(s)]


def proof(theorem: Theorem, *, is_posed: bool) -> Passage:
    """On a page that has not posed the statement, a theorem states its own hypotheses."""
    givens = _listed(theorem.asked.givens)
    if theorem.is_terse:
        yield _sentence("Whenever ", *givens, ", cancelling the inverse gives")
        yield from (Display((chain,)) for chain in stated_chains(theorem))
        return
    if not is_posed:
        yield _sentence("Whenever ", *givens, ", it follows that ", *_listed(theorem.claims), ". Here is why.")
    for claim in theorem.claims:
        if any(isinstance(node, Space) and node.kind == "perp" for node in walk(claim)):
            yield _sentence(
                "This uses the fundamental theorem: a row space and its null space are orthogonal complements."
            )
        parts = [
            _in_words(part) for part in dict.fromkeys(meaning(claim)) if part.relation != "square" or claim == part
        ]
        if claim.relation not in ("=", "<=", ">=", "<", ">", "in") and parts != [claim] or len(parts) > 1:
            yield _sentence("We must show that ", *_listed(parts), ".")
    yield from _steps(theorem.steps) if theorem.steps else [_sentence("That is immediate.")]


def _steps(steps: Sequence[Chain | Deduction]) -> Passage:
    for step in steps:
        if isinstance(step, Chain):
            yield step
            continue
        premises, conclusion, _, supposition = RULES[step.rule](*step.terms)
        if supposition:
            yield _sentence("Take any ", step.terms[-1], " with ", supposition, ".")
            yield from _steps(step.steps)
        premise = _in_words(premises[0])
        rule = step.rule
        if rule == "vanishes" and isinstance(premise.left, t.NormSquared):
            rule = "weighted length" if premise.left.weight else "length"
        slots: dict[str, Any] = {"premise": premise, "last": premises[-1], "so": _in_words(conclusion)}
        slots |= {str(k): term for k, term in enumerate(step.terms)}
        pieces = WORDING[rule].replace("}", "{").split("{")
        yield _sentence(*(slots[piece] if k % 2 else piece for k, piece in enumerate(pieces)))


def _in_words(plain: Statement) -> Statement:
    """A relation between the spaces of two matrices, as it is written."""
    if plain.relation not in SPACES:
        return plain
    inner, outer = map(Space, SPACES[plain.relation], plain.sides)
    is_vector = plain.relation == "within" and shape(plain.sides[0])[1] == ONE
    return Statement("in", plain.left if is_vector else inner, outer)


def _size(v: t.Variable) -> tuple[str | t.Term, ...]:
    if v.columns != ONE:
        return " is ", t.Letter(v.rows), " × ", t.Letter(v.columns)
    return (" is a number",) if v.rows == ONE else (" has ", t.Letter(v.rows), " entries")


def _has_letters(node: object) -> bool:
    return any(isinstance(part, t.Variable) for part in walk(node))


def _listed(items: Sequence[Statement | Text]) -> list[Any]:
    """As "a, b and c"."""
    parts: list[Any] = []
    for k, item in enumerate(items):
        parts += [" and " if k == len(items) - 1 else ", "] if k else []
        parts += item.parts if isinstance(item, Text) else [item]
    return parts


def _sentence(*parts: Any) -> Text:
    words = (piece for part in parts for piece in _split(part))
    return Text(tuple(piece for piece in words if piece != ""))


def _split(part: Any) -> tuple[Any, ...]:
    """A property is a term with words after it, so that a line can break there."""
    if isinstance(part, Statement) and part.relation in PROPERTIES:
        return part.left, f" {PROPERTIES[part.relation]}"
    return (part,)


def stated_chains(theorem: Theorem) -> Iterator[Equal]:
    """Those of its chains that run from one side of a claim to the other."""
    for chain in theorem.steps:
        if isinstance(chain, Chain) and equation(chain.first, chain.links[-1].term) in theorem.claims:
            yield Equal((chain.first, *(link.term for link in chain.links)))
