"""The model of a fit as a function: its value at a new point, and the way back from logarithms."""

from flint import arb

from exactproj import deferred_sympy as sp
from exactproj import symbolic
from exactproj.exact import build
from exactproj.exact.balls import ball, real
from exactproj.exact.matrix import Entry, Mat
from exactproj.exact.number_balls import real_ball
from exactproj.proof.facts import Facts
from exactproj.proof.problem import Problem
from exactproj.proof.terms import Name, Term, Value


def basis_at(facts: Facts, point: Mat) -> Mat:
    """The row that the design matrix would have at this point."""
    problem = facts.problem
    if point.shape != (1, len(problem.variables)):
        raise ValueError("a point needs a value for each variable")
    if facts.in_balls:
        return build.vector(symbolic.sampling.in_balls(problem.basis, problem.variables, [tuple(point.entries())])).T
    values = dict(zip(problem.variables, point.entries()))
    return build.vector([symbolic.sampling.number_at(facts.numbers, u, values) for u in problem.basis]).T


def logarithm_base(problem: Problem) -> sp.Expr | None:
    """The base of the logarithm of y that the fit takes for its response, if it takes one."""
    scale = problem.response / sp.log(symbolic.sampling.Y)
    return sp.exp(1 / scale) if scale.is_number and scale.is_positive else None


def unlogged(problem: Problem, value: Entry) -> arb:
    if (base := logarithm_base(problem)) is None:
        raise ValueError("the response is no logarithm")
    return (real_ball(value) * real(ball(base)).log()).exp()


def level(facts: Facts) -> Term:
    """The part of the fitted function that does not vary."""
    constants = [sp.S.Zero if u.has(*facts.problem.variables) else u for u in facts.problem.basis]
    return Value(build.vector([symbolic.convert.to_number(facts.numbers, u) for u in constants]).T) * Name("x_hat")


def as_power(base: sp.Expr, function: sp.Expr, coefficient: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """base^(coefficient·function), as a base and an exponent. For a logarithm of x, that is a power of x."""
    scale, varying = (function * sp.log(base)).as_independent(*function.free_symbols, as_Add=False)
    return (varying.args[0], scale * coefficient) if isinstance(varying, sp.log) else (base, coefficient * function)
