"""That a problem is given what its topic declares, in the right sizes. A claim takes a 1×1 matrix for a scalar,
so it would not notice a wrong size by itself."""

from collections.abc import Iterator, Mapping
from functools import cache

from exactproj.errors import VerificationError
from exactproj.exact.matrix import Mat
from exactproj.proof.definitions import kinds_of_finding
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.facts import Facts
from exactproj.proof.problem import SIZES, Problem
from exactproj.topics.records import Definition


def given(facts: Facts) -> set[str]:
    """The keys of the values that state the problem."""
    definition = facts.problem.definition
    return {*definition.given, *definition.optional} & facts.values.keys()


def require_well_formed(facts: Facts) -> None:
    problem, definition = facts.problem, facts.problem.definition
    if problem.kind == "prove" and problem == Problem("prove", problem.numbers) and not facts.findings:
        return  # its letters are the user's own
    if missing := {*definition.given, *filter(None, [definition.answer])} - facts.values.keys():
        raise VerificationError(f"the problem has no {min(missing)}")
    formulas = problem.formulas.keys() - {"at", *definition.formulas}
    inputs = {key for key in SIZES if key in facts.values} - given(facts) - {"W_basis"}
    findings = {type(found).__name__ for found in facts.findings if type(found) not in kinds_of_finding(definition)}
    if foreign := formulas | inputs | findings:
        raise VerificationError(f"a problem of this kind has no {min(foreign)}")
    if problem.basis and (missing := set(definition.formulas) - problem.formulas.keys()):
        raise VerificationError(f"the problem has no {min(missing)}")
    if problem.basis and problem.kind != "fit" and not (problem.interval and facts.has(InnerProducts)):
        raise VerificationError("the functions have no inner products")
    if problem.interval and problem.W:
        raise VerificationError("functions have a weight function, and no W")
    letters = (*problem.coordinates, *problem.unknowns, *problem.variables, *problem.formulas.get("variable", ()))
    if not all(letter.is_Symbol for letter in letters):
        raise VerificationError("a variable is not a letter")
    for key, _ in misfits(problem, facts.values):
        raise VerificationError(f"{key} has the wrong size")


def misfits(problem: Problem, values: Mapping[str, Mat]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each value whose size does not go with those before it, and the size that it should have."""
    shapes = _shapes(problem.definition)
    counted = (("n", problem.basis or problem.unknowns), ("m", problem.coordinates))
    sizes = {"1": 1} | {letter: len(listed) for letter, listed in counted if listed}
    sizes |= {} if problem.definition.takes_several_sides else {"t": 1}
    for key in filter(values.__contains__, shapes):
        (rows, columns), (m, n), trial = shapes[key], values[key].shape, dict(sizes)
        if "r" in (rows, columns) and "m" in trial:  # a rank cannot pass the number of rows
            trial.setdefault("r", min(m if rows == "r" else n, trial["m"]))
        expected = (
            m if rows == "." else trial.setdefault(rows, m),
            n if columns == "." else trial.setdefault(columns, n),
        )
        if expected == (m, n):
            sizes = trial
        else:
            yield key, expected


@cache
def _shapes(definition: Definition) -> dict[str, tuple[str, str]]:
    declared = SIZES | {key: shape for kind in kinds_of_finding(definition) for key, shape in kind.sizes.items()}
    return {key: (shape[0], shape[1]) for key, shape in declared.items()}
