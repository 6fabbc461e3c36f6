"""The stored format. The tags and fields of nodes are spelled out here.

Those of problems and findings are stored under their names in the code, so renaming one changes the format.
"""

import hashlib
import json
from typing import Any, NamedTuple

from exactproj.certificates.laws import Law
from exactproj.exact.matrix import RankWitness
from exactproj.proof import claims as c
from exactproj.proof import document as d
from exactproj.proof import terms as t
from exactproj.proof.facts import Facts
from exactproj.proof.statements import Asked, Space, Statement

FORMAT, VERSION = "exactproj certificate", 2
ASSUMPTIONS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero", "integer", "real")


class Node(NamedTuple):
    """The fields are in the order of the class's own. Each has a sort: a tag, a family of tags, or one of
    matrix, expr, str, int and bool. [sort] is a list, and sort? may be null."""

    cls: type
    fields: dict[str, str]


def _node(cls: type, **fields: str) -> Node:
    return Node(cls, fields)


TERMS = {
    "name": _node(t.Name, key="str"),
    "value": _node(t.Value, matrix="matrix", form="str"),
    "zero": _node(t.Zero),
    "identity": _node(t.Identity, size="int"),
    "sum": _node(t.Sum, terms="[term]"),
    "negative": _node(t.Negative, term="term"),
    "product": _node(t.Product, factors="[term]"),
    "quotient": _node(t.Quotient, top="term", bottom="term"),
    "group": _node(t.Group, term="term"),
    "adjoint": _node(t.Adjoint, term="term"),
    "square": _node(t.Square, term="term"),
    "root": _node(t.Root, term="term"),
    "norm_squared": _node(t.NormSquared, term="term", weight="term?"),
    "inner": _node(t.Inner, left="term", right="term", weight="term"),
    "trace": _node(t.Trace, term="term"),
    "fitted": _node(t.Fitted, point="value"),
    "unlogged": _node(t.Unlogged, term="term"),
    "inverse": _node(t.Inverse, term="term", witness="matrix?"),
    "diagonal": _node(t.Diagonal, term="term"),
    "part": _node(t.Part, term="term", row="int?", column="int?"),
    "blocks": _node(t.Blocks, rows="[[term]]", augmented="bool"),
    "integral": _node(t.Integral, integrand="expr", variable="expr", lower="expr", upper="expr", witness="matrix"),
    "letter": _node(t.Letter, name="str"),
    "formula": _node(t.Formula, expr="expr"),
    "applied": _node(t.Applied, letter="str"),
    "inner_product": _node(t.InnerProductOf),
    "squared_error": _node(t.SquaredError),
    "variable": _node(t.Variable, key="str", rows="str", columns="str"),
    "constant": _node(t.Constant, matrix="matrix", form="str"),
    "unit": _node(t.Unit, size="str"),
    "power": _node(t.Power, term="term", exponent="int"),
    "pseudoinverse": _node(t.Pseudoinverse, term="term", witness="matrix?"),
    "hole": _node(t.Hole),
}
CLAIMS = {
    "equal": _node(c.Equal, terms="[term]"),
    "unequal": _node(c.Unequal, left="term", right="term"),
    "theorem": _node(c.Theorem, asked="asked", claims="[statement]", steps="[step]", is_terse="bool"),
    "refutation": _node(c.Refutation, asked="asked", claim="statement", matrices="[matrix]", ranks="[rank_witness]"),
    "law": _node(Law, terms="[term]", letter="str", weighted="bool"),  # read, and never written
    "rank": _node(c.Rank, term="term", witness="rank_witness"),
    "reduces": _node(c.Reduces, before="term", after="term", forward="matrix", backward="matrix"),
    "row_step": _node(c.RowStep, before="term", after="term", operations="[row_operation]"),
    "staircase": _node(c.Staircase, term="term"),
    "descending": _node(c.Descending, term="term", rank="term"),
    "characteristic": _node(c.Characteristic, term="term", coefficients="matrix"),
    "rounds": _node(c.Rounds, terms="[term]"),
    "encloses": _node(c.Encloses, matrix="term", right="term", solution="term", near_inverse="term"),
    "shown": _node(c.Shown, term="term", value="value"),
    "undefined": _node(c.Undefined, key="str", infinite="bool"),
    "samples": _node(c.Samples, functions="str", rows="term", points="term"),
    "stated": _node(c.Stated, key="str", index="int", expr="expr"),
    "model": _node(c.Model, basis="[expr]", response="expr"),
    "row_equation": _node(c.RowEquation, row="int", entries="[value]", right="value"),
    "combination": _node(c.Combination, coefficients="value", basis="[expr]"),
    "curve": _node(c.Curve, factor="value", coefficients="value"),
    "equation": _node(c.Equation, matrix="str", row="int", entries="value", right="value"),
    "assigned": _node(c.Assigned, index="int", value="value"),
    "general": _node(c.General, shortest="value", directions="value"),
}
UNCLAIMED = {
    "asked": _node(Asked, givens="[statement]", claims="[statement]", is_real="bool"),
    "posed": _node(d.Posed, left="term", right="term"),
    "unproved": _node(d.Unproved, what="str", term="term"),
}
BLOCKS = {
    "text": _node(d.Text, parts="[words]"),
    "heading": _node(d.Heading, text="text"),
    "display": _node(d.Display, items="[math]", boxed="bool"),
    "table": _node(d.Table, header="[text]", rows="[[text]]"),
    "whole_table": _node(d.WholeTable, header="[text]", rows="[[text]]"),
    "folded": _node(d.Folded, summary="str", blocks="[display]"),
    "unprinted": _node(d.Unprinted, claims="[claim]"),
    "conditions": _node(d.Conditions),
    "refused": _node(d.Refused, symbol="expr", value="expr", reason="str"),
}
WITNESSES = {
    "rank_witness": _node(
        RankWitness, rows="[int]", columns="[int]", inverse="matrix", modulus="int", factor="matrix?"
    ),
    "row_operation": _node(c.RowOperation, target="int", source="int", factor="matrix?"),
}
STEPS = {
    "chain": _node(c.Chain, first="term", links="[link]"),
    "deduction": _node(c.Deduction, rule="str", terms="[term]", steps="[step]"),
}
PROOFS = STEPS | {
    "link": _node(c.Link, term="term", uses="[use]"),
    "use": _node(c.Use, equation="statement", formula="term"),
    "statement": _node(Statement, relation="str", left="side", right="side?"),
    "space": _node(Space, kind="str", of="side"),
}
NODES = TERMS | CLAIMS | UNCLAIMED | BLOCKS | WITNESSES | PROOFS
MATH = TERMS | CLAIMS | UNCLAIMED
FAMILIES = {"term": TERMS, "claim": CLAIMS, "math": MATH, "words": MATH, "block": BLOCKS}  # words may be a string too
FAMILIES |= {"step": STEPS, "side": TERMS | {"space": PROOFS["space"]}}


def starts_from(facts: Facts) -> str:
    """What the checked claims take as given."""
    if facts.kind == "prove":
        return "the givens"
    if facts.problem.interval:
        return "the functions"
    if facts.problem.points:
        return "the data"
    return "the Gram matrix" if facts.kind == "fit" and not facts.problem.A else "A"


def checksum(whole: dict[str, Any]) -> str:
    """Covers the wording, which no claim does."""
    content = {key: value for key, value in whole.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
