"""Formulas: SymPy expressions as exact numbers, the conditions on their parameters, and their integrals.

Rationals need none of this. So code that they pass through writes `symbolic.conditions.…`, which imports that
module, and SymPy with it, only when the line runs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["closed_forms", "conditions", "convert", "intervals", "operations", "sampling"]

if TYPE_CHECKING:
    from exactproj.symbolic import closed_forms, conditions, convert, intervals, operations, sampling
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
