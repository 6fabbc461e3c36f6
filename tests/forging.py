"""Facts and certificates made by hand, to be wrong in one chosen way."""

import json
from dataclasses import replace

import sympy as sp

from exactproj.algebra.rank import RankFactors
from exactproj.certificates.flat import Flat, flattened, gathered
from exactproj.certificates.schema import checksum
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.proof.definitions.gram import normal_matrix, ranked
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import A
from exactproj.reading.reader import Reader


def matrix(text, reader=None):
    return text if isinstance(text, Mat) else (reader or Reader()).matrix(text, "a matrix")


def witness(text):
    return RankFactors(matrix(text)).witness()


def forged(kind, ranks=None, formulas=None, conditions=(), **values):
    """Facts with these values. The Gram matrix, the rank and its witnesses are true unless they are given."""
    reader = Reader()
    values = {key: matrix(text, reader) for key, text in values.items()}
    flat = Flat(values, {}, {key: tuple(map(sp.sympify, group)) for key, group in (formulas or {}).items()})
    facts = gathered(kind, reader.field, flat)
    if "b" in values:
        for key, (left, right) in {"G": (A, A), "c": (A, facts.target), "s": (facts.target,) * 2}.items():
            values.setdefault(key, Evaluator(facts)(facts.dot(left, right)))
    value = Evaluator(facts := gathered(kind, reader.field, flat))
    flat.ranks.update({key: witness(values[key]) for key in ("E", "null_basis", "complement") if key in values})
    flat.ranks["rank"] = witness(value(ranked(facts)))
    if not facts.problem.is_plain:
        M = value(normal_matrix(facts))
        flat.ranks["system"] = witness(M.above(values["C"]) if "C" in values else M)
    flat.ranks.update(ranks or {})
    values.setdefault("rank", build.scalar(len(flat.ranks["rank"].rows)))
    return gathered(kind, reader.field, flat, tuple(conditions))


def changed(facts, **changes):
    """A change is a function of the old value, or None to take the value away."""
    flat = flattened(facts)
    with facts.precision():
        for key, change in changes.items():
            old = flat.values.pop(key)
            flat.values.update({key: change(old)} if change else {})
    return gathered(facts.kind, facts.numbers, flat, facts.conditions)


def reposed(facts, **changes):
    return replace(facts, problem=replace(facts.problem, **changes))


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
