"""`check`: a claimed answer, judged by the criteria that any right answer meets."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from flint import fmpq

from exactproj import topics
from exactproj.errors import InputError, located, quoted
from exactproj.exact import build
from exactproj.exact.enclosed import BallMat
from exactproj.exact.matrix import Mat
from exactproj.isolation import isolated
from exactproj.problems import options, spaces
from exactproj.problems.given import Given
from exactproj.problems.result import Result
from exactproj.problems.solving import project, solve
from exactproj.proof.problem import Problem
from exactproj.reading.containers import require_same_index
from exactproj.reading.entries import Floats, NumberLike, Symbols
from exactproj.reading.equations import are_equations
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.teaching import claimed as reading
from exactproj.teaching import slips, tolerances
from exactproj.teaching.claimed import Claimed, OutsideTheSpan
from exactproj.teaching.following import Work
from exactproj.teaching.trial import Answers, Trial

Standing = Literal["right", "follows", "wrong"]
OF_A_SUBSPACE = ("projection", "P", "Q", "R", "basis", "orthogonal_basis", "orthonormal_basis")
NOT_UNIQUE = ("Q", "R", "U", "V", "orthogonal_basis", "orthonormal_basis")  # rounded, they are judged by their criteria
FUNCTIONS = ("function", "coefficients")
FOLLOWS = "this follows correctly from an earlier slip"


@dataclass(frozen=True)
class Verdict:
    correct: bool
    failed: tuple[str, ...]  # each property that fails, with the numbers that show it
    hint: str  # the slip that explains it, or ""
    standing: dict[str, Standing] = field(default_factory=dict, hash=False)  # of each claimed value
    hints: dict[str, str] = field(default_factory=dict, hash=False)  # for each that has one

    def __bool__(self) -> bool:
        return self.correct

    def __str__(self) -> str:
        if self.correct:
            return "Correct."
        return "\n".join(
            ["Not correct.", *([f"Hint: {self.hint}."] if self.hint else []), *(f"  {line}" for line in self.failed)]
        )


@isolated
def check(
    A: MatrixLike,
    b: MatrixLike = None,
    *,
    weights: MatrixLike = None,
    ridge: NumberLike = None,
    subject_to: tuple[MatrixLike, MatrixLike] | None = None,
    tolerance: NumberLike = None,
    reveal: bool = True,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **claimed: MatrixLike,
) -> Verdict:
    """Whether the claimed values, named as the attributes of results are, are a valid answer.

    In place of A and b it takes any result, such as a fit. With a `tolerance`, decimals pass if their relative
    error is within it. `reveal=False` holds back every number that would give the answer away.

    >>> check("1 1; 1 2; 1 3", "2 2 4", x_hat="1 2/3").hint
    'the coefficients are in reverse order'
    """
    about_files: dict[str, Any] = {name: claimed.pop(name) for name in FileKeywords.__annotations__ if name in claimed}
    names = A.topic.named if isinstance(A, Result) else topics.judged()
    if unknown := [name for name in claimed if name not in names]:
        advice = "; for a function, check the result of fit or approximate" if unknown[0] in FUNCTIONS else ""
        raise InputError(f"cannot check {quoted(unknown[0])}: the names are {', '.join(names)}{advice}")
    if not claimed:
        raise InputError(f"there is nothing to check: give one of {', '.join(names)}")
    if not isinstance(A, Result):
        require_same_index([("A", A), ("b", b), ("weights", weights)])
        answers = _posed(Given(Reader(floats, symbols, **about_files)), A, b, weights, ridge, subject_to, claimed)
    elif any(option is not None for option in (b, weights, ridge, subject_to)):
        raise InputError("a result holds its whole problem, so it takes no b, weights, ridge or constraints")
    else:
        answers = answers_of(A)
    return judge(answers, claimed, read_tolerance(tolerance), reveal)


def answers_of(result: Result) -> Answers:
    """Of a copy, since the roots and letters in a claim join the numbers of its problem."""
    result = copy.deepcopy(result)
    return Answers(result.given, result.facts.problem, result)


def read_tolerance(value: NumberLike) -> fmpq | None:
    with located("tolerance"):
        if value is not None and not (isinstance(value := Reader().scalar(value), fmpq) and 0 <= value < 1):
            raise InputError("expected a relative error such as 0.01")
    return value


def judge(
    answers: Answers,
    written: Mapping[str, MatrixLike],
    tolerance: fmpq | None,
    reveal: bool,
    *,
    to_last_digit: bool = False,
) -> Verdict:
    """With `to_last_digit`, a decimal within the tolerance must also be rounded correctly."""
    reader, claims, failed = answers.given.reader, dict[str, Claimed](), list[str]()
    reader.bounded = False  # a claim is only multiplied, and Q has a square root for each column
    for name, value in written.items():
        try:
            claims[name] = reading.read(reader, answers.problem, answers.names[name][1], value)
        except OutsideTheSpan:
            failed.append(f"{name}: it is not a combination of the functions of the problem")
    values = _with_sigma(
        {name: claim.value for name, claim in claims.items()}, answers.problem.A.n if answers.problem.A else 0
    )
    standing: dict[str, Standing] = dict.fromkeys(written, "wrong")
    is_rounded = tolerance is not None and any(claims[name].has_decimals for name in claims if name in NOT_UNIQUE)
    slack, hints = float(tolerance) if tolerance and is_rounded else 0, dict[str, str]()
    trials = {name: Trial(answers, name, values, slack if name in (*NOT_UNIQUE, "S") else 0) for name in values}
    work = Work(answers, {name: M for name, M in values.items() if trials[name].has_its_size})
    for name, trial in trials.items():
        claim = claims[name]._replace(value=values[name]) if name in claims else Claimed(values[name], [], False)
        if not (found := _failures(trial, name, claim, tolerance, reveal, to_last_digit)):
            standing |= {name: "right"} if name in written else {}
            continue
        failed += [f"{name}: {line}" for line in found]
        expected = work.expected(name) if trial.has_its_size and not answers.in_balls else None
        if expected and (expected.equals(claim.value) or tolerances.is_near(claim, expected, tolerance)):
            standing[name], hints[name] = "follows", FOLLOWS
        elif hint := slips.hint(answers, name, claim, reveal=reveal):
            hints[name] = hint
    is_one = len(set(hints.values())) == 1 and FOLLOWS not in hints.values()
    hint = next(iter(hints.values())) if is_one else "; ".join(f"{name}: {hint}" for name, hint in hints.items())
    return Verdict(not failed, tuple(failed), hint, standing, hints)


def _failures(
    trial: Trial, name: str, claim: Claimed, tolerance: fmpq | None, reveal: bool, to_last_digit: bool
) -> list[str]:
    answers = trial.answers

    def is_near(claim: Claimed) -> bool:
        right = answers[name]
        return tolerances.is_near(claim, right, tolerance) and (
            not to_last_digit or tolerances.is_rounding(claim.value, right)
        )

    if answers.in_balls and trial.has_its_size and isinstance(answers[name], BallMat):
        if tolerance is None:
            raise InputError("this fit is not exact, so give the tolerance that its decimals must meet")
        return [] if is_near(claim._replace(has_decimals=True)) else ["the value is not within the tolerance"]
    found = list(trial.failures(reveal=reveal))
    is_rounded = found and tolerance is not None and claim.has_decimals and trial.has_its_size
    return [] if is_rounded and name not in NOT_UNIQUE and is_near(claim) else found


def _posed(
    given: Given,
    A: MatrixLike,
    b: MatrixLike,
    weights: MatrixLike,
    ridge: NumberLike,
    subject_to: Any,
    claimed: Mapping[str, Any],
) -> Answers:
    reader, is_about_b = given.reader, any(topics.judged()[name][1].is_about_b for name in claimed)
    spelling: dict[str, Any] = {"floats": reader.floats, "symbols": list(reader.names.symbols.values())}
    if b is None and is_about_b:
        if not are_equations(A):
            raise InputError("b: this claim is about a right-hand side, so b is needed")
        return _of_names(solve(A, weights=weights, ridge=ridge, subject_to=subject_to, **spelling), claimed)
    v = None if b is None else reader.sides(b, "b")
    if are_equations(A) or (v is None and "P" in claimed):
        space = spaces.read_subspace(given, "solve", A, "A", v.m if v else None, may_miss_zero=bool(v))
        if space.origin and (ridge is not None or subject_to is not None):
            raise InputError("a set that misses the origin takes no ridge and no constraints")
        if space.origin:
            return _of_names(project(b, A, weights=weights, **spelling), claimed)
        M = spaces.subspace_of(space).A
    else:
        M = spaces.read_matrix(given, A, spanning=not claimed.keys().isdisjoint(OF_A_SUBSPACE))
    M = spaces.matched(given, M, v, A) if v else M
    problem = options.weighted(given, Problem("solve", reader.field, M, v or build.zeros(M.m, 1)), weights)
    problem = options.constrained(given, replace(problem, ridge=options.read_ridge(given, ridge)), subject_to)
    # Right sides of zero do for a claim that does not depend on them.
    return Answers(given, replace(problem, d=problem.d - problem.d) if problem.d and not is_about_b else problem)


def _of_names(result: Result, claimed: Mapping[str, Any]) -> Answers:
    if unknown := [name for name in claimed if name not in result.topic.named]:
        raise InputError(
            f"cannot check {unknown[0]} for these equations: the names are {', '.join(result.topic.named)}"
        )
    return answers_of(result)


def _with_sigma(values: dict[str, Mat], columns: int) -> dict[str, Mat]:
    """Σ may be given by its diagonal alone, under either name. A has so many columns."""
    if "singular_values" in values and "S" not in values and {"U", "V"} <= values.keys():
        diagonal = values["singular_values"]
    elif "S" in values and values["S"].n == 1 and (values["V"].n if "V" in values else columns) > 1:
        diagonal = values["S"]
    else:
        return values
    m, n = (values[name].n if name in values else diagonal.m for name in "UV")
    fits = diagonal.m <= min(m, n)
    return values | {"S": build.diagonal(diagonal.entries() + [0] * min(m, n), m, n) if fits else diagonal}
