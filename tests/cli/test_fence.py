"""A command on rationals does not load SymPy, and prints what the same numbers give through SymPy."""

import subprocess
import sys

import pytest
import sympy as sp
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from exactproj.exact.field import Field
from exactproj.exact.root_matrix import square_root
from exactproj.exact.rounding import rounded
from exactproj.render.latex_notation import Latex
from exactproj.render.notation import Notation
from exactproj.render.scalars import Scalars

LINE = "1 1; 1 2; 1 3"
SCRIPT = """
import sys
from exactproj.cli import main
main(sys.argv[1:])
sys.exit(", ".join({"sympy", "mpmath", "numpy"} & sys.modules.keys()) or 0)
"""


@pytest.mark.parametrize(
    "words",
    [
        *(["solve", LINE, "2 2 4", "--format", form] for form in ("text", "latex", "markdown", "html", "json")),
        ["solve", LINE, "2 2.5 -1/3", "--weights", "1 2 3", "--ridge", "1/2", "--detail", "full"],
        ["solve", "1 2; 2 4", "1 1", "--method", "pinv"],
        ["project", "1 1 3", "--onto", "span{(1, 0, 1), (0, 1, 2)}"],
        ["projector", LINE],
        ["pinv", "1 2; 2 4"],
        ["check", LINE, "2 2 4", "--x-hat", "1 2/3", "--sse", "1", "--P", "1 0 0; 0 1 0; 0 0 1"],
    ],
    ids=" ".join,
)
def test_a_command_on_rationals_loads_no_heavy_library(words):
    done = subprocess.run([sys.executable, "-c", SCRIPT, *words], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "") and done.stdout


@given(st.integers(1, 10**6), st.integers(1, 10**4))
def test_a_surd_is_printed_and_rounded_as_sympys_root_is(p, q):
    surd, theirs = square_root(Field(), fmpq(p, q)).written(0, 0), sp.sqrt(sp.Rational(p, q))
    assert all(Scalars(notation)(surd) == Scalars(notation)(theirs) for notation in (Notation(), Latex()))
    assert abs(sp.Rational(str(rounded(surd, 30))) / theirs - 1) < sp.Rational(1, 10**29)


def test_a_root_equals_only_the_same_number():
    field = Field()
    two, three = (square_root(field, fmpq(n)) for n in (2, 3))
    assert (two @ three).equals(square_root(field, fmpq(6))) and square_root(field, fmpq(6)).equals(two @ three)
    assert not two.equals(three) and not two.equals(-two) and not two.equals(two @ two)
