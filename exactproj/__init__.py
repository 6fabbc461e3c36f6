"""Exact projections and least squares, with machine-checked derivations."""

from importlib import import_module
from typing import TYPE_CHECKING

from exactproj.errors import InputError, VerificationError

if TYPE_CHECKING:
    from exactproj.numerics.auditing import audit
    from exactproj.problems.approximation import approximate
    from exactproj.problems.complements import complement
    from exactproj.problems.factoring import pinv, qr, svd
    from exactproj.problems.fitting.degrees import plot_fits
    from exactproj.problems.fitting.nesting import compare
    from exactproj.problems.fitting.posing import fit, linfit, polyfit
    from exactproj.problems.orthogonalising import gram_schmidt
    from exactproj.problems.proving import prove
    from exactproj.problems.solving import project, projector, solve
    from exactproj.problems.verification import verify
    from exactproj.publishing.derivation import Derivation
    from exactproj.render.style import Style
    from exactproj.teaching.checking import check
    from exactproj.teaching.exercising import exercises
    from exactproj.teaching.marking import mark
    from exactproj.teaching.quizzes import quiz
    from exactproj.teaching.sheets import sheet

__version__ = "0.1.0"
__all__ = [
    "Derivation",
    "InputError",
    "Style",
    "VerificationError",
    "approximate",
    "audit",
    "check",
    "compare",
    "complement",
    "exercises",
    "fit",
    "gram_schmidt",
    "linfit",
    "mark",
    "pinv",
    "plot_fits",
    "polyfit",
    "project",
    "projector",
    "prove",
    "qr",
    "quiz",
    "sheet",
    "solve",
    "svd",
    "verify",
]

# Each name is imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "problems.approximation": "approximate",
    "publishing.derivation": "Derivation",
    "problems.complements": "complement",
    "problems.orthogonalising": "gram_schmidt",
    "problems.factoring": "pinv qr svd",
    "problems.fitting.posing": "fit linfit polyfit",
    "problems.fitting.nesting": "compare",
    "problems.fitting.degrees": "plot_fits",
    "problems.proving": "prove",
    "problems.solving": "project projector solve",
    "problems.verification": "verify",
    "render.style": "Style",
    "numerics.auditing": "audit",
    "teaching.checking": "check",
    "teaching.exercising": "exercises",
    "teaching.marking": "mark",
    "teaching.quizzes": "quiz",
    "teaching.sheets": "sheet",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"exactproj.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'exactproj' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
