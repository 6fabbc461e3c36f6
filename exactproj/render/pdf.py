"""PDF, through a TeX engine on the PATH."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from exactproj.errors import InputError

_BATCH = ("-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape")
ENGINES = {"pdflatex": _BATCH, "xelatex": _BATCH, "lualatex": _BATCH, "tectonic": ("--untrusted",)}


def engine() -> list[str]:
    for name, options in ENGINES.items():
        if path := shutil.which(name):
            return [path, *options]
    raise InputError(
        "a PDF needs TeX, and no pdflatex, xelatex, lualatex or tectonic is on the PATH. Install "
        "TeX Live, MacTeX or MiKTeX (on Debian: apt install texlive-latex-recommended lmodern), "
        "or save as .html and print that, or as .tex and compile it elsewhere"
    )


def typeset(latex: str, pictures: Mapping[str, bytes]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in {"page.tex": latex.encode(), **pictures}.items():
            Path(folder, name).write_bytes(content)
        done = subprocess.run([*engine(), "page.tex"], cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            log = (done.stdout + done.stderr).decode(errors="replace")
            complaint = re.search(r"^(!|error).*", log, re.MULTILINE)
            raise InputError(f"TeX could not make the PDF: {complaint[0] if complaint else log[-300:]}")
        return Path(folder, "page.pdf").read_bytes()
