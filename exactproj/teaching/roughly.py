"""Criteria as they hold for rounded entries. Where many answers are right, there is no one value to be near."""

from itertools import pairwise

import numpy as np

from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import as_ball
from exactproj.exact.signs import is_constant
from exactproj.proof import terms as t
from exactproj.proof.claims import Claim, Descending, Equal
from exactproj.proof.evaluation import Evaluator


def holds_roughly(claim: Claim, value: Evaluator, tolerance: float) -> bool:
    """Whether so large a relative error in each claimed entry can account for the gap."""
    if not all(is_constant(x) for M in value.facts.values.values() for x in M.entries()):
        return False
    match claim:
        case Descending(term):
            entries = _floats(value(term)).diagonal().real
            return all(a - b >= -2 * tolerance * max(abs(entries)) for a, b in pairwise([*entries, 0]))
        case Equal((left, right)) if not isinstance(left, t.Value):  # two counts must be equal exactly
            gap = abs(_floats(value(left) if right == t.ZERO else value(left) - value(right)))
            scale = np.maximum(_size(left, value), 0 if right == t.ZERO else _size(right, value))
            if isinstance(right, t.Name):  # an entry of zero is judged beside the others of its column
                scale = np.broadcast_to(scale.max(axis=0), scale.shape)
            return bool((gap <= 2 * tolerance * scale).all())
    return False


def _size(term: t.Term, value: Evaluator) -> np.ndarray:
    """What it would be if nothing in it cancelled."""
    match term:
        case t.Product(factors):
            return np.linalg.multi_dot([_size(factor, value) for factor in factors])
        case t.Inner(left, right, weight):
            return _size(t.Product((left.H, weight, right)), value)
        case t.Adjoint(inner):
            return _size(inner, value).T
        case t.Group(inner):
            return _size(inner, value)
    return abs(_floats(value(term)))


def _floats(M: Mat) -> np.ndarray:
    return np.array([complex(as_ball(x)) for x in M.entries()]).reshape(M.shape)
