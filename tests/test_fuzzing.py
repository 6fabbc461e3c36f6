"""Any input gives an answer or one of our two errors. EXACTPROJ_EXAMPLES sets how many are tried."""

import json
import os
from contextlib import suppress

import polars as pl
import pytest
from forging import leaves, resealed, with_leaf
from hypothesis import given, settings
from hypothesis import strategies as st

import exactproj as ep
from exactproj.reading.reader import Reader

many = settings(max_examples=int(os.environ.get("EXACTPROJ_EXAMPLES", "150")))

ATOMS = ["0", "1", "-1", "2", "1/2", "0.5", "1e3", "99", "a", "x", "e", "i", "pi", "oo"]
FUNCTIONS = [
    "sqrt",
    "cbrt",
    "exp",
    "log",
    "sin",
    "cos",
    "tan",
    "abs",
    "asin",
    "atan",
    "cosh",
    "gamma",
    "erf",
    "re",
    "-",
]
PIECES = [
    *ATOMS,
    *FUNCTIONS,
    *"+-*/^()[]{},;|&<=' \n√²½.\\_",
    *(
        r"\frac",
        r"\sqrt",
        r"\begin{bmatrix}",
        r"\end{bmatrix}",
        "\\\\",
        "Piecewise(",
        "True",
        "CRootOf(",
        'Symbol("',
        '")',
        "legendre(",
    ),
]
formulas = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(FUNCTIONS), inner)
        | st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner)
    ),
    max_leaves=5,
)
soup = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 3) | st.just(10**30) | st.floats() | soup | formulas,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["is", "empty", "balls", "diagonal"]), inner)
    ),
    max_leaves=5,
)
CERTIFICATES = [
    json.loads(result.derivation(detail="full").json())
    for result in (
        ep.solve("1 1; 1 a", "1 2"),
        ep.svd("1 1; 0 1"),
        ep.fit(range(1, 20), range(19), basis="1, sqrt(x)"),
        ep.approximate("x^2", degree=0, on=(0, 1)),
    )
]


def assert_the_pseudoinverse_has_the_same_rank(given):
    found = ep.pinv(given)
    assert ep.pinv(found.pinv).rank == found.rank


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "input.txt"


@many
@given(soup | st.text(max_size=20) | junk)
def test_the_matrix_grammar(value):
    with suppress(ep.InputError):
        assert_the_pseudoinverse_has_the_same_rank(value)


@many
@given(formulas, formulas)
def test_an_answer_on_any_formulas_has_a_certificate_that_verifies(path, u, v):
    try:
        page = ep.solve([[u], [1]], [1, v]).derivation()
    except ep.InputError:
        return
    assert page.text() and page.html()
    page.save(path, form="json")
    assert ep.verify(path) > 0


@many
@given(st.lists(st.sampled_from([*'0123.,;\t\n\n\n "#-/xy', "\r\n", "e5", "NA", "2024-01-02", "1,2\n"]), max_size=25))
def test_the_table_reader(path, pieces):
    path.write_text("".join(pieces))
    with suppress(ep.InputError):
        assert ep.fit(data=path).rows_used > 0
    with suppress(ep.InputError):
        assert_the_pseudoinverse_has_the_same_rank(path)


KEYS = "A b x y onto f on degree basis weights ridge subject_to"
KEYS += " method detail data floats symbols dimension skip dates title response"


@many
@given(
    st.sampled_from(["solve", "project", "projector", "qr", "svd", "fit", "approximate"]),
    st.dictionaries(st.sampled_from(KEYS.split()), junk, max_size=2),
)
def test_the_problem_file(path, kind, changes):
    sound = {"solve": "A b", "project": "b onto", "fit": "x y", "approximate": "f on"}.get(kind, "A").split()
    problem = {key: "x" if key == "f" else [1, 2] for key in sound} | changes
    lines = (
        f"{key} = {json.dumps(value)}".replace("NaN", "nan").replace("Infinity", "inf")
        for key, value in problem.items()
    )
    path.write_text("\n".join(["version = 1", "[[problem]]", f'kind = "{kind}"', *lines]))
    with suppress(ep.InputError):
        assert ep.sheet(path).text()


@many
@given(st.sampled_from(CERTIFICATES), st.randoms(), junk)
def test_the_certificate_reader(path, whole, dice, value):
    place = dice.choice(list(leaves(whole)))[0]
    changed = with_leaf(whole, place[: dice.randint(1, len(place) + 3)], value)
    path.write_text(resealed(changed))
    with suppress(ep.VerificationError):
        ep.verify(path)
        for name in whole["answer"].keys() - {"conditions", "is_exact"}:
            if (new := changed["answer"][name]) != (old := whole["answer"][name]):  # it can only be written another way
                assert Reader().matrix([new], name).to_sympy().equals(Reader().matrix([old], name).to_sympy())


TABLE = {
    "y": [3, 1, 4, 1, 5, 9, 2, 6],
    "x": [1, 2, 3, 4, 5, 6, 7, 9],
    "a b": [0, -1, 2, 2, 1, 0, 5, 3],
    "g": list("uvuvwuvw"),
}
TERMS = [
    "x",
    "y",
    "g",
    "`a b`",
    "1",
    "0",
    ".",
    "factor(x)",
    "factor(g)",
    "I(x^2)",
    "log(x)",
    "sqrt(`a b`)",
    "I(1/x)",
    "log(g)",
]
models = st.recursive(
    st.sampled_from(TERMS),
    lambda inner: st.builds("{} {} {}".format, inner, st.sampled_from("+++-**::/"), inner) | inner.map("({})^2".format),
    max_leaves=4,
)


@many
@given(
    st.builds("{} ~ {}".format, st.sampled_from(["y"] * 5 + ["log(y)", "g", "y + x"]), models)
    | st.lists(st.sampled_from([*TERMS, *"~~+-*:/^()`|%, 2", "I(", "%in%"]), max_size=8).map("".join)
)
def test_model_formulas(formula):
    with suppress(ep.InputError):
        found = ep.fit(data=pl.DataFrame(TABLE), formula=formula)
        assert sum(row.df for row in found.anova()) <= found.rows_used
        assert found.derivation().text()


QUIZ_KEYS = [
    "kind",
    "shape",
    "rank",
    "ask",
    "points",
    "room",
    "title",
    "statement",
    "remark",
    "method",
    "A",
    "b",
    "x",
    "y",
    "claim",
]
KINDS = ["solve", "project", "plane", "qr", "fit", "text", "prove", "svd", "pinv", "approximate"]
toml_values = st.sampled_from(
    [
        "0",
        "2",
        "-1",
        "2.5",
        "nan",
        "inf",
        "true",
        "[]",
        "{}",
        "[3, 2]",
        "[2, 3]",
        "[0, 0]",
        "[[1, 2], [3, 4]]",
        "2020-01-01",
    ]
    + ['""', '"x_hat"', '"1 2"', '"1 1; 1 2"', '"qr"', '"$x"', '["Q", 1]', "{ x_hat = 1 }", '{ P = "a" }', "{ Q = -1 }"]
)


@many
@given(
    st.sampled_from([{}] * 20 + [{key: value} for key in ("seed", "tolerance") for value in ("0", "-1", "nan")]),
    st.sampled_from(KINDS),
    st.dictionaries(st.sampled_from(QUIZ_KEYS), toml_values, max_size=2),
)
def test_quiz_files(path, top, kind, keys):
    lines = [{"version": "1"} | top, {"kind": f'"{kind}"'} | keys]
    text = "\n[[problem]]\n".join("\n".join(f"{key} = {value}" for key, value in part.items()) for part in lines)
    path.with_suffix(".toml").write_text(text, "utf-8")
    with suppress(ep.InputError):
        quiz = ep.quiz(path.with_suffix(".toml"), versions=1)
        assert quiz.questions().text() and quiz.key().text()


ANSWERED = [
    ep.solve("1 1; 1 2; 1 3", "2 2 4"),
    ep.solve("x + y = 1; x + y = 2"),
    ep.qr("1 1; 0 1"),
    ep.svd("1 1; 0 1"),
    ep.gram_schmidt("1, x", on=(0, 1)),
    ep.fit([1, 2, 4], [3, 12, 50], model="power"),
    ep.fit([1, 2, 3], [2, 2, 4]),
]
answers = soup | formulas | st.builds("{}, {}".format, formulas, formulas) | formulas.map("y = {}".format)


@many
@given(st.sampled_from(ANSWERED), answers, st.sampled_from([None, "0.01"]), st.data())
def test_a_students_answer(result, answer, tolerance, data):
    name = data.draw(st.sampled_from(sorted(result.topic.named)))
    with suppress(ep.InputError):
        verdict = ep.check(result, tolerance=tolerance, **{name: answer})
        assert verdict.correct != bool(verdict.failed)


@pytest.mark.parametrize("other", ["1", "e"])
def test_a_high_power_of_e_stays_whole_and_its_certificate_verifies(path, other):
    found = ep.solve([["exp(99)"], [1]], [1, other])
    found.derivation().save(path, form="json")
    assert ep.verify(path) > 0 and len(str(found.x_hat[0])) < 40


def test_a_power_that_sympy_never_finishes_is_refused():
    with pytest.raises(ep.InputError, match="no value"):
        ep.pinv([["oo^(i + oo)"]])


@pytest.mark.parametrize(
    "entry", ["(2^i)/2", "(-a)^(pi/2)", "(1 - a)^(pi/2)", "sqrt(e) + a", "sqrt(a)^(-a)", "0.5^tan(a)"]
)
def test_a_certificate_with_an_unusual_power_verifies(path, entry):
    ep.solve([[entry], [1]], [1, 0]).derivation().save(path, form="json")
    assert ep.verify(path) > 0
