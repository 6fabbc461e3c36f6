from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from sympy import Matrix, Rational

import exactproj as ep
from exactproj.reading.reader import Reader
from exactproj.render.source import source

M = Matrix([[1, Rational(-1, 2)], [3, 4]])
a, t = sp.symbols("a t")


def read(value, **options):
    return Reader(**options).matrix(value, "A").to_sympy()


@pytest.mark.parametrize(
    "value",
    [
        "1 -1/2; 3 4",
        "1 -0.5\n3 4\n",
        "1\t−½\r\n3\t4",
        "A = [1, -1/2; 3, 4];",
        "[1 3; -.5 4]'",
        "1/2 [2 -1; 6 8]",
        "-[-2, 1; -6, -8]/2",
        "(1/2)*((2, -1), (6, 8))",
        "[[1,-0.5],[3,4]]",
        "((1,-1/2),(3,4))",
        "{{1,-1/2},{3,Sqrt[16]}}",
        "1 1/2 - 1; 3 2 * 2",
        str(np.array([[1, -0.5], [3, 4]])),
        repr(np.array([[1, -0.5], [3, 4]], np.float32)),
        str(np.array([[1, -0.5], [3, 4]], complex)),
        repr(M),
        sp.latex(M),
        r"$\begin{pmatrix} 1 & -\frac12 \\[2pt] \sqrt{9} & 4 \\ \end{pmatrix}$",
        r"\frac{1}{2}\begin{bmatrix} 2 & -1 \\ 6 & 8 \end{bmatrix}",
        [[1, Fraction(-1, 2)], [Decimal(3), np.int8(4)]],
        np.array([[1, -0.5], [3, 4]]),
        pd.DataFrame({"u": [1, 3], "v": [-0.5, 4]}),
        M.evalf(),
    ],
)
def test_a_matrix_in_every_pasted_form(value):
    assert read(value) == M


@pytest.mark.parametrize(
    ("value", "meaning"),
    [
        ("1e-6", Rational(1, 10**6)),
        ("2 sqrt(3)", 2 * sp.sqrt(3)),
        ("1+2i", 1 + 2 * sp.I),
        ("1+2j", 1 + 2 * sp.I),
        ("-a^2", -(a**2)),
        ("2^3^2", 512),
        ("sin(2πt)", sp.sin(2 * sp.pi * t)),
        ("2**-1", Rational(1, 2)),
        (r"\cos^2 t", sp.cos(t) ** 2),
        (r"\sqrt[3]{-8}\cdot\pi", -2 * sp.pi),
        ("√2a²", sp.sqrt(2) * a**2),
        ("|a-1|", sp.Abs(a - 1)),
        ("Piecewise((a, 0 < a < 1), (0, True))", sp.Piecewise((a, (a > 0) & (a < 1)), (0, True))),
        (1 / 3, Rational(1, 3)),
        (0.12345, Rational(12345, 100000)),
        (0.1 + 0.2, Rational("0.30000000000000004")),
        (np.float32(0.1), Rational(1, 10)),
        (0.5 - 0.1j, Rational(1, 2) - sp.I / 10),
    ],
)
def test_what_a_number_means(value, meaning):
    assert Reader().expression(value) == meaning


@given(st.integers(-1000, 1000), st.integers(1, 1000))
def test_the_float_of_a_small_fraction_is_that_fraction(p, q):
    assert Reader().expression(p / q) == Rational(p, q)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_float_reads_back_as_itself(x):
    assert float(Fraction(str(Reader().expression(x)))) == x
    assert Reader("binary").expression(x) == Rational(*x.as_integer_ratio())


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([[1, 2], [3]], "A: row 2 has 1 entry, row 1 has 2"),
        ([], "empty"),
        ("1 2; 3 4/0", "row 2, entry 2: division by zero"),
        ([[float("nan")]], "nan"),
        ([[None]], "row 1, entry 1"),
        ("1e999999999", "limit"),
        ("9^9^9", "limit"),
        ("exp(exp(99))", "limit"),
        ("exp(1e3)^(1e3+a)", "limit"),
        ("((1+a)^400+1)^400", "limit"),
        ("(" * 999 + "1" + ")" * 999, "limit"),
        ("[1 2; 3 4", "not closed"),
        ("1,5 2,5", "cannot read"),
        ("1, 2 -3", "one entry or two"),
        ("[1 2 ... 9]", "ellipsis"),
        ("(-8)^(1/3)", "real root"),
        ("0.1(6)", "repeating decimal"),
        ("foo(2)", "unknown function"),
        ([[sp.Symbol("z", complex=True)]], "parameters are real"),
        ([[f"sqrt({p})" for p in sp.primerange(40)]], "degree of the field"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(value, cause):
    with pytest.raises(ep.InputError, match=cause):
        read(value)


def test_symbols_must_be_names():
    with pytest.raises(ep.InputError, match="symbols"):
        ep.pinv("1", symbols=-1)


def test_text_is_never_run(tmp_path):
    with pytest.raises(ep.InputError):
        read([[f"__import__('pathlib').Path('{tmp_path}/ran').touch()"]])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a", "x_1", "E", "S", "gamma", "lambda", "j", 'odd "name" (%)'])
def test_source_text_is_read_back_by_sympy_and_by_the_grammar(name):
    s = sp.Symbol(name)
    for expr in (
        -(s**2) / 3 + 1,
        sp.sqrt(6) / 6 * sp.exp(-s),
        (1 - s) ** -2 * sp.sin(s) ** 2,
        sp.cbrt(s + sp.I) / sp.pi,
    ):
        assert sp.simplify(sp.sympify(source(expr)) - expr) == 0
        assert sp.simplify(Reader().expression(source(expr)) - expr) == 0


@pytest.mark.parametrize(
    "text",
    [
        "     [,1] [,2]\n[1,]    1 -0.5\n[2,]    3  4.0",
        "     [,1]\n[1,]    1\n[2,]    3\n     [,2]\n[1,] -0.5\n[2,]  4.0",
        "     u    v\n[1,] 1 -0.5\n[2,] 3  4.0",
        "  [,1] [,2]\np    1 -0.5\nq    3  4.0",
        "A <- matrix(c(1, 3, -0.5, 4), nrow = 2)",
        "matrix(c(1, -0.5, 3, 4), 2, 2, byrow = TRUE)",
        "ans =\n\n   1.0e-02 *\n\n  100  -50\n  300  400\n",
        " Column 1\n\n 1\n 3\n\n Column 2\n\n -0.5\n 4\n",
        "2×2 Matrix{Float64}:\n 1.0  -0.5\n 3.0   4.0",
        "[   1 -1/2]\n[   3    4]",
        "matrix(QQ, 2, 2, [1, -1/2, 3, 4])",
        "Matrix(2, [1, -1/2, 3, 4])",
        "matrix ([1, -1/2], [3, 4])",
        "torch.tensor([[1.0, -0.5], [3.0, 4.0]], dtype=torch.float64)",
        "1:-1.5:-0.5; 3:4",
        "U = span{(1, 3)^T, (-1/2, 4)^T}",
        r"\operatorname{span}\left\{\begin{bmatrix}1\\3\end{bmatrix}, \begin{bmatrix}-\frac12\\4\end{bmatrix}\right\}",
        "Span(<1, 3>, 1/2 (-1, 8))",
        "[1 3]', [-1/2 4]'",
    ],
)
def test_a_matrix_as_other_systems_write_it(text):
    assert read(text) == M


def test_a_vector_that_r_has_printed_over_two_lines():
    assert list(read(" [1] 5 6 7\n [4] 8")) == [5, 6, 7, 8]
    with pytest.raises(ep.InputError, match=r"should start with \[4\]"):
        read(" [1] 5 6 7\n [7] 8")


@pytest.mark.parametrize(
    "text",
    [
        *(
            "cos pi/3",
            "sin 2(a+1)",
            "sin 2*t",
            "sqrt 2/2",
            "e^-2a",
            "e^2a",
            "e^i pi",
            "e^-a/2",
            "2^1/2",
            "1/2a",
            "1/2pi",
        ),
        *(r"2\frac{1}{2}", r"-3\frac12", "1.5x10^3", "2 X 10³", "sint", "atan2(1)", "2j + j", "j + 2j"),
        *("\frac{1}{2}", "2\times3", "\theta", "\beta"),
    ],
)
def test_a_formula_with_two_readings_is_refused(text):
    with pytest.raises(ep.InputError):
        read([[text]])


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("log_2(8)", 3),
        (r"\log_{10} 100", 2),
        ("log₂ a", sp.log(a, 2)),
        ("a^2t", a**2 * t),
        ("e^-t sin t", sp.exp(-t) * sp.sin(t)),
        ("cos t * sin t", sp.cos(t) * sp.sin(t)),
        ("1/2 a", a / 2),
        (r"2\frac{a}{3}", 2 * a / 3),
        ("$1,200.50", Rational(2401, 2)),
        ("- 3 %", -3),
        ("TRUE", 1),
        ("18:00", Rational(3, 4)),
        ("1.5D+02", 150),
    ],
)
def test_a_formula_with_one_reading(text, meaning):
    assert sp.simplify(read([[text]])[0] - meaning) == 0


@pytest.mark.parametrize("text", ["1,000; 2,000", "1 000 2 000", "1,5, 2,5", "$1,200", "10:15 10:30", "4:1", "1:1e9"])
def test_pasted_numbers_with_two_readings_are_refused(text):
    with pytest.raises(ep.InputError):
        read(text)


def test_a_list_of_vectors_is_never_silently_rows():
    for call in (ep.qr, ep.projector):
        with pytest.raises(ep.InputError, match="vectors or rows"):
            call("[0, 3], [1, 4]")
    assert list(ep.qr("{(0, 3), (1, 4)}").Q[:, 0]) == [0, 1] == list(ep.qr("span{[0 3], [1 4]}").Q[:, 0])
    assert "one of its rows" in ep.pinv("[0, 3], [1, 4]").derivation().text()


def test_the_page_says_what_j_is():
    assert "j of the input is that unit" in ep.solve("1", "2j").derivation().text()
    assert ep.solve("1", "2j", symbols="j").x_hat[0] == 2 * sp.Symbol("j")


@pytest.mark.parametrize("text", ['b = "\\frac{1}{2}"', 'b = "2\\nu"', 'b = "1"\ntitle = "The \\beta case"'])
def test_a_backslash_that_toml_took_is_noticed(text, saved):
    with pytest.raises(ep.InputError, match="single quotes"):
        ep.sheet(saved(f'version = 1\n[[problem]]\nA = "1"\n{text}', "week.toml"))


@pytest.mark.parametrize("text", ["(1,1,0) (0,0,1)", "(1,1,0); (0,0,1)", "(1,1,0)\n(0,0,1)", "[1 1 0] [0 0 1]"])
def test_vectors_are_no_rows_whatever_stands_between_them(text):
    with pytest.raises(ep.InputError, match="vectors or rows"):
        ep.projector(text)


@pytest.mark.parametrize("text", ["⟨(1,1,0), (0,0,1)⟩", "<(1,1,0),(0,0,1)>", "span([[1,1,0],[0,0,1]])"])
def test_other_spellings_of_a_span(text):
    assert ep.projector(text).P == ep.projector("x = y, 0z = 0").P


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("c(1L, 2L)", [[1, 2]]),
        ("[1 + 2im, 3]", [[1 + 2 * sp.I, 3]]),
        ("[np.float64(1.5), np.int64(2)]", [[Rational(3, 2), 2]]),
        ("A = 2×2\n  1  2\n  3  4", [[1, 2], [3, 4]]),
        ("⎡1  2⎤\n⎣3  4⎦", [[1, 2], [3, 4]]),
        (r"\log_{10} 100 3", [[2, 3]]),
    ],
)
def test_numbers_as_other_programs_print_them(text, rows):
    assert read(text) == Matrix(rows)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ('[1,] 1 2\n[2,] 3 4\n [ reached getOption("max.print") -- omitted 3 rows ]', {}, "leaves entries out"),
        ("1.5 × 10-3", {}, "raised exponent"),
        ("1,5;2,5", {"decimal": ","}, "describes files"),
    ],
)
def test_text_that_is_not_what_it_seems(text, options, cause):
    with pytest.raises(ep.InputError, match=cause):
        read(text, **options)


@pytest.mark.parametrize("entry", ["i", "sqrt(-1)", "(-1)^(1/2)", "√(-1)"])
def test_a_prime_conjugates_however_the_entry_is_written(entry):
    assert ep.solve("1 0 0; 0 1 0; 0 0 1", f"[{entry} a 2e3]'").x_hat == sp.Matrix([-sp.I, sp.Symbol("a"), 2000])


def test_vectors_and_weights_with_different_indexes_are_refused():
    vectors, weights = pd.DataFrame({"u": [1, 2]}, list("ab")), pd.Series([1, 3], list("ba"))
    with pytest.raises(ep.InputError, match="index"):
        ep.gram_schmidt(vectors, weights=weights)
