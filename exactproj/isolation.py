"""Keeps each public call apart from other threads and from the caller's numeric settings.

FLINT and mpmath each have one precision for the whole process, and SymPy changes mpmath's as it
works. So calls take turns, each starts from the same settings, and each puts the caller's back.
"""

import decimal
import os
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import wraps

from flint import ctx

BITS = 128  # of ball arithmetic, wherever the code asks for no precision of its own

_turn = threading.RLock()


def isolated[**Arguments, Returned](function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        __tracebackhide__ = True
        with _turn, ctx.workprec(BITS), _mpmath_reset(), _numpy_reset(), decimal.localcontext(_DECIMALS):
            return function(*arguments, **keywords)

    return call


def isolated_members[Class: type](cls: Class) -> Class:
    """Isolates every public method and property that the class defines, and its `repr`."""
    for name, member in list(vars(cls).items()):
        if name.startswith("_") and "repr_" not in name:
            continue
        if isinstance(member, property) and member.fget:
            setattr(cls, name, property(isolated(member.fget)))
        elif callable(member):
            setattr(cls, name, isolated(member))
    return cls


def _mpmath_reset() -> AbstractContextManager[object]:
    """If mpmath is not loaded, nobody has changed its precision."""
    workprec = getattr(sys.modules.get("mpmath"), "workprec", None)
    return workprec(53) if workprec else nullcontext()


def _numpy_reset() -> AbstractContextManager[object]:
    """A suite of numerical tests may have told NumPy to raise at every underflow."""
    errstate = getattr(sys.modules.get("numpy"), "errstate", None)
    return errstate(all="warn", under="ignore") if errstate else nullcontext()


def _free_the_turn() -> None:
    """A forked process has none of its parent's other threads, so none of them can give the turn back."""
    global _turn
    _turn = threading.RLock()


_DECIMALS = decimal.Context(prec=28, rounding=decimal.ROUND_HALF_EVEN, traps=[decimal.InvalidOperation])
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_free_the_turn)
