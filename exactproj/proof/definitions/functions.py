"""The inner products of functions, which are integrals."""

from exactproj import deferred_sympy as sp
from exactproj.exact.expressions import conjugated
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import equal
from exactproj.proof.facts import Properties
from exactproj.proof.problem import Problem
from exactproj.proof.terms import Blocks, Integral, Name


def integral(problem: Problem, u: sp.Expr, v: sp.Expr, value: Mat) -> Integral:
    """The inner product of u and v, with the value that is claimed for it."""
    lower, upper = problem.interval
    return Integral(conjugated(u) * v * problem.weight, problem.variable, lower, upper, value)


def product_integral(problem: Problem) -> sp.Integral:
    """The inner product of any functions f and g."""
    f, g = (sp.Function(letter)(problem.variable) for letter in "fg")
    first = sp.conjugate(f) if any(u.has(sp.I) for u in problem.basis) else f
    return sp.Integral(first * g * problem.weight, (problem.variable, *problem.interval))


def squared_error(problem: Problem) -> sp.Integral:
    """What an approximation minimises."""
    gap = sp.Function("f")(problem.variable) - sp.Function("g")(problem.variable)
    is_complex = any(u.has(sp.I) for u in (problem.f, *problem.basis))
    squared = (sp.Abs(gap, evaluate=False) if is_complex else gap) ** 2
    return sp.Integral(squared * problem.weight, (problem.variable, *problem.interval))


def integrals(problem: Problem, G: Mat, c: Mat | None, s: Mat | None) -> Properties:
    """The basis stands for A and f for b. Where ∫f² has no closed form, there is no s."""
    basis, f = problem.basis, problem.formulas.get("f", ())
    for key, M, rows, columns in (("G", G, basis, basis), ("c", c, basis, f), ("s", s, f, f)):
        if M:
            entries = tuple(
                tuple(integral(problem, u, v, M.take([i], [j])) for j, v in enumerate(columns))
                for i, u in enumerate(rows)
            )
            yield f"the integrals in {key}", equal(Name(key), Blocks(entries))
