"""A derivation as plain data: sentences, displays and tables around claims."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from types import UnionType
from typing import Any

import sympy as sp

from exactproj.proof.claims import Claim
from exactproj.proof.facts import Facts
from exactproj.proof.terms import Term


@dataclass(frozen=True)
class Posed:
    """An equation in unknowns, which is set as a task and not asserted. It holds no written number."""

    left: Term
    right: Term


@dataclass(frozen=True)
class Unproved:
    """A value that no claim covers. A page and `verify` both say so, in the words of `what`."""

    what: str
    term: Term


Math = Term | Claim | Posed | Unproved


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


@dataclass(frozen=True)
class Conditions:
    """The place where the conditions of the document are printed."""


@dataclass(frozen=True)
class Refused:
    """No answer is given at this value of a parameter."""

    symbol: sp.Expr
    value: sp.Expr
    reason: str


Block = Text | Heading | Display | Table | Folded | Unprinted | Conditions | Refused


@dataclass(frozen=True)
class Document:
    """The answer holds under the conditions of its facts. The steps may need `working` as well."""

    facts: Facts
    blocks: tuple[Block, ...]
    working: tuple[sp.Rel, ...] = ()


def walk(node: Any, stop: type | UnionType | tuple[()] = ()) -> Iterator[Any]:
    """Every node of a tree of blocks, claims and terms, down to its matrices and expressions,
    but for what is inside a node of the type `stop`."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, tuple | list):
            stack.extend(reversed(node))
        elif hasattr(node, "__dataclass_fields__") and not isinstance(node, stop):
            stack.extend(reversed(vars(node).values()))
