"""A claimed value as a student writes it, read as the kind of value that its name has."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.proof.problem import Problem
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.topics.records import Form, Output

DECIMAL = re.compile(r"\s*[-+]?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)\s*")
DECIMAL_COMMA = re.compile(r"\s*[-+]?[0-9]+,(?![0-9]{3}\b)[0-9]+\s*")  # in one number; 2,449 could be thousands
NO_VECTORS = ("none", "{}", "∅")


class Claimed(NamedTuple):
    value: Mat
    typed: list[Decimal | None]  # each entry that was given as a decimal, with its trailing zeros
    has_decimals: bool


class OutsideTheSpan(Exception):
    """A claimed function is no combination of the basis, so it has no coefficients to judge."""


def read(reader: Reader, problem: Problem, output: Output, value: MatrixLike) -> Claimed:
    value = _without_labels(problem, output, value) if isinstance(value, str) else value
    if output.form is Form.SCALAR and isinstance(value, str) and DECIMAL_COMMA.fullmatch(value):
        value = value.replace(",", ".")
    if output.form is Form.FUNCTION or output.form is Form.BASIS and problem.holds_functions:
        from exactproj.teaching.functions import coefficients

        with located(output.name):
            found = coefficients(reader, problem, value, is_list=output.form is Form.BASIS)
        if found is None:
            raise OutsideTheSpan
        return Claimed(found, [None] * (found.m * found.n), bool(re.search(r"\.[0-9]", str(value))))
    M = _matrix(reader, problem, output, value)
    cells = reader.cells(list(value) if isinstance(value, set | frozenset) else value).rows if M.m * M.n else []
    texts = [
        str(x) if isinstance(x, str | float | Decimal) or getattr(x, "is_Float", False) else ""
        for row in cells
        for x in row
    ]
    typed = [Decimal(text) if DECIMAL.fullmatch(text) else None for text in texts]
    has_decimals = any("." in text or DECIMAL.fullmatch(text) for text in texts)
    return Claimed(M, typed if len(typed) == M.m * M.n else [None] * (M.m * M.n), has_decimals)


def _without_labels(problem: Problem, output: Output, text: str) -> str | list[str]:
    """A box has "x = 2/3, y = 1" for the unknowns of a system, and "u₁ = …, u₂ = …" for a basis."""
    before, *pairs = re.split(r"(?:^|[,;]|\band\b)\s*([^\W\d]\w*)\s*[=≈]", text.strip())
    labels = [unicodedata.normalize("NFKC", label).replace("_", "") for label in pairs[::2]]
    values, unknowns = list(map(str.strip, pairs[1::2])), [s.name.replace("_", "") for s in problem.unknowns]
    if before or not labels:
        return [] if output.form is Form.BASIS and text.strip().lower() in NO_VECTORS else text
    unknowns = unknowns or [f"x{j + 1}" for j in range(problem.A.n if problem.A else 0)]
    if output.name == "x_hat" and set(labels) & set(unknowns) and (len(labels) > 1 or labels != ["x"]):
        if sorted(labels) != sorted(unknowns):
            raise InputError(f"{output.name}: expected one value for each of {', '.join(unknowns)}")
        return [values[labels.index(name)] for name in unknowns]
    return values if output.form is Form.BASIS and len(values) > 1 else text


def _matrix(reader: Reader, problem: Problem, output: Output, value: MatrixLike) -> Mat:
    name, (m, n) = output.name, problem.A.shape if problem.A else (0, len(problem.basis))
    if getattr(value, "shape", None) is not None and 0 in value.shape and len(value.shape) == 2:
        return build.zeros(*value.shape)
    if output.form is Form.BASIS:
        return reader.vectors(value, name, n if name == "null_basis" else m)
    if output.form is Form.VECTOR and not (problem.b and problem.b.n > 1):
        return reader.vector(value, name)
    if output.form is Form.SCALAR:
        with located(name):
            return build.scalar(reader.scalar(value))
    return reader.matrix(
        value, name, flat="row" if name == "R" or n == 1 and name in ("pinv", "x_hat", "Atb") else "column"
    )
