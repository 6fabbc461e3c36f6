"""The best approximation of a function: least squares with integrals for dot products."""

import sympy as sp

from exactproj.derive import goals
from exactproj.derive.page import Page
from exactproj.derive.routes import Route
from exactproj.proof.claims import Stated, equal
from exactproj.proof.definitions.functions import integral
from exactproj.proof.definitions.least_squares import SumOfSquares
from exactproj.proof.facts import G, c, s, x
from exactproj.proof.terms import Applied, Integral, Letter, Name, SquaredError

ALL_INTEGRALS = 3  # functions, up to which the steps show each entry of G


def narrate(page: Page, route: Route) -> None:
    f, basis = page.problem.f, page.problem.basis
    page.heading("The problem")
    page.say("Approximate")
    page.show(Stated("f", 0, f))
    page.say("by the combination {} of the functions", Applied("g"))
    page.show(*(Stated("basis", j, u) for j, u in enumerate(basis)))
    page.say("that minimises the squared error")
    page.show(SquaredError())
    goals.close_the_problem(page)
    if page.detail == "answer":
        return
    _inner_products(page)
    route.coefficients(page)
    if page.wants("function"):
        page.heading("The approximation")
        goals.box(page, "function")
    if page.wants("sse") and page.has(SumOfSquares):
        page.say("With {s} the inner product of {} with itself, the squared error is", Letter("f"))
        page.show(equal(s, _integral(page, f, f, s, 0, 0), page.written(s)))
        goals.reach(page, "sse", s - c.H * x)


def _inner_products(page: Page) -> None:
    basis, f = page.problem.basis, page.problem.f
    page.heading("The inner products")
    page.say(
        "The error is least when it is perpendicular to every {}, with an integral in place of the "
        "dot product. That gives the normal equations {}, where {G} holds the inner products of the "
        "functions with each other and {c} holds theirs with {}.",
        Letter("phi_j"),
        equal(G * x, c),
        Letter("f"),
    )
    n = len(basis)
    pairs = [(i, j) for i in range(n) for j in range(i, n)]
    if n > ALL_INTEGRALS and page.detail != "full":  # of orthogonal functions, only the squared lengths are needed
        is_diagonal = not any(page["G"][i, j] for i, j in pairs if i != j)
        pairs = [(i, i) for i in range(n) if is_diagonal]
    entries = [(G, i, j, basis[j]) for i, j in pairs]
    claims = []
    for name, i, j, other in entries + [(c, i, 0, f) for i in range(n)]:
        key = f"G_{i + 1},{j + 1}" if name == G else f"c_{i + 1}"
        entry = page.let(key, page[name.key].take([i], [j]))
        claims.append(page.stated(entry, _integral(page, basis[i], other, name, i, j)))
    if entries:
        page.show(*claims[: len(entries)])
    page.show(*claims[len(entries) :])


def _integral(page: Page, u: sp.Expr, v: sp.Expr, name: Name, i: int, j: int) -> Integral:
    return integral(page.problem, u, v, page[name.key].take([i], [j]))
