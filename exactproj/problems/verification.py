"""`verify`: a saved certificate, read and checked again from the file alone."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

import sympy as sp
from flint import arb, ctx, fmpq

from exactproj.algebra.spectrum import characteristic
from exactproj.errors import InputError, VerificationError
from exactproj.exact import build, polynomials
from exactproj.exact.balls import ball
from exactproj.exact.conditions import assume
from exactproj.exact.convert import as_typed, to_number
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.enclosed import GUARD, PRECISIONS, decimal_expr
from exactproj.exact.field import Field
from exactproj.exact.matrix import Entry, Mat, RankWitness
from exactproj.exact.operations import substituted
from exactproj.exact.tidy import to_expr
from exactproj.isolation import isolated
from exactproj.limits import ENTRIES, require
from exactproj.problems import files
from exactproj.proof import claims, document, terms
from exactproj.proof.answers import answer, combination
from exactproj.proof.facts import Facts
from exactproj.proof.gate import check
from exactproj.reading import grammar
from exactproj.reading.literals import plain_number
from exactproj.render.certificate import ASSUMPTIONS, FORMAT, VERSION, checksum

NODES = {
    name: node
    for module in (terms, claims, document)
    for name, node in vars(module).items()
    if isinstance(node, type) and is_dataclass(node) and node.__module__ == module.__name__
} | {"RankWitness": RankWitness}
MALFORMED = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError, AssertionError)


@isolated
def verify(path: files.PathLike) -> int:
    """The number of claims in a certificate, if they all hold. Raises VerificationError if not."""
    text = files.read_text(path)
    try:
        whole = json.loads(text)
        if not isinstance(whole, dict) or whole.get("format") != FORMAT:
            raise VerificationError("this is not an exactproj certificate")
        if whole["version"] != VERSION:
            raise VerificationError(f"its format version is {whole['version']!r}, and this release reads {VERSION}")
        with ctx.workprec(PRECISIONS[-1] + GUARD):
            count = sum(map(_verify_problem, whole.get("problems") or [whole]))
        if whole["checksum"] != checksum(whole):
            raise VerificationError("the claims hold, but the file has been changed since it was written")
    except MALFORMED as error:
        raise VerificationError(f"the certificate is damaged: {type(error).__name__}: {error}") from None
    return count


def _verify_problem(problem: dict[str, Any]) -> int:
    main = _Decoder(problem)
    count = main.verify()
    for case in map(_Decoder, problem["cases"]):
        count += case.verify()
        point = dict([case.facts.formulas["at"]])
        for key in {"A", "b", "W", "C", "d", "E"} & main.facts.values.keys() - ({"A"} if "E" in main.facts else set()):
            M = main.facts.values[key]
            moved = [to_number(case.field, substituted(to_expr(x), point)) for x in M.entries()]
            if not case.facts.values[key].equals(build.matrix(*M.shape, moved)):
                raise VerificationError(f"an exceptional case has another {key} than the problem")
    return count


class _Decoder:
    def __init__(self, problem: dict[str, Any]) -> None:
        self.problem, self.field = problem, Field()
        symbols = {
            name: sp.Symbol(name, **{fact: True for fact in facts if fact in ASSUMPTIONS})
            for name, facts in problem["symbols"].items()
        }
        self.names, self.numbers = grammar.Names(symbols), dict[str, Entry]()
        self.conditions = [grammar.condition(text, self.names) for text in problem["answer"]["conditions"]]
        for condition in self.conditions:  # before any root is read, since signs split roots
            assume(self.field, condition)
        for text in problem["circular"]:  # their order decides which is written in terms of the other
            self.number(text)
        if problem["kind"] == "svd":
            self.relate_singular_values(problem["values"])
        self.facts = Facts(
            problem["kind"],
            self.field,
            {key: self.matrix(value) for key, value in problem["values"].items()},
            {key: self.node(value) for key, value in problem["ranks"].items()},
            {key: tuple(map(self.expression, value)) for key, value in problem["formulas"].items()},
        )

    def relate_singular_values(self, values: dict[str, Any]) -> None:
        """For speed alone: a zero test ties each σ to the radicals in A before U and V are read."""
        A = self.matrix(values["A"])
        if self.field.relations:
            polynomial = characteristic(A.H @ A if A.m >= A.n else A @ A.H)
            for sigma in self.matrix(values["singular_values"]).entries():
                bool(polynomials.value_at(polynomial, sigma * sigma))

    def verify(self) -> int:
        stated = dict(self.problem["answer"])
        del stated["conditions"]
        checked = check(document.Document("", self.facts, list(self.node(self.problem["steps"])), self.conditions))
        found = answer(self.facts)
        if "basis" in self.facts.formulas:
            self.compare_function(stated.pop("function"), stated["coefficients"])
        exact = "near_inverse" not in self.facts
        if stated.pop("is_exact", exact) != exact or stated.keys() != found.keys():
            raise VerificationError("the answer does not list the values that were checked")
        for name, value in found.items():
            if not self.agrees(stated[name], value):
                raise VerificationError(f"the answer's {name} is not the value that was checked")
        return checked.claims

    def compare_function(self, text: str, coefficients: list[str]) -> None:
        expected = combination(list(map(self.expression, coefficients)), self.facts.formulas["basis"])
        if "near_inverse" in self.facts:  # a printed sum of decimals is rounded once more
            sample = {symbol: arb(fmpq(13, 7)) for symbol in expected.free_symbols}
            left, right = ball(self.expression(text), sample), ball(expected, sample)
            same = not abs(left - right) > 1e-30 * (abs(left) + 1)
        else:
            gap = self.expression(text) - expected
            same = gap == 0 or sp.expand(gap) == 0 or not to_number(self.field, gap)
        if not same:
            raise VerificationError("the answer's function is not its coefficients times the basis")

    def agrees(self, stated: Any, value: Any) -> bool:
        if isinstance(value, list):
            return isinstance(stated, list) and len(stated) == len(value) and all(map(self.agrees, stated, value))
        if isinstance(value, sp.Basic):
            return bool(stated == str(value))
        if isinstance(value, arb):
            return bool(plain_number(stated) == plain_number(str(decimal_expr(value))))
        return not self.number(stated) - value

    def expression(self, text: str) -> sp.Expr:
        return grammar.expression(text, self.names)

    def number(self, text: str) -> Entry:
        if text not in self.numbers:
            plain = plain_number(text)
            self.numbers[text] = as_typed(self.field, self.expression(text)) if plain is None else plain
        return self.numbers[text]

    def matrix(self, data: Any) -> Mat:
        match data:
            case {"diagonal": list(entries)}:
                return DiagonalMat(build.vector(list(map(self.number, entries))))
            case {"empty": [int(m), int(n)]} if m * n == 0 <= min(m, n):
                require(m + n, ENTRIES, "a matrix")
                return build.zeros(m, n)
            case {"balls": list(rows)}:
                rows = [[arb(self.number(middle), self.number(radius)) for middle, radius in row] for row in rows]
            case list(rows) if all(isinstance(row, list) for row in rows):
                rows = [list(map(self.number, row)) for row in rows]
            case _:
                raise InputError("expected a matrix")
        if len(set(map(len, rows))) != 1:
            raise InputError("the rows of a matrix differ in length")
        return build.matrix(len(rows), len(rows[0]), [x for row in rows for x in row])

    def node(self, data: Any, annotation: str = "") -> Any:
        """The annotations of the node classes say where a matrix or an expression stands."""
        if data is None or annotation == "sp.Basic":  # a Formula is shown and asserts nothing
            return None
        if annotation.startswith("Mat") and not annotation.startswith("Math"):
            return self.matrix(data)
        if isinstance(data, list):
            return tuple(self.node(item, annotation) for item in data)
        if "sp.Expr" in annotation:
            return self.expression(data)
        if isinstance(data, dict):
            kind = NODES[data["is"]]
            return kind(*(self.node(data[part.name], str(part.type)) for part in fields(kind)))
        return data
