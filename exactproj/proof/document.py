"""A derivation as plain data: sentences, displays and tables around claims."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass
from typing import Any

import sympy as sp

from exactproj.proof.claims import Claim
from exactproj.proof.facts import Facts
from exactproj.proof.terms import Term


@dataclass(frozen=True)
class Posed:
    """An equation in unknowns, which is set as a task and not asserted."""

    left: Term
    right: Term


@dataclass(frozen=True)
class Model:
    """Unknown coefficients times functions, set equal to a response; or its equation at one point."""

    coefficients: tuple[Term, ...]
    functions: tuple[Term, ...]
    response: Term
    at_point: bool = False


Math = Term | Claim | Posed | Model


@dataclass(frozen=True)
class Text:
    """A paragraph. Its strings are words, never markup."""

    parts: tuple[str | Math, ...]


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Display:
    items: tuple[Math, ...]
    boxed: bool = False  # an answer: it is written out in full however long it is


@dataclass(frozen=True)
class Table:
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True)
class Folded:
    """Routine work that a web page may hide."""

    summary: str
    blocks: tuple[Display, ...]


@dataclass(frozen=True)
class Unprinted:
    """Claims behind the words of a sentence, such as "these columns are orthogonal"."""

    claims: tuple[Claim, ...]


Block = Text | Heading | Display | Table | Folded | Unprinted


@dataclass
class Document:
    title: str
    facts: Facts
    blocks: list[Block]
    conditions: list[sp.Rel] = field(default_factory=list)


def walk(node: Any) -> Iterator[Any]:
    """Every node of a tree of blocks, claims and terms, down to its matrices and expressions."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, tuple | list):
            stack.extend(reversed(node))
        elif is_dataclass(node):
            stack.extend(reversed(vars(node).values()))
