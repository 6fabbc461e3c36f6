"""A checked derivation, and every form that it can be written in."""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from exactproj.errors import InputError, quoted
from exactproj.exact.pickling import Picklable
from exactproj.isolation import isolated_members
from exactproj.problems import files
from exactproj.render.style import Style
from exactproj.render.writer import Chapter

FORMATS = {".tex": "latex", ".pdf": "pdf", ".md": "markdown", ".html": "html", ".txt": "text", ".json": "json"}


@dataclass(frozen=True)
class Picture:
    draw: Callable[[str], bytes]  # from "png", "svg" or "pdf" to the file's content
    beside: bool = False  # asked for by name, so it is also saved beside LaTeX and Markdown


@isolated_members
class Derivation(Picklable):
    """Every equality in it was decided by the checker before it was made."""

    def __init__(
        self,
        title: str,
        chapters: Sequence[Chapter],
        style: Style,
        pictures: Sequence[Picture | None] = (),
        sources: Sequence[Path] = (),
    ) -> None:
        self.title, self.chapters, self.style = title, list(chapters), style
        self.pictures = list(pictures) or [None] * len(chapters)
        self.sources = list(sources)  # the files that its problems were read from

    def text(self, *, ascii_only: bool = False) -> str:
        from exactproj.render.text import TextWriter

        return TextWriter(self.style, ascii_only=ascii_only).write(self.title, self.chapters)

    def latex(self, *, fragment: bool = False) -> str:
        """A whole document, or a fragment to paste that needs amsmath and graphicx."""
        return self._latex(self.chapters, fragment)

    def markdown(self) -> str:
        return self._markdown(self.chapters)

    def html(self) -> str:
        """One file that works offline, with its pictures inside."""
        from exactproj.render.html import HtmlWriter

        chapters, pictures = self._illustrated("figure", "png", always=True)
        inline = {name: f"data:image/png;base64,{base64.b64encode(png).decode()}" for name, png in pictures.items()}
        chapters = [replace(chapter, figure=inline.get(chapter.figure, "")) for chapter in chapters]
        return HtmlWriter(self.style).write(self.title, chapters)

    def json(self) -> str:
        """The certificate, which `verify` checks again from the file alone."""
        from exactproj.certificates.writing import certificate

        return certificate(self.title, self.chapters)

    def pdf(self) -> bytes:
        from exactproj.render import pdf

        pdf.engine()  # say that TeX is missing before drawing anything
        chapters, pictures = self._illustrated("figure", "pdf", always=True)
        return pdf.typeset(self._latex(chapters, False), pictures)

    def save(self, path: files.PathLike, *, form: str | None = None, fragment: bool = False) -> None:
        """In the form that the extension names: .tex .pdf .md .html .txt or .json."""
        form, path = form or format_of(path), Path(path)
        pictures: dict[str, bytes] = {}
        if form in ("latex", "markdown"):
            chapters, pictures = self._illustrated(re.sub("[^A-Za-z0-9-]", "-", path.stem), "png", always=False)
            content = self._latex(chapters, fragment) if form == "latex" else self._markdown(chapters)
        else:
            content = getattr(self, form)()
        outputs = {path.with_name(name): picture for name, picture in pictures.items()}
        outputs[path] = content.encode(errors="replace") if isinstance(content, str) else content
        files.require_apart(list(outputs), self.sources)
        for target, data in outputs.items():
            files.write(target, data)

    def parts(self) -> list["Derivation"]:
        """Each chapter by itself."""
        return [
            Derivation(self.title, [c], self.style, [p], self.sources) for c, p in zip(self.chapters, self.pictures)
        ]

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text()

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _latex(self, chapters: Sequence[Chapter], fragment: bool) -> str:
        from exactproj.render.latex import LatexWriter

        return LatexWriter(self.style, fragment=fragment).write(self.title, chapters)

    def _markdown(self, chapters: Sequence[Chapter]) -> str:
        from exactproj.render.markdown import MarkdownWriter

        return MarkdownWriter(self.style).write(self.title, chapters)

    def _illustrated(self, stem: str, kind: str, *, always: bool) -> tuple[list[Chapter], dict[str, bytes]]:
        chapters, drawn = [], {}
        for k, (chapter, picture) in enumerate(zip(self.chapters, self.pictures), 1):
            if picture and (always or picture.beside):
                chapter = replace(chapter, figure=f"{stem}-{k}.{kind}")
                drawn[chapter.figure] = picture.draw(kind)
            chapters.append(chapter)
        return chapters, drawn


def joined(title: str, parts: Sequence[tuple[str, Derivation]], style: Style) -> Derivation:
    """Several derivations as one document, each under its own heading."""
    chapters = [replace(chapter, title=heading) for heading, part in parts for chapter in part.chapters]
    pictures = [picture for _, part in parts for picture in part.pictures]
    return Derivation(title, chapters, style, pictures, [source for _, part in parts for source in part.sources])


def format_of(path: files.PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"cannot tell a format from {quoted(path)}: end it in one of {' '.join(FORMATS)}")
    return FORMATS[suffix]
