"""The examples in the docs run, their links lead somewhere, and the gallery is up to date."""

import doctest
import inspect
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import nbclient
import nbformat
import pytest

import exactproj as ep
from exactproj import limits
from exactproj.cli import main

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("derivations/*.md")])
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def label(path):
    return path.relative_to(ROOT).as_posix()


class Terminal(StringIO):
    encoding = "utf-8"


def run_commands(block):
    for command, expected in re.findall(r"^\$ exactproj (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        with redirect_stdout(Terminal()) as shown, redirect_stderr(shown):
            status = main(shlex.split(command))
        assert status == shown.getvalue().startswith("Not correct"), shown.getvalue()
        assert doctest.OutputChecker().check_output(expected or "...", shown.getvalue(), LOOSELY), shown.getvalue()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(pycon|console)", page.read_text("utf-8"))], ids=label
)
def test_examples(page, tmp_path, monkeypatch):
    """A block with a name after its language is that file."""
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, file, body in re.findall(r"^```(\w+) ?(.*)\n((?s:.*?))^```", page.read_text("utf-8"), re.MULTILINE):
        if file:
            Path(file).write_text(body, "utf-8")
        if language == "console":
            run_commands(body)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=LOOSELY).run(example, clear_globs=False).failed
            names = example.globs
        elif language == "python":
            done = subprocess.run([sys.executable, "-m", "pytest", "-q", file], capture_output=True, text=True)
            assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=label)
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (target := page.parent / file).exists()
        headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub("[^a-z0-9 -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_page_of_limits_has_each_one():
    listed = re.findall(r"^\| `(\w+)` \| ([0-9,]+) ", (ROOT / "docs/limits.md").read_text("utf-8"), re.MULTILINE)
    assert dict(listed) == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}


def test_the_notebook_runs_and_shows_mathematics(tmp_path):
    notebook = nbclient.execute(nbformat.read(ROOT / "docs/tour.ipynb", 4), cwd=tmp_path)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())]
    assert r"\frac{2}{3}" in shown[0]["text/markdown"]
    assert any("image/png" in data for data in shown)


@pytest.mark.parametrize("source", sorted(ROOT.glob("derivations/*.toml")), ids=label)
class TestGallery:
    def test_it_is_what_the_engine_writes(self, source, tmp_path):
        ep.sheet(source).save(fresh := tmp_path / f"{source.stem}.tex")
        assert fresh.read_text("utf-8") == source.with_suffix(".tex").read_text("utf-8")

    def test_it_compiles(self, source, typeset):
        typeset(source.with_suffix(".tex").read_text("utf-8"), source.parent)


def test_every_public_function_and_method_has_a_signature():
    results = ep.fit([1, 2, 3], [2, 2, 4]), ep.solve("1; 2", "1 1"), ep.approximate("x", on=(0, 1))
    members = [getattr(type(result), name, None) for result in results for name in dir(result) if name[0] != "_"]
    functions = list(filter(inspect.isfunction, [*(getattr(ep, name) for name in ep.__all__), *members]))
    assert len(functions) > 30 and all(map(inspect.signature, functions))
