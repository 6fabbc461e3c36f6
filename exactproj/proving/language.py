"""A claim and its givens as people write them, read as statements with their most general sizes."""

import re
from typing import Any

from exactproj import limits
from exactproj.errors import InputError, located
from exactproj.proof.statements import Asked, Statement
from exactproj.proving.parser import Parser
from exactproj.proving.sizes import Sizes
from exactproj.proving.spelling import require_one_reading
from exactproj.reading.tokens import require_backslashes


def read(claim: Any, givens: Any) -> Asked:
    texts = [givens] if isinstance(givens, str) else [] if givens is None else givens
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in (claim, *texts)):
        raise InputError("expected the claim as text, and the givens as a list of texts")
    require_one_reading(claim, " ; ".join(texts))
    sizes = Sizes()
    with located("given"):
        assumed = [statement for text in texts for statement in _statements(text, sizes, is_given=True)]
    with located("claim"):
        if not (claimed := _statements(claim, sizes, is_given=False)):
            raise InputError("it is empty")
    limits.require(len(assumed) + len(claimed), limits.STATEMENTS, "the number of statements")
    return sizes.settled(Asked(tuple(assumed), tuple(claimed)))


def _statements(text: str, sizes: Sizes, *, is_given: bool) -> list[Statement]:
    limits.require(len(text), limits.STATEMENT_LENGTH, "a statement")
    require_backslashes(text)
    parts = re.split(r";|,|\band\b", re.sub(r"\\[,;]", " ", text))
    return [
        s for part in parts if part.strip() for s in Parser(part.strip().removesuffix("."), sizes).statements(is_given)
    ]
