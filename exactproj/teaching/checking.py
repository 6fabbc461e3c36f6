"""`check`: a claimed answer, judged by its defining properties."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from exactproj import topics
from exactproj.errors import InputError, located, quoted
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.isolation import isolated
from exactproj.problems import options
from exactproj.problems.given import Given
from exactproj.proof.problem import Problem
from exactproj.reading.containers import require_same_index
from exactproj.reading.entries import Floats, NumberLike, Symbols
from exactproj.reading.equations import are_equations
from exactproj.reading.options import FileKeywords
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.teaching import slips
from exactproj.teaching.trial import Answers, Trial
from exactproj.topics.records import Form, Output

OF_A_SUBSPACE = ("projection", "P", "Q", "R", "orthogonal_basis")


@dataclass(frozen=True)
class Verdict:
    correct: bool
    failed: tuple[str, ...]  # each property that fails, with the numbers that show it
    hint: str  # the slip that explains it, or ""

    def __bool__(self) -> bool:
        return self.correct

    def __str__(self) -> str:
        if self.correct:
            return "Correct."
        return "\n".join(
            ["Not correct.", *(f"  {line}" for line in self.failed), *[f"Hint: {self.hint}."] * bool(self.hint)]
        )


@isolated
def check(
    A: MatrixLike,
    b: MatrixLike = None,
    *,
    weights: MatrixLike = None,
    ridge: NumberLike = None,
    subject_to: tuple[MatrixLike, MatrixLike] | None = None,
    floats: Floats = "decimal",
    symbols: Symbols = None,
    **claimed: MatrixLike,
) -> Verdict:
    """Whether the claimed values, named as the attributes of results are, are a valid answer.

    >>> check("1 1; 1 2; 1 3", "2 2 4", x_hat="1 2/3").hint
    'the coefficients are in reverse order'
    """
    reading = {name: claimed.pop(name) for name in FileKeywords.__annotations__ if name in claimed}
    require_same_index([("A", A), ("b", b), ("weights", weights)])
    names = topics.judged()
    if unknown := [name for name in claimed if name not in names]:
        raise InputError(f"cannot check {quoted(unknown[0])}: the names are {', '.join(names)}")
    if not claimed:
        raise InputError(f"there is nothing to check: give one of {', '.join(names)}")
    given = Given(reader := Reader(floats, symbols, **reading))
    if b is None and any(names[name][1].is_about_b for name in claimed):
        raise InputError("b: this claim is about a right-hand side, so b is needed")
    v = None if b is None else reader.vector(b, "b")
    if are_equations(A) or (v is None and "P" in claimed):
        M = options.subspace_of(options.read_subspace(given, "solve", A, "A", v.m if v else None)).A
    else:
        M = options.read_matrix(given, A, spanning=not claimed.keys().isdisjoint(OF_A_SUBSPACE))
    M = options.matched(given, M, v, A) if v else M
    problem = options.weighted(given, Problem("solve", reader.field, M, v or build.zeros(M.m, 1)), weights)
    problem = options.constrained(given, replace(problem, ridge=options.read_ridge(given, ridge)), subject_to)
    reader.bounded = False  # a claim is only multiplied, and Q has a square root for each column
    values = {name: _read(reader, M, names[name][1], value) for name, value in claimed.items()}
    if "singular_values" in values and "S" not in values and {"U", "V"} <= values.keys():
        values["S"] = _as_diagonal(values["singular_values"], values)
    elif "S" in values and values["S"].n == 1 and values.get("V", build.zeros(0, M.n)).n > 1:
        values["S"] = _as_diagonal(values["S"], values)
    answers, failed, hints = Answers(given, problem), [], []
    for name, value in values.items():
        topic = names[name][0]
        trial = Trial(answers, topic, {key: M for key, M in values.items() if names[key][0] is topic})
        if found := list(trial.failures(name)):
            failed += [f"{name}: {line}" for line in found]
            hints.append((name, slips.hint(answers, name, value, _typed(reader, claimed.get(name), value))))
    hints = [(name, hint) for name, hint in hints if hint]
    hint = hints[0][1] if len({text for _, text in hints}) == 1 else "; ".join(f"{n}: {h}" for n, h in hints)
    return Verdict(not failed, tuple(failed), hint)


def _read(reader: Reader, A: Mat, output: Output, value: MatrixLike) -> Mat:
    name = output.name
    if getattr(value, "shape", None) is not None and 0 in value.shape and len(value.shape) == 2:
        return build.zeros(*value.shape)
    if output.form is Form.BASIS:
        return _read_basis(reader, name, value, A.n if name == "null_basis" else A.m)
    if output.form is Form.VECTOR:
        return reader.vector(value, name)
    if output.form is Form.SCALAR:
        with located(name):
            return build.scalar(reader.scalar(value))
    return reader.matrix(value, name, flat="row" if name == "R" or name == "pinv" and A.n == 1 else "column")


def _read_basis(reader: Reader, name: str, value: MatrixLike, dimension: int) -> Mat:
    """A list or a set holds vectors. A matrix holds them as columns, unless only its rows have their length."""
    vectors = value
    if not isinstance(value, list | tuple | set | frozenset):
        with located(name):
            found = reader.cells(value)
        if not found.vectors:
            M = reader.matrix(value, name, flat="column")
            return M.T if M.m != dimension == M.n else M
        vectors = found.rows
    columns = [reader.vector(vector, name) for vector in vectors]
    if len({column.m for column in columns}) > 1:
        raise InputError(f"{name}: the vectors have different lengths")
    return build.from_columns(columns[0].m if columns else dimension, columns)


def _as_diagonal(values: Mat, claimed: dict[str, Mat]) -> Mat:
    m, n = (claimed[name].n if name in claimed else values.m for name in "UV")
    return build.diagonal(values.entries() + [0] * min(m, n), m, n) if values.m <= min(m, n) else values


def _typed(reader: Reader, value: MatrixLike, M: Mat) -> list[Decimal | None]:
    """Each entry that was given as a decimal."""
    entries = (
        [x for row in reader.cells(list(value) if isinstance(value, set | frozenset) else value).rows for x in row]
        if value is not None and M.m * M.n
        else []
    )
    texts = [str(x) if isinstance(x, str | float | Decimal) or getattr(x, "is_Float", False) else "" for x in entries]
    decimals = [Decimal(x) if re.fullmatch(r"\s*[-+]?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?\s*", x) else None for x in texts]
    return decimals if len(decimals) == M.m * M.n else [None] * (M.m * M.n)
