"""Facts and certificates made by hand, to be wrong in one chosen way."""

import json

import sympy as sp

from exactproj.algebra.rank import RankFactors
from exactproj.certificates.schema import checksum
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import A, Facts, b
from exactproj.reading.reader import Reader


def matrix(text, reader=None):
    return text if isinstance(text, Mat) else (reader or Reader()).matrix(text, "a matrix")


def witness(text):
    return RankFactors(matrix(text)).witness()


def forged(kind, ranks=None, formulas=None, conditions=(), **values):
    """Facts with these values. The Gram matrix, the rank and its witnesses are true unless they are given."""
    reader = Reader()
    facts = Facts(kind, reader.field, {key: matrix(text, reader) for key, text in values.items()})
    facts.formulas = {key: tuple(map(sp.sympify, group)) for key, group in (formulas or {}).items()}
    facts.conditions, value = tuple(conditions), Evaluator(facts)
    if "b" in facts:
        for key, (left, right) in {"G": (A, A), "c": (A, b), "s": (b, b)}.items():
            facts.values.setdefault(key, value(left.H * facts.weighted(right)))
    if kind != "laws":
        facts.ranks = {key: witness(facts.values[key]) for key in ("E", "null_basis") if key in facts}
        facts.ranks["rank"] = witness(value(facts.ranked))
        if "ridge" in facts or "C" in facts:
            M = value(facts.normal_matrix)
            facts.ranks["system"] = witness(M.above(facts.values["C"]) if "C" in facts else M)
        facts.ranks |= ranks or {}
        facts.values.setdefault("rank", build.scalar(len(facts.ranks["rank"].rows)))
    return facts


def leaves(node, path=()):
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(child, (*path, key))
    else:
        yield path, node


def with_leaf(whole, path, value):
    """A copy with a new value at the path. The value ... takes away what was there."""
    node = whole = json.loads(json.dumps(whole))
    for key in path[:-1]:
        node = node[key]
    if value is ...:
        del node[path[-1]]
    else:
        node[path[-1]] = value
    return whole


def resealed(whole):
    """With a right checksum, so that only the mathematics can object."""
    return json.dumps(whole | {"checksum": checksum(whole)})
