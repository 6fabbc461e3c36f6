"""Arrays of doubles, against what Python says of each one."""

from fractions import Fraction

import numpy as np
import pytest
import threadpoolctl
from flint import fmpq

import exactproj as ep
from exactproj.exact import kernel
from exactproj.exact.tall import LimbMat, gram
from exactproj.reading.arrays import array_matrix, from_array
from exactproj.reading.literals import from_float

dice = np.random.default_rng(18)
ANY_BITS = dice.integers(0, 2047 << 52, 20_000).view(np.float64) * dice.choice([-1, 1], 20_000)
POWERS = np.concatenate([2.0 ** np.arange(-1074, 1024), [float(f"1e{k}") for k in range(-323, 309)]])
SAMPLES = {
    "normal": dice.normal(size=20_000),
    "any bits": ANY_BITS,
    "powers and their neighbours": np.concatenate([POWERS, np.nextafter(POWERS, 0), np.nextafter(POWERS, np.inf)]),
    "ties": dice.normal(size=20_000).astype(np.float32).astype(float),
    "large and whole": dice.integers(2**50, 2**62, 5_000).astype(float),
    "short among long": np.concatenate([dice.normal(size=3_000).round(k) for k in range(0, 18, 2)]),
    "fractions": np.concatenate([dice.integers(-999, 999, 2_000) / dice.integers(1, 999, 2_000), [np.pi]]),
    "subnormal": dice.integers(-99, 99, 500) * 5e-324,
    "zeros": np.zeros(10),
}


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_column_and_its_limbs_hold_what_each_float_means(name, binary):
    floats = SAMPLES[name]
    found, expected = from_array(floats, binary=binary), [from_float(x, binary=binary) for x in floats.tolist()]
    assert found.values() == expected
    column = found.column(slice(500))
    assert np.abs(column.limbs).max() <= 2**kernel.LIMB
    whole = [sum(limb << kernel.LIMB * k for k, limb in enumerate(limbs)) for limbs in column.limbs.T.tolist()]
    assert [found.odd.get(row, column.unit * x) for row, x in enumerate(whole)] == expected[:500]


@pytest.mark.parametrize("floats", ["decimal", "binary"])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_tall_array_stays_an_array_and_solves_as_its_entries_do(floats, weighted):
    A, b = np.split(np.random.default_rng(2).normal(size=(600, 4)), [3], axis=1)
    options = {"floats": floats, "weights": np.abs(b).ravel() if weighted else None}
    assert isinstance(array_matrix(A, binary=floats == "binary"), LimbMat)
    found, expected = ep.solve(A, b, **options), ep.solve(A.tolist(), b.tolist(), **options)
    assert (found.x_hat, found.sse) == (expected.x_hat, expected.sse)


def test_doubles_far_apart_in_one_column_lose_nothing():
    x = np.resize([1e300, 5e-324, -1.5, 0.0, 1e-300], 1_000)
    exact = list(map(Fraction, x.tolist()))
    column = kernel.Column.of_doubles(x)
    assert gram([column])[0, 0] == fmpq(*sum(v * v for v in exact).as_integer_ratio())


def test_a_long_fit_leaves_blas_as_it_found_it():
    before = threadpoolctl.threadpool_info()
    ep.fit(*np.random.default_rng(3).normal(size=(2, 70_000)), floats="binary")
    assert threadpoolctl.threadpool_info() == before


@pytest.mark.parametrize("floats", ["decimal", "binary"])
def test_a_fit_keeps_its_own_copy_of_the_data(floats):
    x, y = np.random.default_rng(4).normal(size=(2, 500))
    expected, found = ep.fit(x.copy(), y.copy(), floats=floats), ep.fit(x, y, floats=floats)
    x[:], y[:] = x[::-1].copy(), y[::-1].copy()
    assert found.residuals == expected.residuals


def test_the_callers_wish_to_raise_at_an_underflow_is_not_ours():
    x = np.resize([1e-300, 1e30, 2.5], 500)
    with np.errstate(all="raise"):
        assert list(ep.fit(x, x, floats="binary").coefficients) == [0, 1]
