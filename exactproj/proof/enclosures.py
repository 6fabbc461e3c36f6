"""The claims about balls, for a fit that is not exact. Two balls that overlap are not thereby equal."""

from collections.abc import Sequence
from decimal import Decimal

from flint import arb, arb_mat, ctx

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.exact import build
from exactproj.exact.batches import Row
from exactproj.exact.enclosed import DIGITS, BallMat, is_sharp
from exactproj.exact.matrix import Mat
from exactproj.exact.number_balls import real_ball
from exactproj.exact.rounding import rounded
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import G, W, c, s
from exactproj.proof.terms import ZERO, Name, Term, Value

FINER = 64  # further bits, so that the checker's own ball falls well inside one that is right


def round_alike(terms: Sequence[Term], value: Evaluator) -> bool:
    matrices = [value(term) for term in terms if term != ZERO]
    if len({M.shape for M in matrices}) != 1:
        return False
    if len(matrices) < len(terms):
        matrices.append(build.zeros(*matrices[0].shape))
    # A name with its own balls written out is true however wide they are, since only proved digits are printed.
    if all(isinstance(term, Name | Value) for term in terms) and len(set(map(_ends, matrices))) == 1:
        return True
    return all(map(are_sharp, matrices)) and len(set(map(_digits, matrices))) == 1


def are_sharp(M: Mat) -> bool:
    return all(map(is_sharp, _balls(M)))


def encloses(M: Mat, right: Mat, x: Mat, near_inverse: Mat) -> bool:
    """Krawczyk's test: one Newton step maps the balls x into their own interior."""
    centre, Z = (build.matrix(*X.shape, [entry.mid() for entry in _balls(X)]) for X in (x, near_inverse))
    image = centre + Z @ (right - M @ centre) + (build.identity(M.n) - Z @ M) @ (x - centre)
    return all(a.contains_interior(b) for a, b in zip(_balls(x), image.entries()))


def contain_samples(M: Mat, functions: Sequence[sp.Expr], symbols: Sequence[sp.Symbol], rows: Sequence[Row]) -> bool:
    with ctx.workprec(ctx.prec + FINER):
        return _contains(M, arb_mat(*M.shape, symbolic.sampling.in_balls(functions, symbols, rows)))


def contain_the_sums(value: Evaluator) -> bool:
    problem, points = value.facts.problem, value(Name("points"))
    functions, symbols = (*problem.basis, problem.response), (*problem.variables, symbolic.sampling.Y)
    rows = list(map(tuple, points.rows()))
    Z = WZ = arb_mat(len(rows), len(functions), symbolic.sampling.in_balls(functions, symbols, rows))
    if problem.W:
        WZ = arb_mat(len(rows), len(rows), _balls(value(W))) * Z
    stated = build.from_blocks([[value(G), value(c)], [value(c).T, value(s)]])
    return _contains(stated, Z.transpose() * WZ)


def _contains(stated: Mat, own: arb_mat) -> bool:
    return all(a.contains(b) for a, b in zip(_balls(stated), BallMat(own).entries(), strict=True))


def _balls(M: Mat) -> list[arb]:
    return list(map(real_ball, M.entries()))


def _ends(M: Mat) -> tuple[tuple[object, object], ...]:
    return tuple((x.mid().man_exp(), x.rad().man_exp()) for x in _balls(M))


def _digits(M: Mat) -> tuple[Decimal, ...]:
    return tuple(rounded(x, DIGITS) for x in _balls(M))
