"""Products of matrices whose rows or columns are multiples of integers, against SymPy's."""

import random
from itertools import product

import pytest
import sympy as sp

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
