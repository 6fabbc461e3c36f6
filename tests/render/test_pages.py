import base64
import json
import os
import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import sympy as sp
from flint import fmpz
from oracles import problem

import exactproj as ep
from exactproj.reading.reader import Reader

LINE = ("1 1; 1 2; 1 3", "2 2 4")
HOSTILE = r"<b>50% of $x$ & \input{y}_#1 [a](b) `β` 日本"


def table(m, n, top=9):
    r = random.Random(m * n)
    return [[r.randint(-top, top) for _ in range(n)] for _ in range(m)]


def hostile_fit():
    return ep.fit(HOSTILE, "y", data={HOSTILE: [1, 2, 3, 5], "y": [2, 2, 4, 4]})


AWKWARD = {
    "twelve columns": lambda: ep.solve(table(15, 12), table(15, 1)),
    "eighty rows": lambda: ep.solve(table(80, 3), table(80, 1)),
    "wide": lambda: ep.solve(table(3, 150), table(3, 1)),
    "long numbers": lambda: ep.solve(table(3, 2, 10**1200), table(3, 1)),
    "large projector": lambda: ep.projector(table(13, 4, 99)),
    "general line": lambda: ep.solve("1 t1; 1 t2; 1 t3; 1 t4", "y1 y2 y3 y4"),
    "five roots": lambda: ep.projector("1 sqrt(2); sqrt(3) 1; sqrt(5) sqrt(7); 1 sqrt(11)"),
    "odd symbols": lambda: ep.solve([[sp.Symbol(HOSTILE), 1], [sp.Symbol("local"), 2], ["b", 1]], "1 2 e"),
    "qr": lambda: ep.qr(table(9, 6, 99)),
    "listed vectors": lambda: ep.qr("sin(t) cos(t) cos(t); cos(t) 0 1; 2 -1 2"),
    "long determinant": lambda: ep.pinv("1/2 -1/2; -65/63 74/63; 11/10 -7/10; 2/3 -1"),
    "long row operations": lambda: ep.solve("cbrt(2) 1 2; sqrt(2)i 2 -1; 1 sqrt(2)i cbrt(2); 2 1 1", "1 cbrt(2) 2 1"),
    "svd": lambda: ep.svd(table(5, 4)),
    "zero": lambda: ep.svd("0 0; 0 0"),
    "fourier": lambda: ep.approximate("Piecewise((1, x < 0), (x, True))", basis="fourier", degree=2, on=("-pi", "pi")),
    "degree nine": lambda: ep.fit([k / 7.3 for k in range(30)], table(30, 1), degree=9),
    "enclosed": lambda: ep.fit(range(1, 200), table(199, 1), basis="1, log(x)"),
    "odd column": hostile_fit,
}


@pytest.fixture(scope="module", params=AWKWARD)
def page(request):
    return AWKWARD[request.param]().derivation(detail="full", plot=False)


def test_text_fits_eighty_columns(page):
    plain = page.text(ascii_only=True)
    for text in (page.text().replace("\u0302", ""), plain):
        passages = [part for part in text.split("\n\n") if "std. error" not in part]  # that table is never broken
        assert max(map(len, "\n".join(passages).splitlines())) <= 80
    assert plain.isascii()


def test_latex_compiles_within_its_margins(page, typeset):
    typeset(page.latex())


def test_a_fragment_fits_a_standard_article(page, typeset):
    preamble = r"\documentclass{article}\usepackage{amsmath,graphicx}\sloppy\begin{document}"
    typeset(preamble + page.latex(fragment=True) + r"\end{document}")


def test_html_is_well_formed_mathml_with_no_latex_left(page):
    assert (formulas := re.findall("<math.*?</math>", page.html()))
    for markup in formulas:
        assert "\\" not in "".join(ElementTree.fromstring(markup).itertext())


def test_the_certificate_verifies(page, saved):
    assert ep.verify(saved(page.json(), "page.json")) > 0


def test_the_founding_derivation_tells_the_argument():
    page = ep.solve(*LINE).derivation().text()
    story = [
        "Aᵀ(b - Ax̂) = 0",
        "AᵀAx̂ = Aᵀb",
        "x̂ = (AᵀA)⁻¹Aᵀb",
        "p = Ax̂ = Pb",
        "For these numbers",
        "Pe = 0",
        "Whenever A has",
    ]
    assert [page.index(step) for step in story] == sorted(page.index(step) for step in story)
    assert "R₂ ←" not in page and "R₂ ← R₂ - 2R₁" in ep.solve(*LINE).derivation(detail="full").text()


@pytest.mark.parametrize(
    ("A", "b", "phrase"),
    [("1; 2", "1 1", "single column"), ("1 1; 1 -1; 1 0", "1 2 4", "orthogonal"), (LINE[0], "1 2 3", "solved exactly")],
)
def test_the_short_routes(A, b, phrase):
    assert phrase in ep.solve(A, b).derivation().text()


@pytest.mark.parametrize("kind", ["fraction", "complex", "radical", "parameter", "angle", "constant"])
def test_printed_latex_reads_back_as_the_value(kind):
    compared = 0
    for seed in range(12):
        found = ep.projector(problem(kind, seed)[0])
        latex = found.derivation(detail="answer").latex()
        boxed = re.search(r"\\boxed\{P = (.*?\\end\{bmatrix\})", latex)
        if boxed and not re.search(r"dots|approx|\bD\b", boxed[1]):
            printed = Reader().matrix(boxed[1], "P").to_sympy()
            assert (printed - found.P).subs({"a": 3, "t": 2}).evalf(40).norm() < 1e-30
            compared += 1
    assert compared >= 4


def test_answers_past_the_interpreters_limit_print_in_full():
    digits = str(fmpz(7) ** 6000)
    page = ep.solve([[3]], [7**6000]).derivation()
    assert digits in re.sub(r"\s", "", page.text())
    assert json.loads(page.json())["answer"]["x_hat"] == [f"{digits}/3"]


def test_style():
    style = ep.Style(brackets="round", solution="star", transpose="prime", projection="b_hat", error="r")
    page = ep.solve(*LINE).derivation(style=style)
    assert "A′(b - Ax*) = 0" in page.text() and "r = b - b̂" in page.text()
    assert "pmatrix" in page.latex() and "bmatrix" not in page.latex()
    with pytest.raises(ep.InputError, match="names something else"):
        ep.solve(*LINE).derivation(style=ep.Style(error="b")).text()


def test_the_adjoint_is_shown_only_when_it_matters():
    assert "ᴴ" in ep.solve("1; i", "1 2").derivation().text()
    assert "ᴴ" not in ep.solve("1; sqrt(2)", "1 2").derivation().text()


def test_users_words_stay_words():
    page = hostile_fit().derivation()
    assert "<b>" not in page.html() and "&lt;b&gt;50%" in page.html()
    assert r"\input" not in page.latex()
    assert not re.search(r"<b>|\$x\$ &|\[a\]\(b\)|`", page.markdown())
    assert HOSTILE in [ax.get_xlabel() for ax in hostile_fit().plot().axes]


def test_markdown_has_nothing_in_its_formulas_that_markdown_would_eat(page):
    assert (formulas := re.findall(r"\$\$?([^$]+)\$", page.markdown().replace("$$", "$")))
    for formula in formulas:
        assert not re.search(r"\\[\\,;{}|]|\*|\S_|_\S|\n[-+>#=] ", formula.replace("\\\\\n", "\n"))  # \\ may end a line


def test_pdf(typeset):
    assert ep.fit([1, 2, 3], [2, 2, 4]).derivation().pdf().startswith(b"%PDF")


def test_without_tex_the_message_says_what_to_do_and_nothing_is_lost(monkeypatch, saved):
    monkeypatch.setenv("PATH", "")
    path = saved("old", "page.pdf")
    with pytest.raises(ep.InputError, match="Install TeX"):
        ep.solve(*LINE).derivation().save(path)
    assert path.read_text() == "old"


def test_a_large_result_shows_a_summary_and_forms_no_projector():
    found = ep.solve(table(6000, 40, 99), table(6000, 1))  # its P is past the limit
    assert len(found._repr_markdown_()) < 3100 and len(repr(found)) < 3100
    assert r"\frac{2}{3}" in ep.solve(*LINE)._repr_markdown_()


@pytest.mark.parametrize("width", [360, 1000])
def test_html_in_a_browser(width, saved, tmp_path):
    """Inside a frame, since a headless window cannot be as narrow as a phone."""
    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    html = ep.solve(*LINE).derivation(detail="full", plot=True).html()
    assert not re.search("<script|<link|https?:", html)
    encoded = base64.b64encode(html.encode()).decode()
    probe = f"""<iframe width={width}></iframe><script>
      const page = document.querySelector("iframe").contentDocument;
      page.write(new TextDecoder().decode(Uint8Array.from(atob("{encoded}"), c => c.charCodeAt(0))));
      page.close();
      onload = () => document.body.textContent = JSON.stringify({{
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        fraction: [...page.querySelector("mfrac").children].map(part => part.getBoundingClientRect().top),
        folded: !page.querySelector("details").open,
        picture: page.querySelector("img").naturalWidth}});
    </script>"""
    options = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    options += " --disable-component-update --disable-sync --virtual-time-budget=3000 --dump-dom"
    options += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *options.split(), f"--user-data-dir={tmp_path}/profile", saved(probe, "probe.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    seen = json.loads(re.search("<body>(.*)</body>", shown)[1])
    assert seen["overflow"] <= 0 and seen["folded"] and seen["picture"] > 0
    assert seen["fraction"][0] < seen["fraction"][1]


def test_documents_with_names_in_other_letters_keep_their_own_pictures(tmp_path):
    for name in ("задача", "ответы"):
        ep.fit([1, 2, 3], [2, 2, 4]).derivation(plot=True).save(tmp_path / f"{name}.md")
    assert len(list(tmp_path.glob("*.png"))) == 2


@pytest.mark.parametrize("assumed", [{"positive": True, "integer": True}, {"nonpositive": True}])
def test_an_exported_test_knows_every_assumption(assumed):
    exec(ep.qr([[sp.Symbol("n", **assumed)], [0]]).derivation().written("pytest"), names := {})
    tests = [test for name, test in names.items() if name.startswith("test_qr")]
    assert tests and [test() for test in tests] == [None] * len(tests)
