"""SymPy, imported when one of its names is first used. Code that rationals pass through reaches it here.

Importing SymPy takes longer than all the rest of a command on rationals, which has no need of it.
A dataclass reads its annotations, so a module with one that names SymPy keeps `from __future__ import annotations`,
and a field says `Expr`, imported for the type checker alone, since a leading `sp.` would be looked up.
The `lazy import` of Python 3.15 cannot replace this module while the browser runs 3.14.
"""

import sys
from importlib import import_module
from typing import Any


def made(value: object, *classes: str) -> bool:
    """Whether the value is a SymPy object, or one of these classes. If SymPy is not loaded, it cannot be."""
    if "sympy" not in sys.modules:
        return False
    return isinstance(value, tuple(globals().get(name) or __getattr__(name) for name in classes or ["Basic"]))


def __getattr__(name: str) -> Any:
    if name.startswith("__"):  # the import system and doctest ask for these
        raise AttributeError(name)
    globals()[name] = getattr(import_module("sympy"), name)
    return globals()[name]
