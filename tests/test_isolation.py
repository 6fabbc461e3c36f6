"""No result depends on other threads or on the caller's settings, and every result can be copied."""

import copy
import decimal
import io
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import flint
import mpmath
import numpy as np
import pytest

import exactproj as ep

ZIGZAG = range(1, 131), [k * k % 13 + 1 for k in range(1, 131)]
RESULTS = {
    "rational": lambda: ep.solve(np.arange(8000).reshape(1000, 8) ** 2 % 97, range(1000)),
    "parameters": lambda: ep.solve("1 1; 1 a/a; sqrt(2) b", "1 2 3", weights="c 1 1"),
    "project": lambda: ep.project("1 i 3", "x + y + z = 0"),
    "projector": lambda: ep.projector("cos(t); sin(t)"),
    "pinv": lambda: ep.pinv("1 2; 2 4"),
    "qr": lambda: ep.qr("123456789012345 1; 2 3; 4 5"),
    "svd": lambda: ep.svd("1 1 0; 0 1 1; 0 0 1"),
    "balls": lambda: ep.fit(*ZIGZAG, basis="1, log(x), sqrt(x)"),
    "stream": lambda: ep.fit(data=io.StringIO("t,y\n2024-01-01,2\n2024-01-03,2\n2024-01-04,4\n")),
    "frame": lambda: ep.fit(data={"x": [1, 2, 3], "y": [2.5, 2, 4]}),
    "approximate": lambda: ep.approximate("exp(x)", on=(0, 1)),
}


def everything_printed():
    fit = RESULTS["balls"]()
    return [
        fit.derivation(digits=40).text(),
        str((fit.p_values, fit.predict(3), fit.residuals[0], repr(fit))),
        str(ep.audit("1 1; 1 2; 1 3", "2 2 4", [0.6666, 1.0])),
        str(ep.check("1 1; 1 2; 1 3", "2 2 4", x_hat="0.6667 1.000")),
        RESULTS["approximate"]().derivation(digits=30).text(),
    ]


def test_the_callers_settings_change_nothing_and_are_kept():
    usual = everything_printed()
    with flint.ctx.workprec(5), mpmath.workprec(7), decimal.localcontext(prec=2, traps=[decimal.Inexact]):
        assert everything_printed() == usual
        assert (flint.ctx.prec, mpmath.mp.prec, decimal.getcontext().prec) == (5, 7, 2)


def test_threads_get_the_answers_of_one_thread_even_from_one_result():
    shared = RESULTS["parameters"]()
    jobs = [everything_printed, lambda: shared.derivation().text()] * 3
    alone = [everything_printed(), RESULTS["parameters"]().derivation().text()] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: job(), jobs)) == alone
    assert (flint.ctx.prec, mpmath.mp.prec) == (53, 53)


def test_every_digit_of_a_negative_coefficient_is_printed():
    fit = ep.fit(ZIGZAG[0], [-y for y in ZIGZAG[1]], basis="1, log(x)")
    boxed = [line for line in fit.derivation(detail="answer", digits=30).text().splitlines() if "│" in line]
    assert all(str(abs(c))[:28] in "".join(boxed) for c in fit.coefficients)


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize("twin", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_results_and_derivations_can_be_copied(name, twin):
    result = RESULTS[name]()
    before = twin(result)
    page = result.derivation()
    assert before.derivation().text() == twin(result).derivation().text() == twin(page).text() == page.text()
    assert before.conditions == result.conditions


def test_a_result_comes_back_from_another_process_and_can_be_solved_again():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result = pool.submit(ep.solve, "1 1; 1 a; 1 1", "1 2 3").result()
    assert list(result.subs({"a": 1}).x_hat) == [1, 1]
