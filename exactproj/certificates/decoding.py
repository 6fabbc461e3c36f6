"""One problem of a certificate, read back as a document. Nothing here is believed until it is checked."""

from collections.abc import Callable
from typing import Any

import sympy as sp
from flint import arb, fmpq

from exactproj.certificates.flat import Flat, gathered
from exactproj.certificates.laws import Law, as_theorem
from exactproj.certificates.schema import ASSUMPTIONS, FAMILIES, NODES
from exactproj.errors import InputError
from exactproj.exact import build, polynomials
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.field import Field, Scalar
from exactproj.exact.matrix import Mat
from exactproj.limits import ENTRIES, require
from exactproj.proof.document import Document
from exactproj.proof.record import rewritten
from exactproj.reading import grammar
from exactproj.reading.literals import plain_number
from exactproj.reading.meanings import Meanings
from exactproj.symbolic.conditions import assume
from exactproj.symbolic.convert import as_typed

PLAIN = {"str": str, "int": int, "bool": bool}


class Decoder:
    def __init__(self, problem: dict[str, Any]) -> None:
        self.problem, self.field = problem, Field()
        symbols = {
            name: sp.Symbol(name, **{fact: True for fact in facts if fact in ASSUMPTIONS})
            for name, facts in problem["symbols"].items()
        }
        self.names, self.numbers = Meanings(symbols), dict[str, Scalar]()

    def document(self, complete: Callable[[Flat], None] | None = None) -> Document:
        """`complete` adds the witnesses that an older format lacked."""
        problem = self.problem
        conditions = tuple(map(self.condition, problem["answer"]["conditions"]))
        for condition in conditions:  # before any root is read, since signs split roots
            assume(self.field, condition)
        for text in problem["circular"]:  # their order decides which is written in terms of the other
            self.number(text)
        if problem["kind"] == "svd":
            self.relate_singular_values(problem["values"])
        flat = Flat(
            {key: self.matrix(value) for key, value in problem["values"].items()},
            {key: self.read("rank_witness", value) for key, value in problem["ranks"].items()},
            {key: self.read("[expr]", value) for key, value in problem["formulas"].items()},
        )
        if complete:
            complete(flat)
        facts = gathered(problem["kind"], self.field, flat, conditions)
        blocks = rewritten(
            self.read("[block]", problem["steps"]),
            lambda node: as_theorem(node, facts) if isinstance(node, Law) else node,
        )
        return Document(facts, blocks, tuple(map(self.condition, problem["steps_need"])))

    def read(self, sort: str, data: Any) -> Any:
        """`data` as the sort of thing that the schema expects in its place."""
        if sort.endswith("?"):
            return None if data is None else self.read(sort[:-1], data)
        if sort.startswith("[") and isinstance(data, list):
            return tuple(self.read(sort[1:-1], item) for item in data)
        if sort in ("matrix", "expr"):
            return self.matrix(data) if sort == "matrix" else self.expression(data)
        if type(data) is PLAIN.get("str" if sort == "words" else sort):
            return data
        if not isinstance(data, dict) or data["tag"] not in FAMILIES.get(sort, [sort]):
            raise InputError(f"expected a {sort}")
        node = NODES[data["tag"]]
        if data.keys() != {"tag", *node.fields}:
            raise InputError(f"a {data['tag']} has the fields {', '.join(node.fields)}")
        return node.cls(*(self.read(inner, data[name]) for name, inner in node.fields.items()))

    def condition(self, text: str) -> sp.Rel:
        relation = grammar.condition(text, self.names)
        if not isinstance(relation, sp.Ne | sp.Gt | sp.Ge | sp.Lt | sp.Le):
            raise InputError("a condition is one inequality")
        return relation

    def expression(self, text: str) -> sp.Expr:
        return grammar.expression(text, self.names)

    def number(self, text: str) -> Scalar:
        if text not in self.numbers:
            plain = plain_number(text)
            self.numbers[text] = as_typed(self.field, self.expression(text)) if plain is None else plain
        return self.numbers[text]

    def rational(self, text: str) -> fmpq:
        if not isinstance(value := self.number(text), fmpq):
            raise InputError("a ball is given by two rationals")
        return value

    def matrix(self, data: Any) -> Mat:
        match data:
            case {"diagonal": list(entries)}:
                return DiagonalMat(build.vector(list(map(self.number, entries))))
            case {"empty": [int(m), int(n)]} if m * n == 0 <= min(m, n):
                require(m + n, ENTRIES, "a matrix")
                return build.zeros(m, n)
            case {"balls": list(rows)}:
                rows = [[arb(self.rational(middle), self.rational(radius)) for middle, radius in row] for row in rows]
            case list(rows) if all(isinstance(row, list) for row in rows):
                rows = [list(map(self.number, row)) for row in rows]
            case _:
                raise InputError("expected a matrix")
        if len(set(map(len, rows))) != 1:
            raise InputError("the rows of a matrix differ in length")
        return build.matrix(len(rows), len(rows[0]), [x for row in rows for x in row])

    def relate_singular_values(self, values: dict[str, Any]) -> None:
        """For speed alone: a zero test ties each σ to the radicals in A before U and V are read."""
        A = self.matrix(values["A"])
        if self.field.relations:
            polynomial = (A.H @ A if A.m >= A.n else A @ A.H).characteristic()[0]
            for sigma in self.matrix(values["singular_values"]).entries():
                bool(polynomials.value_at(polynomial, sigma * sigma))
