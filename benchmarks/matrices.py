"""Matrix problems, from nested lists to a confirmed SymPy result."""

import random
from fractions import Fraction

import numpy as np
import sympy as sp
from flint import fmpq_mat, fmpz_mat
from timing import Race, python

import exactproj as ep

LINE = ("1 1; 1 2; 1 3", "2 2 4")
MINIMUM = ("|b - Ax|^2 <= |b - Ay|^2", "A'Ax = A'b")


def table(m, n, entry=lambda dice: dice.randint(-99, 99)):
    dice = random.Random(1000 * m + n)
    return [[entry(dice) for _ in range(n)] for _ in range(m)]


def system(m, n, **entry):
    rows = table(m, n + 1, **entry)
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def of_rank(m, n, rank):
    small = {"entry": lambda dice: dice.randint(-4, 4)}
    product = fmpz_mat(table(m, rank, **small)) * fmpz_mat(table(rank, n, **small))
    return [list(map(int, row)) for row in product.tolist()]


def flint_solve(A, b):
    A, b = fmpz_mat(A), fmpz_mat(len(b), 1, b)
    At = A.transpose()
    return (At * A).solve(At * b)


def _pari(opened=[]):  # noqa: B006 (`cache` would be cleared before every turn)
    import cypari2

    opened += [] if opened else [cypari2.Pari(size=10**9)]
    return opened[0]


def auditing(m, n):
    def sides():
        A, b = np.split(np.random.default_rng(m).normal(size=(m, n + 1)), [n], axis=1)
        x = np.linalg.lstsq(A, b)[0]
        return lambda: str(ep.audit(A, b, x)), lambda: ep.solve(A, b, floats="binary").x_hat

    return sides


def pari_solve(A, b):
    pari = _pari()
    M = pari.matrix(len(A), len(A[0]), [x for row in A for x in row])
    Mt = M.mattranspose()
    return (Mt * M).matsolve(Mt * pari(b).Col())


def flint_projector(A):
    A = fmpq_mat(A)
    At = A.transpose()
    P = A * (At * A).inv() * At
    assert P * P == P


def flint_pinv(A):
    A = fmpq_mat(A)
    reduced, rank = A.rref()
    rows = reduced.tolist()[:rank]
    pivots = [next(j for j, x in enumerate(row) if x) for row in rows]
    C, F = fmpq_mat([[row[j] for j in pivots] for row in A.tolist()]), fmpq_mat(rows)
    Ct, Ft = C.transpose(), F.transpose()
    X = Ft * (F * Ft).inv() * (Ct * C).inv() * Ct
    AX, XA = A * X, X * A
    assert AX * A == A and XA * X == X and AX.transpose() == AX and XA.transpose() == XA


def sympy_projector(A, checked=False):
    P = (A * (A.T * A).inv() * A.T).applyfunc(sp.cancel)
    assert not checked or (P * P - P).applyfunc(sp.cancel).is_zero_matrix is not False


def sympy_solve(A, b):
    return sp.Matrix(A).solve_least_squares(sp.Matrix(b))


def solving(m, n, peer, **entry):
    def sides():
        A, b = system(m, n, **entry)
        return lambda: ep.solve(A, b).x_hat, lambda: peer(A, b)

    return sides


def on(make, ours, theirs):
    def sides():
        A = make()
        return lambda: ours(A), lambda: theirs(A)

    return sides


def vandermonde(m, n):
    return [[i**j for j in range(n)] for i in range(1, m + 1)]


def symbolic(m, n):
    return sp.Matrix(m, n, lambda i, j: sp.Symbol(f"t{i + 1}") ** j)


def five_roots():
    r = list(map(sp.sqrt, (2, 3, 5, 7, 11)))
    return sp.Matrix([[1, r[0], 1], [r[1], 1, 2], [1, r[2], 3], [r[3], 1, 1], [2, 1, r[4]]])


def projector(A):
    return ep.projector(A).P


def decomposed(A):
    result = ep.svd(A)
    return result.U, result.S, result.V, result.derivation().latex()


def sympy_svd(A):
    return sp.Matrix(A).singular_value_decomposition()


def qr(A):
    result = ep.qr(A)
    return result.Q, result.R


def checked_by_sympy(A):
    return sympy_projector(A, checked=True)


def weighted_by_sympy(A, b):
    A, W = sp.Matrix(A), sp.diag(*range(1, len(b) + 1))
    return (A.T * W * A).solve(A.T * W * sp.Matrix(b))


def constrained_by_sympy(A, b):
    A, C = sp.Matrix(A), sp.ones(1, len(A[0]))
    bordered = sp.Matrix([[A.T * A + sp.eye(A.cols), C.T], [C, sp.zeros(1)]])
    return bordered.solve((A.T * sp.Matrix(b)).col_join(sp.ones(1)))


def exactly(rows):
    return sp.Matrix(rows).applyfunc(lambda x: sp.Rational(str(x)))


def integrated_by_sympy(degree):
    x = sp.Symbol("x")
    G = sp.Matrix(degree + 1, degree + 1, lambda i, j: sp.integrate(x ** (i + j), (x, 0, 1)))
    return G.solve(sp.Matrix([sp.integrate(x**i * sp.exp(x), (x, 0, 1)) for i in range(degree + 1)]))


def fourier(degree):
    return ep.approximate("x^2", on=("-pi", "pi"), basis="fourier", degree=degree).coefficients


def fourier_by_sympy(degree):
    x = sp.Symbol("x")
    waves = [1, *(wave(k * x) for k in range(1, degree + 1) for wave in (sp.cos, sp.sin))]
    return [sp.integrate(x**2 * wave, (x, -sp.pi, sp.pi)) / sp.pi for wave in waves]


def derivation_of_qr():
    """Both sides start from the matrix, so ours includes the factorisation."""
    A = table(100, 25)
    return lambda: ep.qr(A).derivation().text(), lambda: qr(A)


def page(form):
    return lambda: (lambda: getattr(ep.solve(*LINE).derivation(), form)(), python("-c", "import sympy"))


def command(*words):
    return lambda: (python("-m", "exactproj", *words), python("-c", "import sympy"))


def both(ours, theirs):
    return lambda: (lambda: ours(*system(60, 12)), lambda: theirs(*system(60, 12)))


HAND, IMPORT, LSTSQ = "python-flint by hand", "`import sympy`", "SymPy `solve_least_squares`"
FORMULA, CHECKED = "SymPy's formula", "SymPy's formula and P² = P"
BIG = {"entry": lambda dice: dice.randint(-(10**60), 10**60)}
UNLIKE = {"entry": lambda dice: Fraction(dice.randint(-99, 99), dice.randint(1, 99))}
FLOATS = {"entry": lambda dice: dice.gauss(0, 1)}
GAUSSIAN = {"entry": lambda dice: dice.randint(-9, 9) + sp.I * dice.randint(-9, 9)}

RACES = [
    Race("solve 3×2", LSTSQ, 0.5, solving(3, 2, sympy_solve), is_warm=True),
    Race("solve 200×50", "PARI `matsolve`", 0.25, solving(200, 50, pari_solve)),
    Race("solve 200×50", HAND, 1.0, solving(200, 50, flint_solve)),
    Race("solve 1000×100", HAND, 0.5, solving(1000, 100, flint_solve)),
    Race("solve 20000×20", HAND, 0.5, solving(20000, 20, flint_solve)),
    Race("P for 300×30", f"{HAND}, and P² = P", 0.33, on(lambda: table(300, 30), projector, flint_projector)),
    Race("P for [1 tᵢ], 5×2", FORMULA, 0.1, on(lambda: symbolic(5, 2), projector, sympy_projector)),
    Race("P for a symbolic Vandermonde, 5×3", CHECKED, 0.05, on(lambda: symbolic(5, 3), projector, checked_by_sympy)),
    Race("P with five square roots, 5×3", CHECKED, 0.05, on(five_roots, projector, checked_by_sympy)),
    Race(
        "pinv 100×60 of rank 30",
        f"{HAND}, and Penrose",
        0.5,
        on(lambda: of_rank(100, 60, 30), lambda A: ep.pinv(A).pinv, flint_pinv),
    ),
    Race(
        "SVD of a Vandermonde, 4×3, with LaTeX",
        "SymPy's SVD",
        0.05,
        on(lambda: vandermonde(4, 3), decomposed, sympy_svd),
    ),
    Race(
        "SVD of a Vandermonde, 6×5, with LaTeX",
        "SymPy's SVD",
        0.05,
        on(lambda: vandermonde(6, 5), decomposed, sympy_svd),
    ),
    Race(
        "QR 30×10",
        "SymPy `QRdecomposition`",
        0.25,
        on(lambda: table(30, 10), qr, lambda A: sp.Matrix(A).QRdecomposition()),
    ),
    Race("derivation of a QR 100×25", "exactproj's factorisation", 3, derivation_of_qr),
    Race("Fourier sum of x², degree 8", "SymPy `integrate`", 0.5, on(lambda: 8, fourier, fourier_by_sympy)),
    Race("command: solve 3×2, as text", IMPORT, 0.5, command("solve", *LINE)),
    Race("command: project 3×2", IMPORT, 0.5, command("project", LINE[1], "--onto", LINE[0])),
    Race("command: projector 3×2", IMPORT, 0.5, command("projector", LINE[0])),
    Race("command: pinv 3×2", IMPORT, 0.5, command("pinv", LINE[0])),
    Race("command: check 3×2", IMPORT, 0.5, command("check", *LINE, "--x-hat", "2/3 1")),
    *(
        Race(f"3×2 derivation, checked, as {form}", IMPORT, 0.1, page(form))
        for form in ("text", "latex", "markdown", "html", "json")
    ),
    Race("solve 40×10, 60-digit integers", LSTSQ, 1, solving(40, 10, sympy_solve, **BIG)),
    Race("solve 40×10, unlike denominators", LSTSQ, 1, solving(40, 10, sympy_solve, **UNLIKE)),
    Race(
        "solve 100×10, 17-digit floats",
        LSTSQ,
        1,
        solving(100, 10, lambda A, b: sympy_solve(exactly(A), exactly(b)), **FLOATS),
    ),
    Race(
        "solve 8×4, complex",
        "SymPy `pinv`",
        1,
        solving(8, 4, lambda A, b: (sp.Matrix(A).pinv() * sp.Matrix(b)).expand(), **GAUSSIAN),
    ),
    Race("solve 10×200, wide", "SymPy `pinv`", 1, solving(10, 200, lambda A, b: sp.Matrix(A).pinv() * sp.Matrix(b))),
    Race(
        "solve 60×12, weighted",
        "SymPy's normal equations",
        1,
        both(lambda A, b: ep.solve(A, b, weights=range(1, 61)).x_hat, weighted_by_sympy),
    ),
    Race(
        "solve 60×12, ridge and constraint",
        "SymPy's bordered system",
        1,
        both(lambda A, b: ep.solve(A, b, ridge=1, subject_to=([1] * 12, [1])).x_hat, constrained_by_sympy),
    ),
    Race(
        "project 60×12",
        LSTSQ,
        1,
        both(lambda A, b: ep.project(b, A).projection, lambda A, b: sp.Matrix(A) * sympy_solve(A, b)),
    ),
    Race("P for 3×2", FORMULA, 1, on(lambda: table(3, 2), projector, lambda A: sympy_projector(sp.Matrix(A)))),
    Race(
        "pinv 3×2", "SymPy `pinv`", 1, on(lambda: table(3, 2), lambda A: ep.pinv(A).pinv, lambda A: sp.Matrix(A).pinv())
    ),
    Race(
        "pinv 12×9 of rank 5",
        "SymPy `pinv`",
        1,
        on(lambda: of_rank(12, 9, 5), lambda A: ep.pinv(A).pinv, lambda A: sp.Matrix(A).pinv()),
    ),
    Race("QR 3×2", "SymPy `QRdecomposition`", 1, on(lambda: table(3, 2), qr, lambda A: sp.Matrix(A).QRdecomposition())),
    Race(
        "QR 60×30",
        "SymPy `QRdecomposition`",
        1,
        on(lambda: table(60, 30), qr, lambda A: sp.Matrix(A).QRdecomposition()),
    ),
    Race("SVD 3×2", "SymPy's SVD", 1, on(lambda: vandermonde(3, 2), lambda A: (ep.svd(A).U,), sympy_svd)),
    Race(
        "approximate eˣ, degree 5",
        "SymPy `integrate` and `solve`",
        1,
        on(lambda: 5, lambda n: ep.approximate("exp(x)", degree=n, on=(0, 1)).coefficients, integrated_by_sympy),
    ),
    Race(
        "fit 60 points, degree 3",
        LSTSQ,
        1,
        on(
            lambda: system(60, 1)[1],
            lambda y: ep.polyfit(range(1, 61), y, 3).coefficients,
            lambda y: sympy_solve(vandermonde(60, 4), y),
        ),
    ),
    Race("check x̂, 60×12", LSTSQ, 1, both(lambda A, b: ep.check(A, b, x_hat=[1] * 12), sympy_solve)),
    Race("audit 60×12", LSTSQ, 1, both(lambda A, b: ep.audit(A, b, [0.1] * 12), sympy_solve)),
    Race(
        "complement 60×12",
        "SymPy `nullspace`",
        1,
        both(lambda A, b: ep.complement(A).basis, lambda A, b: sp.Matrix(A).T.nullspace()),
    ),
    Race(
        "Gram–Schmidt 60×12",
        "SymPy `GramSchmidt`",
        1,
        both(
            lambda A, b: ep.gram_schmidt(list(zip(*A))).orthogonal_basis,
            lambda A, b: sp.GramSchmidt([sp.Matrix(column) for column in zip(*A)]),
        ),
    ),
    Race("audit 800×80 doubles", "exactproj's exact solve", 2, auditing(800, 80)),
    Race("command: prove a minimum", IMPORT, None, command("prove", MINIMUM[0], "--given", MINIMUM[1])),
    Race("prove a minimum", IMPORT, None, lambda: (lambda: ep.prove(*MINIMUM), python("-c", "import sympy"))),
    Race("command: SVD 3×2, as LaTeX", IMPORT, None, command("svd", LINE[0], "--format", "latex")),
    Race("command: solve 3×2, as HTML", IMPORT, None, command("solve", *LINE, "--format", "html")),
    Race("command: fit to three points", IMPORT, None, command("fit", "--x", "1 2 3", "--y", "2 2 4")),
    Race("command: 20 exercises with their key", IMPORT, None, command("exercises", "solve", "--count", "20")),
]
