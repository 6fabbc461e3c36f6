"""Seeded problems, and answers to them that owe nothing to exactproj."""

import random

import mpmath
import sympy as sp

a, t = sp.symbols("a t")
POINT = {a: sp.Rational(17, 7), t: sp.Rational(5, 13)}
DIGITS = 80

ENTRIES = {
    "integer": lambda r: sp.Integer(r.randint(-5, 5)),
    "fraction": lambda r: sp.Rational(r.randint(-9, 9), r.randint(1, 9)),
    "big": lambda r: sp.Integer(r.randint(-9, 9) * 10**25 + r.randint(-9, 9) * 10**24 + r.randint(0, 9)),
    "complex": lambda r: r.randint(-2, 2) + sp.I * r.randint(-2, 2),
    "radical": lambda r: r.randint(-2, 2) + r.randint(-1, 1) * sp.sqrt(r.choice((2, 3, 6))),
    "nested": lambda r: r.choice((1, 2, -1, sp.cbrt(2), sp.sqrt(3 + 2 * sp.sqrt(2)), sp.sqrt(2) * sp.I)),
    "constant": lambda r: r.choice((1, 2, -1, 0, sp.pi, sp.log(2), sp.log(6), sp.log(3))),
    "parameter": lambda r: r.choice((1, 2, -1, 0, a, a + 1, 1 / a, sp.sqrt(2))),
    "angle": lambda r: r.choice((1, 0, -1, 2, sp.cos(t), sp.sin(t))),
}
RATIONAL = ("integer", "fraction", "big")


def problem(kind, seed):
    """A of any shape and rank, and b."""
    r, entry = random.Random(f"{kind} {seed}"), ENTRIES[kind]
    most = 6 if kind in RATIONAL else 3
    m, n = r.randint(1, most + 1), r.randint(1, most)
    rank = r.choice((min(m, n), min(m, n), r.randint(0, min(m, n))))
    C = sp.Matrix(m, rank, lambda *_: entry(r))
    F = sp.eye(n) if rank == n else sp.Matrix(rank, n, lambda *_: r.randint(-2, 2))
    return C * F, sp.Matrix(m, 1, lambda *_: entry(r))


def numeric(M, point=POINT):
    M = sp.Matrix(M).xreplace(point)
    M = M.xreplace({root: _named_root(root) for root in M.atoms(sp.CRootOf)})
    return mpmath.matrix([[mpmath.mpc(*map(str, x.evalf(DIGITS).as_real_imag())) for x in row] for row in M.tolist()])


def _named_root(root):
    roots = mpmath.polyroots([int(c) for c in root.poly.all_coeffs()], maxsteps=2000, extraprec=2000)
    return sp.Float(sorted(z.real for z in roots if abs(z.imag) < 1e-60)[root.index], DIGITS)


def mp_pinv(A):
    """The pseudoinverse and the rank, from mpmath's SVD."""
    U, S, V = mpmath.svd_c(A)
    inverted = [1 / s if s > 1e-55 * max(S) else 0 for s in S]
    return V.H * mpmath.diag(inverted) * U.H, sum(map(bool, inverted))


def close(left, right):
    return mpmath.mnorm(left - right, 1) <= 1e-20 * (mpmath.mnorm(right, 1) + 1e-25)
