"""Products of matrices whose rows or columns are multiples of integers, against SymPy's."""

import random
from itertools import product

import pytest
import sympy as sp
from flint import fmpq, fmpq_mat

from exactproj.exact.rational import RationalMat
from exactproj.reading.reader import Reader

SCALES = [sp.sqrt(2), 1 / sp.sqrt(3), sp.Rational(2, 7), 0, 1 / (1 + sp.pi), 1 + sp.sqrt(2)]


def scaled(dice, way):
    M, D = sp.Matrix(6, 6, lambda *_: sp.Rational(dice.randint(-4, 4), dice.randint(1, 3))), sp.diag(*SCALES)
    roots = sp.diag(*map(sp.sqrt, (2, 3, 5, 6, 1, 8)))
    return {
        "rows": D * M,
        "columns": M * D,
        "root rows": roots * M,
        "root columns": M * roots,
        "almost": D * M + sp.eye(6),
    }[way]


@pytest.mark.parametrize(
    "ways", list(product(("rows", "columns", "root columns", "almost"), ("rows", "columns", "root rows"))), ids=str
)
def test_a_product_is_the_same_whatever_factors_it_has(ways):
    dice, reader = random.Random(str(ways)), Reader()
    left, right = (scaled(dice, way) for way in ways)
    found = reader.matrix(left, "A") @ reader.matrix(right, "B")
    assert (found.to_sympy() - left * right).evalf(40).norm() < 1e-30


def test_columns_with_long_denominators_of_their_own():
    dice = random.Random(1)
    dens = [dice.getrandbits(2_000) for _ in range(3)]
    M = fmpq_mat([[fmpq(dice.randint(-9, 9), den) for den in dens] + [0] for _ in range(12)])
    U = RationalMat(*M.numer_denom())
    assert (U.T @ U).entries() == (M.transpose() * M).entries()


@pytest.mark.parametrize("way", ["root rows", "rows", "almost"])
def test_rows_that_are_scaled_by_roots(way):
    reader, M, roots = Reader(), scaled(random.Random(way), way), sp.Matrix([2, 3, 5, 6, 1, 8]).applyfunc(sp.sqrt)
    found = reader.matrix(M, "A").rows_scaled(reader.vector(roots, "b"))
    assert (found.to_sympy() - sp.diag(*roots) * M).evalf(40).norm() < 1e-30


@pytest.mark.parametrize("free", [sp.pi, sp.Symbol("a")])
def test_the_inverse_with_roots_beside_a_free_generator(free):
    dice = random.Random(2)
    M = sp.Matrix(6, 6, lambda *_: dice.randint(-3, 3) + dice.choice([0, sp.sqrt(2), free]))
    gap = Reader().matrix(M, "A").inverse.to_sympy() * M - sp.eye(6)
    assert gap.subs(free, 5).evalf(40).norm() < 1e-30
    with pytest.raises(ZeroDivisionError):
        Reader().matrix(M[:, :5].row_join(M[:, 0] * sp.sqrt(2)), "A").inverse.entries()
