"""What each kind of claim means. With `evaluation` and `laws`, this is the whole checker."""

from itertools import pairwise

from flint import fmpz

from exactproj.exact import build
from exactproj.exact.enclosed import BallMat
from exactproj.exact.field import Field, Scalar
from exactproj.exact.matrix import Mat, RankWitness
from exactproj.exact.rational import RationalMat
from exactproj.exact.roots import root
from exactproj.exact.signs import is_constant, is_real, sign
from exactproj.proof import claims as c
from exactproj.proof import laws
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.terms import ZERO, Term


def holds(claim: c.Claim, value: Evaluator) -> bool:
    match claim:
        case c.Equal(terms):
            return len(terms) > 1 and _all_equal(terms, value)
        case c.Rank(term, witness):
            return _has_rank(value(term), witness)
        case c.Law():
            return laws.holds(claim)
        case c.Unequal(left, right):
            return not _all_equal((left, right), value)
        case c.Reduces(before, after, forward, backward):
            old, new = value(before), value(after)
            return (forward @ old).equals(new) and (backward @ new).equals(old)
        case c.RowStep(before, after, operations):
            return _operated(value(before), operations).equals(value(after))
        case c.Staircase(term):
            return _is_staircase(value(term), value.field)
        case c.Descending(term, rank):
            return _descends(value(term), int(value.scalar(rank)))
        case c.Characteristic(term, coefficients):
            return _is_characteristic(value(term), coefficients.entries())
        case c.Encloses(matrix, right, solution, near_inverse):
            return _encloses(value(matrix), value(right), value(solution), near_inverse)
        case c.Combination(_, term, coefficients, basis):
            return value(term).m == len(basis) and _all_equal((term, coefficients), value)
    return False


def _all_equal(terms: tuple[Term, ...], value: Evaluator) -> bool:
    matrices = [value(term) for term in terms if term != ZERO]
    if len(matrices) < len(terms):
        return all(M.is_zero() for M in matrices)
    return all(left.equals(right) for left, right in pairwise(matrices))


def _has_rank(M: Mat, witness: RankWitness) -> bool:
    rank, inverse = len(witness.rows), witness.inverse
    if not all(0 <= i < M.m for i in witness.rows) or not all(0 <= j < M.n for j in witness.columns):
        return False
    minor = M.take(witness.rows, witness.columns)
    if minor.shape != (rank, rank) or inverse.shape != (rank, rank):
        return False
    if witness.modulus:
        if not (witness.modulus > 1 and isinstance(minor, RationalMat) and isinstance(inverse, RationalMat)):
            return False
        left, right, unit = (M.modulo(witness.modulus) for M in (minor, inverse, build.identity(rank)))
        at_least = inverse.den == 1 and left * right == unit
    else:
        at_least = (minor @ inverse).equals(build.identity(rank))
    if witness.factor is None:
        return at_least and rank == min(M.shape)
    return at_least and (M.take(None, witness.columns) @ witness.factor).equals(M)


def _operated(M: Mat, operations: tuple[c.RowOperation, ...]) -> Mat:
    rows = [M.take([i]) for i in range(M.m)]
    for operation in operations:
        i, j = operation.target, operation.source
        if operation.factor is None:
            rows[i], rows[j] = rows[j], rows[i]
        else:
            multiple = build.scaled(rows[j], operation.factor[0, 0])
            rows[i] = multiple if i == j else rows[i] + multiple
    return build.from_blocks([[row] for row in rows])


def _is_positive(x: Scalar, field: Field) -> bool:
    if not is_real(x) or not x:
        return False
    return sign(x) > 0 if is_constant(x) else not x - root(field, x * x)


def _is_staircase(R: Mat, field: Field) -> bool:
    starts = [next((j for j in range(R.n) if R[i, j]), R.n) for i in range(R.m)]
    return all(a < b for a, b in pairwise([*starts, R.n])) and all(
        _is_positive(R[i, j], field) for i, j in enumerate(starts)
    )


def _descends(S: Mat, rank: int) -> bool:
    values = S.diagonal().entries()
    return (
        S.equals(build.diagonal(values, *S.shape))
        and all(is_real(x) for x in values)
        and all(sign(a - b) >= 0 for a, b in pairwise([*values, 0]))
        and sum(map(bool, values)) == rank
    )


def _is_characteristic(M: Mat, coefficients: list[Scalar]) -> bool:
    """Newton's identities tie the coefficients to the traces of the powers."""
    n, traces = M.n, []
    power: Mat = build.identity(n)
    if len(coefficients) != n + 1 or coefficients[n] - 1:
        return False
    for k in range(1, n + 1):
        power = power @ M
        traces.append(power.trace())
        terms = (coefficients[n - k + i] * traces[i - 1] for i in range(1, k + 1))
        if sum(terms, start=fmpz(k) * coefficients[n - k]):
            return False
    return True


def _encloses(G: Mat, right: Mat, x: Mat, Y: Mat) -> bool:
    """Krawczyk's test: one Newton step maps the balls x into their own interior."""
    if not isinstance(x, BallMat):
        return False
    centre = BallMat(x.balls.mid())
    image = centre + Y @ (right - G @ centre) + (build.identity(G.n) - Y @ G) @ (x - centre)
    return all(a.contains_interior(b) for a, b in zip(x.entries(), image.entries()))
