"""What comes before any problem: how its files and its letters were read."""

from collections.abc import Iterable, Mapping

from exactproj import deferred_sympy as sp
from exactproj.derive.page import Page, joined
from exactproj.proof.document import Math
from exactproj.proof.terms import Formula

CONSTANTS = {"pi": "the circle constant", "E": "Euler's number", "I": "the imaginary unit"}


def reading(page: Page, notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        page.say("{}", note)


def letters(page: Page, met: Mapping[str, sp.Expr]) -> None:
    meanings: dict[str, list[Math]] = {}
    for meaning in sorted(set(met.values()), key=lambda m: (not m.is_Symbol, str(m))):
        meanings.setdefault(_role(meaning), []).append(Formula(meaning))
    clauses, parts = [], []
    for role, names in meanings.items():
        template, listed = joined(names)
        plural = f"are {role.split(' ', 1)[1]}s" if len(names) > 1 else f"is {role}"
        clauses.append(f"{template} {plural}")
        parts += listed
    clauses += ["the j of the input is that unit"] if "j" in met and met["j"] is sp.I else []
    if clauses:
        page.say(f"Here {'; '.join(clauses)}.", *parts)


def _role(meaning: sp.Expr) -> str:
    if not meaning.is_Symbol:
        return CONSTANTS.get(str(meaning), "a constant")
    sign = next((s for s in ("positive", "negative", "nonnegative") if getattr(meaning, f"is_{s}")), "real")
    return f"a {sign} parameter"
