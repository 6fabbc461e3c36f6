"""The base of terms, claims, blocks and findings."""

from collections.abc import Callable
from dataclasses import FrozenInstanceError, dataclass
from operator import is_
from typing import Any, dataclass_transform


@dataclass_transform(frozen_default=True)
class Record:
    """Each subclass is a dataclass that cannot be changed, and compares by its fields.

    `dataclass(frozen=True)` would compile six methods for each of some seventy classes, which takes a fifth of a
    short command. Here they share all but `__init__`.
    """

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out from the signature
        dataclass(cls, eq=False, repr=False)

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        self.__dict__[name] = value

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and self.__dict__ == other.__dict__

    def __hash__(self) -> int:
        return hash((type(self), *self.__dict__.values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.__dict__.values()))})"


def rewritten(node: Any, change: Callable[[Any], Any]) -> Any:
    """The tree once `change` has had each record, after those inside it. What it leaves alone is not copied."""
    if not isinstance(node, tuple | Record):
        return node
    old = node if isinstance(node, tuple) else vars(node).values()
    new = tuple([rewritten(part, change) for part in old])
    if isinstance(node, tuple):
        return node if all(map(is_, old, new)) else new
    return change(node if all(map(is_, old, new)) else type(node)(*new))
