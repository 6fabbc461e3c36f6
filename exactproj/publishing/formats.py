"""Every format that a derivation is written in, one to a row. A renderer is imported when it is first used."""

from __future__ import annotations

import base64
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from os.path import splitext
from typing import TYPE_CHECKING, NamedTuple

from exactproj.errors import InputError, quoted

if TYPE_CHECKING:
    from exactproj.render.style import Style
    from exactproj.render.writer import Chapter


class Manuscript(NamedTuple):
    """What a format is asked to write."""

    title: str
    chapters: Sequence[Chapter]
    style: Style
    figures: Mapping[str, bytes]  # by the names that the chapters call them
    fragment: bool = False
    ascii_only: bool = False


class Format(NamedTuple):
    name: str
    suffix: str
    write: Callable[[Manuscript], str | bytes]
    figures: str = ""  # the kind of picture that it shows, if any
    holds_figures: bool = False  # inside itself, rather than in files beside it
    is_binary: bool = False
    require_tools: Callable[[], object] = lambda: None  # raises, before any work is done, if one is missing


def _text(job: Manuscript) -> str:
    from exactproj.render.text import TextWriter

    return TextWriter(job.style, ascii_only=job.ascii_only).write(job.title, job.chapters)


def _latex(job: Manuscript) -> str:
    from exactproj.render.latex import LatexWriter

    return LatexWriter(job.style, fragment=job.fragment).write(job.title, job.chapters)


def _markdown(job: Manuscript) -> str:
    from exactproj.render.markdown import MarkdownWriter

    return MarkdownWriter(job.style).write(job.title, job.chapters)


def _html(job: Manuscript) -> str:
    from dataclasses import replace

    from exactproj.render.html import HtmlWriter

    inline = {name: f"data:image/png;base64,{base64.b64encode(png).decode()}" for name, png in job.figures.items()}
    chapters = [replace(chapter, figure=inline.get(chapter.figure, "")) for chapter in job.chapters]
    return HtmlWriter(job.style, fragment=job.fragment).write(job.title, chapters)


def _json(job: Manuscript) -> str:
    from exactproj.certificates.writing import certificate

    return certificate(job.title, job.chapters)


def _pytest(job: Manuscript) -> str:
    from exactproj.render.python import as_tests

    return as_tests(job.chapters)


def _pdf(job: Manuscript) -> bytes:
    from exactproj.render.pdf import typeset

    return typeset(_latex(job._replace(fragment=False)), job.figures)


def _require_tex() -> None:
    from exactproj.render.pdf import engine

    engine()


FORMATS = {
    row.name: row
    for row in (
        Format("latex", ".tex", _latex, figures="png"),
        Format("pdf", ".pdf", _pdf, figures="pdf", holds_figures=True, is_binary=True, require_tools=_require_tex),
        Format("markdown", ".md", _markdown, figures="png"),
        Format("html", ".html", _html, figures="png", holds_figures=True),
        Format("text", ".txt", _text),
        Format("json", ".json", _json),
        Format("pytest", ".py", _pytest),
    )
}


def suffixes() -> str:
    return " ".join(row.suffix for row in FORMATS.values())


def named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"form: expected one of {', '.join(FORMATS)}, not {quoted(name)}")
    return FORMATS[name]


def of_file(path: str | PathLike[str]) -> Format:
    suffix = splitext(path)[1].lower()
    if found := next((row for row in FORMATS.values() if row.suffix == suffix), None):
        return found
    raise InputError(f"cannot tell a format from {quoted(path)}: end it in one of {suffixes()}")
