"""A derivation as plain data: sentences, displays and tables around claims."""

from __future__ import annotations

from collections.abc import Iterator
from types import UnionType
from typing import TYPE_CHECKING, Any

from exactproj import deferred_sympy as sp
from exactproj.proof.claims import Claim
from exactproj.proof.facts import Facts
from exactproj.proof.record import Record
from exactproj.proof.statements import Asked
from exactproj.proof.terms import Term

if TYPE_CHECKING:
    from sympy import Expr


class Posed(Record):
    """An equation in unknowns, which is set as a task and not asserted. It holds no written number."""

    left: Term
    right: Term


class Unproved(Record):
    """A value that no claim covers. A page and `verify` both say so, in the words of `what`."""

    what: str
    term: Term


Math = Term | Claim | Posed | Unproved | Asked


class Text(Record):
    """A paragraph. Its strings are words, never markup."""

    parts: tuple[str | Math, ...]


class Heading(Record):
    text: Text


class Display(Record):
    items: tuple[Math, ...]
    boxed: bool = False  # an answer: it is written out in full however long it is


class Table(Record):
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


class WholeTable(Table):
    """One that is read across, and so is not broken into groups of columns."""


class Folded(Record):
    """Routine work that a web page may hide."""

    summary: str
    blocks: tuple[Display, ...]


class Unprinted(Record):
    """Claims behind the words of a sentence, such as "these columns are orthogonal"."""

    claims: tuple[Claim, ...]


class Conditions(Record):
    """The place where the conditions of the document are printed."""


class Refused(Record):
    """No answer is given at this value of a parameter."""

    symbol: Expr
    value: Expr
    reason: str


Block = Text | Heading | Display | Table | Folded | Unprinted | Conditions | Refused


class Document(Record):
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
        if type(node) is str:  # the commonest leaf
            continue
        if isinstance(node, (tuple, list)):
            stack += reversed(node)
        elif hasattr(node, "__dataclass_fields__") and not isinstance(node, stop):
            stack += reversed(node.__dict__.values())
