import re
import shutil
import subprocess

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

matplotlib.use("agg")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def typeset(tmp_path):
    """Compiles LaTeX, and fails on any error or overfull box."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def compile_(latex, folder=tmp_path):
        (tmp_path / "page.tex").write_text(latex, "utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", f"-output-directory={tmp_path}"]
        done = subprocess.run(
            [*command, tmp_path / "page.tex"], cwd=folder, capture_output=True, text=True, errors="replace"
        )
        assert re.findall(r"^(?:!|Overfull).*", done.stdout, re.MULTILINE) == []
        assert done.returncode == 0

    return compile_


@pytest.fixture
def saved(tmp_path):
    """Writes a file, and returns its path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
