"""What each kind of claim means. `enclosures` has those about balls, and `general` those of every size."""

from itertools import pairwise
from math import gcd

from flint import fmpq, fmpz

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.enclosed import BallMat
from exactproj.exact.field import Field, Scalar
from exactproj.exact.matrix import Mat, RankWitness
from exactproj.exact.rational import RationalMat
from exactproj.exact.roots import root
from exactproj.exact.signs import is_constant, is_real, sign
from exactproj.proof import answers, enclosures, models, shapes
from exactproj.proof import claims as c
from exactproj.proof.definitions.least_squares import FreeDirections
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import A, Facts, N, b, h, x
from exactproj.proof.general import theorems
from exactproj.proof.terms import ZERO, Blocks, Fitted, Name, Part, Term, Unlogged, Value


def holds(claim: c.Claim, value: Evaluator) -> bool:
    facts, problem = value.facts, value.facts.problem
    match claim:
        case c.Equal(terms):
            return len(terms) > 1 and _all_equal(terms, value)
        case c.Unequal(left, right):
            return not _all_equal((left, right), value)
        case c.Rank(term, witness):
            return _has_rank(value(term), witness)
        case c.Theorem(asked):  # a theorem about real matrices says nothing of a complex page
            return not (asked.is_real and facts.numbers.has_i) and theorems.is_proved(claim)
        case c.Refutation():
            from exactproj.proof.general.instances import is_refuted

            return is_refuted(claim, value, holds)
        case c.Reduces(before, after, forward, backward):
            old, new = value(before), value(after)
            return (forward @ old).equals(new) and (backward @ new).equals(old)
        case c.RowStep(before, after, operations):
            return _operated(value(before), operations).equals(value(after))
        case c.Staircase(term):
            return _is_staircase(value(term), value.field)
        case c.Descending(term, rank):
            return _descends(value(term), value(rank))
        case c.Characteristic(term, coefficients):
            return _is_characteristic(value(term), coefficients.entries())
        case c.Positive(term, strictly):
            return _is_positive_diagonal(value(term), facts, strictly)
        case c.Whole(term):
            return isinstance(n := value.scalar(term), fmpq) and n.q == 1 and n >= 0
        case c.Rounds(terms):
            return len(terms) > 1 and enclosures.round_alike(terms, value)
        case c.Sharp(term):
            return enclosures.are_sharp(value(term))
        case c.Encloses(matrix, right, solution, near_inverse):
            return enclosures.encloses(value(matrix), value(right), value(solution), value(near_inverse))
        case c.Summed():
            return enclosures.contain_the_sums(value)
        # The rest tie what a page shows to the problem and its answer.
        case c.Shown(term, shown):
            return _is_reported(facts, term) and _is_value_of(term, shown, value)
        case c.Undefined(key, infinite):
            return answers.is_statistic(facts, key) and answers.statistic(facts, key) is (sp.oo if infinite else sp.nan)
        case c.Samples(functions, rows, points):
            return _are_samples(facts, problem.formulas[functions], value(rows), value(points))
        case c.Admissible():
            return _is_admissible(facts)
        case c.Stated(key, index, expr):
            return problem.formulas[key][index] == expr
        case c.Model(basis, response):
            return (problem.basis, problem.response) == (basis, response)
        case c.RowEquation(row, entries, right):
            return value(Part(A, row, None)).equals(value(Blocks((entries,)))) and _is_value_of(
                Part(b, row, 0), right, value
            )
        case c.Combination(coefficients, basis):
            return basis == problem.basis and _is_value_of(x, coefficients, value)
        case c.Curve(factor, coefficients):
            return _is_value_of(x, coefficients, value) and _is_factor_of_curve(factor, value)
        case c.Equation("A" | "E" as matrix, row, entries, right):
            names, side = (problem.unknowns, b) if matrix == "A" else (problem.coordinates, h if problem.h else None)
            is_right = _all_equal((right, Part(side, row, None) if side else ZERO), value)
            return bool(names) and is_right and _is_value_of(Part(Name(matrix), row, None), entries, value)
        case c.Assigned(index, shown):
            return bool(problem.unknowns) and _is_value_of(Part(x, index, None), shown, value)
        case c.General(shortest, directions):
            is_whole = facts.has(FreeDirections) and _is_value_of(N, directions, value)
            return is_whole and _is_value_of(x, shortest, value)
    return False


def _is_factor_of_curve(factor: Value, value: Evaluator) -> bool:
    """It is y where only the constant functions of the basis count. An exact one is checked by its logarithm."""
    problem, shown, level = value.facts.problem, factor.matrix, models.level(value.facts)
    if isinstance(shown, BallMat):
        return enclosures.round_alike((Unlogged(level), factor), value)
    logarithm = symbolic.sampling.number_at(value.field, problem.response, {symbolic.sampling.Y: value.scalar(factor)})
    return models.logarithm_base(problem) is not None and value(level).equals(build.scalar(logarithm))


def _is_reported(facts: Facts, term: Term) -> bool:
    """Whether the term is part of the problem or of its answer."""
    name = term.term if isinstance(term, Part) else term
    return isinstance(name, Fitted) or isinstance(name, Name) and name.key in answers.keys(facts) | shapes.given(facts)


def _is_value_of(term: Term, shown: Value, value: Evaluator) -> bool:
    if isinstance(shown.matrix, BallMat):
        return enclosures.round_alike((term, shown), value)
    return value(term).equals(shown.matrix)


def _are_samples(facts: Facts, functions: tuple[sp.Expr, ...], rows: Mat, points: Mat) -> bool:
    symbols, data = (*facts.problem.variables, symbolic.sampling.Y), list(map(tuple, points.rows()))
    if rows.shape != (points.m, len(functions)) or points.n != len(symbols):
        return False
    if isinstance(rows, BallMat):
        return enclosures.contain_samples(rows, functions, symbols, data)
    entries = [
        symbolic.sampling.number_at(facts.numbers, f, dict(zip(symbols, point))) for point in data for f in functions
    ]
    return rows.equals(build.matrix(*rows.shape, entries))


def _is_admissible(facts: Facts) -> bool:
    weight, on = facts.problem.weight, facts.domain
    functions = (*facts.problem.formulas.get("f", ()), *facts.problem.basis, weight)
    _, shape = symbolic.intervals.scale_and_shape(weight, on.x)
    with symbolic.conditions.assuming(facts.numbers, facts.conditions):
        if shape.has(sp.I) or not symbolic.intervals.Interval(
            on.x, on.lower, on.upper, facts.numbers.assumed
        ).is_never_negative(shape):
            return False
    return all(value.is_finite() for f in functions for value in symbolic.closed_forms.sample_values(f, on))


def _is_positive_diagonal(M: Mat, facts: Facts, strictly: bool) -> bool:
    """With parameters, `scope` sees that the conditions for it are stated."""
    diagonal = M.diagonal()
    if not isinstance(M, DiagonalMat) and not M.equals(DiagonalMat(diagonal) @ build.identity(M.m)):
        return False
    if isinstance(diagonal, RationalMat):
        return bool(min(diagonal.num.entries()) >= int(strictly))
    with symbolic.conditions.assuming(facts.numbers, facts.conditions):
        return all(symbolic.conditions.positive(entry, strictly=strictly) is not None for entry in diagonal.entries())


def _all_equal(terms: tuple[Term, ...], value: Evaluator) -> bool:
    matrices = [value(term) for term in terms if term != ZERO]
    if len(matrices) < len(terms):
        return all(M.is_zero() for M in matrices)
    return all(left.equals(right) for left, right in pairwise(matrices))


def _has_rank(M: Mat, witness: RankWitness) -> bool:
    rank, inverse = len(witness.rows), witness.inverse
    if not all(0 <= i < M.m for i in witness.rows) or not all(0 <= j < M.n for j in witness.columns):
        return False
    if len(witness.columns) != rank:
        return False
    minor = M.take(witness.rows, witness.columns)
    if witness.modulus:
        if not (witness.modulus > 1 and isinstance(minor, RationalMat) and isinstance(inverse, RationalMat)):
            return False
        left, right, unit = (M.modulo(witness.modulus) for M in (minor, inverse, build.identity(rank)))
        # Any invertible multiple of I will do, since the numerators depend on how the matrix is stored.
        product = left * right
        scale = int(product[0, 0]) if rank else 1
        at_least = inverse.den == 1 and gcd(scale, witness.modulus) == 1 and product == unit * scale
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
    if not is_real(x):
        return False
    return sign(x) > 0 if is_constant(x) else not x - root(field, x * x)


def _is_staircase(R: Mat, field: Field) -> bool:
    starts = [next((j for j in range(R.n) if R[i, j]), R.n) for i in range(R.m)]
    return all(a < b for a, b in pairwise([*starts, R.n])) and all(
        _is_positive(R[i, j], field) for i, j in enumerate(starts)
    )


def _descends(S: Mat, rank: Mat) -> bool:
    values = S.diagonal().entries()
    return (
        S.equals(build.diagonal(values, *S.shape))
        and all(is_real(x) for x in values)
        and all(sign(a - b) >= 0 for a, b in pairwise([*values, 0]))
        and rank.equals(build.scalar(sum(map(bool, values))))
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
