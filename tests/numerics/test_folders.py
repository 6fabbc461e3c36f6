import hashlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import scipy.io

from exactproj import testing
from exactproj.cli import main


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    assert main(["testset", "-o", str(path := tmp_path_factory.mktemp("set"))]) == 0
    return path


@pytest.mark.parametrize("precision", ["single", "double"])
def test_the_files_hold_the_same_bits_and_the_nearest_answers(folder, precision):
    for p in testing.problems(0, precision):
        A, b, x = (scipy.io.mmread(folder / f"{p}-{precision}.{part}.mtx") for part in "Abx")
        assert (A == p.A).all() and (b[:, 0] == p.b).all()
        for near, exact in zip(x[:, 0].astype(p.A.dtype), map(Fraction, map(str, p.x_hat))):
            others = (np.nextafter(near, p.A.dtype.type(end)) for end in (-np.inf, np.inf))
            assert all(abs(Fraction(float(near)) - exact) <= abs(Fraction(float(y)) - exact) for y in others)


def test_a_seed_keeps_its_bits():
    data = b"".join(p.A.astype("<f8").tobytes() + p.b.astype("<f8").tobytes() for p in testing.problems(0))
    assert hashlib.sha256(data).hexdigest()[:16] == "cbb40fa2025fbf7b"


def test_a_folder_of_results_is_judged_in_one_table(folder, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("results").mkdir()
    assert main(["audit", str(folder), "results"]) == 2
    for p in testing.problems()[:3]:
        Path(f"results/{p}-double.txt").write_text(" ".join(f"{x:.16E}".replace("E", "D") for x in p.x))
    assert main(["audit", str(folder), "results"]) == 0
    Path("results/timestamps-single.txt").write_text("-nan\n1\n")
    assert main(["audit", str(folder), "results"]) == 1
    assert "3 of 4 results are stable" in (table := capsys.readouterr().out) and "nan or inf" in table
    Path("results/huge-double.txt").write_text("")
    Path("results/misnamed.txt").write_text("1")
    assert main(["audit", str(folder), "results"]) == 1
    assert "3 of 5" in (table := capsys.readouterr().out) and "misnamed.txt" in table
