"""What a page works out, and in what order."""

import re

import pytest
from mpl_toolkits.mplot3d import proj3d

import exactproj as ep
from exactproj.cli import main

LINE = "1 1; 1 2; 1 3", "2 2 4"
RESULTS = {
    "solve": lambda: ep.solve(*LINE),
    "dependent": lambda: ep.solve("1 2 1; 2 4 0; 1 2 1", "1 1 3", weights="1 2 1"),
    "plane": lambda: ep.project("1 1 1", "x + 2y + 2z = 14"),
    "line": lambda: ep.project("1 1 a", "x + y = 1; y + z = 0"),
    "projector": lambda: ep.projector("x = y + z"),
    "complement": lambda: ep.complement("1; 2; 2"),
    "gram_schmidt": lambda: ep.gram_schmidt("(1, 1, 0), (2, 2, 0), (1, 0, 1)"),
    "qr": lambda: ep.qr("3 1; 4 2"),
    "svd": lambda: ep.svd("3 0; 4 5; 0 0", full=True),
    "pinv": lambda: ep.pinv("1 2; 2 4"),
    "fit": lambda: ep.fit([0, 1, 2, 4], [1, 3, 2, 6]),
    "approximate": lambda: ep.approximate("x^2", on=(0, 1)),
}


@pytest.mark.parametrize("name", RESULTS)
def test_every_value_can_be_asked_for_by_every_route(name, saved):
    result = RESULTS[name]()
    names = [key for key in result.topic.named if key != "P" or name not in ("plane", "line")]
    for k, key in enumerate(names * 2):
        page = result.derivation(
            result.methods[k % len(result.methods)], "full" if k < len(names) else "answer", ask=[key]
        )
        assert re.search("┌|unique|statistic", page.text()) and "Checks" not in page.text()
        assert ep.verify(saved(page.json(), "page.json")) > 0
        assert "┌" not in (question := result.question(ask=[key]).text()) and "Give " in question


def test_a_page_stops_at_what_was_asked():
    result = ep.solve(*LINE)
    assert not re.search(r"\b[pPe] =", result.derivation(ask="x_hat").text())
    assert "x̂ =" not in result.derivation(ask="P").text() and "√" not in result.derivation(ask="projection").text()
    assert "Whenever" in result.derivation().text() and "P² = P" in result.derivation(proofs=False).text()
    assert "√" not in ep.qr(LINE[0]).derivation(ask="orthogonal_basis").text()
    with pytest.raises(ep.InputError, match="there is no 'Q'"):
        result.derivation(ask=["Q"])


def test_a_fit_keeps_r_squared_without_proofs_and_has_no_table_in_its_answer():
    found = ep.fit([1, 2, 3, 4], [1, 1, 1, 2])
    assert "R²" in found.derivation(proofs=False).text() and "R²" not in found.derivation(detail="answer").text()


@pytest.mark.parametrize("name", RESULTS)
def test_no_route_prints_an_idle_root(name, typeset):
    result = RESULTS[name]()
    pages = [result.derivation(method, "full") for method in result.methods]
    assert not [page for page in pages if re.search(r"√(1|4|9|16|25)\b", page.text())]
    typeset(pages[-1].latex())


def test_nothing_is_used_before_it_is_found():
    text = ep.solve("1 0 1; 0 1 1; 1 1 0; 1 1 1", "1 2 3 4").derivation(proofs=False).text()
    assert text.index("To invert") < text.index("P = A(AᵀA)⁻¹Aᵀ")
    text = ep.solve(*LINE).derivation("qr", "full", proofs=False).text()
    steps = ["u₁ᵀa₂ = 1·1 + 1·2 + 1·3 = 6", "u₂ = ", "q₂ = ", "r₁,₂ = ", "x̂₂ = ", "x̂₁ = ", "P = QQᵀ"]
    assert sorted(steps, key=text.index) == steps and "⁻¹" not in text
    text = ep.svd("3 0; 4 5").derivation(detail="full").text()
    assert text.index("AᵀA - λ₁I") < text.index("The row operations") < text.index("w₁ = ")


def test_a_page_takes_the_route_of_a_book():
    assert "AᵀA" not in ep.project("1 1 1", "x - 2y - z = 0").derivation().text()
    assert "Row-reduce" not in ep.approximate("x", on=("-pi", "pi"), basis="fourier", degree=5).derivation().text()
    assert re.search(r"│ x = .* \+ t ", ep.solve("1 2; 2 4", "1 1").derivation(detail="answer").text())


def test_a_decimal_that_is_exact_follows_an_equals_sign():
    assert "-3/10 = -0.3 " in ep.solve("10", "-3").derivation().text()
    assert "-1/3 ≈ -0.333333" in ep.solve("3", "-1").derivation().text()
    assert "1/1024 ≈ 0.000976562" in ep.solve("1024", "1").derivation().text()


def test_a_style_renames_the_matrix_and_the_vector():
    style = ep.Style(matrix="X", vector="y", projection="y_hat", error="y_perp")
    text = ep.solve(*LINE).derivation(style=style).text()
    assert "XᵀXx̂ = Xᵀy" in text and "y⊥ = y - y\u0302" in text and not re.search(r"\bA\b|\bb\b", text)
    with pytest.raises(ep.InputError, match="matrix cannot be P"):
        ep.solve(*LINE).derivation(style=ep.Style(matrix="P")).text()


@pytest.mark.parametrize("onto", ["1 0; 1 1; 2 3", "1; 2; 2", "x + y - z = 5"])
def test_the_picture_has_e_upright_and_labels_its_vectors(onto):
    result = ep.project("3 -1 4", onto)
    (ax,) = result.plot().axes
    (error,) = (line for line in ax.lines if line.get_label() == "$e$")
    across, height, _ = proj3d.proj_transform(*error.get_data_3d(), ax.get_proj())
    assert height[1] - height[0] > 1000 * abs(across[1] - across[0])
    assert {"$b$", "$p$", "$e$"} <= {text.get_text() for text in ax.texts}


def test_the_command_asks_and_predicts(capsys):
    assert (
        main(["fit", "--points", "(1,1),(2,1),(3,1),(4,2)", "--at", "3.5", "-1", "--ask", "function", "--no-proofs"])
        == 0
    )
    assert re.findall(r"y\u0302\((.*?)\)", capsys.readouterr().out) == ["3.5", "-1"]
