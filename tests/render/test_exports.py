"""A page in other people's tools: pytest, pandoc, beamer and lualatex."""

import shutil
import subprocess
import warnings
from pathlib import Path

import pytest

import exactproj as ep

GALLERY = sorted((Path(__file__).parents[2] / "derivations").glob("*.toml"))
LINE = "1 1; 1 2; 1 3", "2 2 4"


def run_as_tests(source):
    names = {}
    exec(source, names)
    tests = [function for name, function in names.items() if name.startswith("test_")]
    assert tests and "exactproj" not in source
    for test in tests:
        test()


def tool(name, *arguments, folder):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    return subprocess.run([name, *arguments], cwd=folder, capture_output=True, text=True, errors="replace")


def titled(title, saved):
    return ep.sheet(saved(f"version = 1\ntitle = '{title}'\n[[problem]]\nA = '1'\nb = '1'", "s.toml"))


@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.name)
def test_plain_sympy_agrees_with_the_gallery(path):
    run_as_tests(ep.sheet(path).written("pytest"))


def test_a_test_file_computes_its_own_answer_and_can_fail():
    source = ep.solve(*LINE).derivation().written("pytest")
    assert all(line in source for line in ("P = A * (A.T * A).inv() * A.T", "same(P * e, 0)", "same(P**2, P)"))
    for right, wrong in (("b = Matrix([2, 2, 4])", "b = Matrix([2, 2, 5])"), ("2/sqrt(6)", "2/sqrt(7)")):
        with pytest.raises(AssertionError):
            run_as_tests(source.replace(right, wrong))


def test_users_text_stays_text_in_a_test_file(saved):
    text = 'version = 1\n[[problem]]\ntitle = "a\\nraise SystemExit"\nA = "lambda; exit"\nb = "1 1"\ndetail = "answer"'
    run_as_tests(ep.sheet(saved(text, "s.toml")).written("pytest"))


@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.name)
def test_markdown_goes_through_pandoc_to_word(path, tmp_path):
    (tmp_path / "page.md").write_text(ep.sheet(path, detail="full").markdown(), "utf-8")
    done = tool("pandoc", "page.md", "-o", "page.docx", folder=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_fragment_fits_a_slide(typeset, tmp_path):
    if not tool("kpsewhich", "pgfcore.sty", folder=tmp_path).stdout:
        pytest.skip("beamer's pgf is not installed")
    whole, answer = (
        ep.solve(*LINE).derivation(**how).latex(fragment=True) for how in ({"detail": "full"}, {"detail": "answer"})
    )
    frames = rf"\begin{{frame}}{answer}\end{{frame}}\begin{{frame}}[allowframebreaks]{whole}\end{{frame}}"
    typeset(rf"\documentclass{{beamer}}\begin{{document}}{frames}\end{{document}}")


def test_words_reach_every_tex_engine_as_ascii(saved, typeset):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        latex = titled("20 °C ± 1 µm², naïve Łódź, ℝ³ ⊥ ß", saved).latex()
    assert latex.isascii() and "U+" not in latex and r"\textdegree" in latex
    typeset(latex)


@pytest.mark.parametrize(("title", "warning"), [("Задача", "Cyrillic fonts"), ("日本", "no glyph")])
def test_a_character_that_tex_may_lack_is_reported(title, warning, saved, typeset):
    with pytest.warns(UserWarning, match=warning):
        typeset(titled(title, saved).latex())
