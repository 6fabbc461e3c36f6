"""A checked derivation, and every form that it can be written in."""

import os
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from exactproj.errors import InputError
from exactproj.exact.pickling import Picklable
from exactproj.isolation import isolated_members
from exactproj.publishing import files, formats
from exactproj.render.style import Style
from exactproj.render.writer import Chapter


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
        return self.written("text", ascii_only=ascii_only)

    def latex(self, *, fragment: bool = False) -> str:
        """A whole document, or a fragment to paste that needs amsmath, amssymb and graphicx."""
        return self.written("latex", fragment=fragment)

    def markdown(self) -> str:
        return self.written("markdown")

    def html(self) -> str:
        """One file that works offline, with its pictures inside."""
        return self.written("html")

    def json(self) -> str:
        """The certificate, which `verify` checks again from the file alone."""
        return self.written("json")

    def pdf(self) -> bytes:
        form = formats.named("pdf")
        return _as_bytes(form.write(self._manuscript(form)))

    def written(self, form: str, *, fragment: bool = False, ascii_only: bool = False) -> str:
        """The derivation in any format that is text."""
        chosen = formats.named(form)
        content = chosen.write(self._manuscript(chosen)._replace(fragment=fragment, ascii_only=ascii_only))
        if isinstance(content, bytes):
            raise InputError(f"form: {form} is not text, so save it to a file")
        return content

    def save(self, path: files.PathLike, *, form: str | None = None, fragment: bool = False) -> None:
        """Writes it in the form that the extension names: .tex .pdf .md .html .txt .json, or .py for pytest."""
        chosen, path = formats.named(form) if form else formats.of_file(path), Path(path)
        job = self._manuscript(chosen, _picture_stem(path))._replace(fragment=fragment)
        outputs = {} if chosen.holds_figures else {path.with_name(name): png for name, png in job.figures.items()}
        outputs[path] = _as_bytes(chosen.write(job))
        files.require_apart(list(outputs), self.sources)
        for target, data in outputs.items():
            files.write(target, data)

    def parts(self) -> list[Derivation]:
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

    def _manuscript(self, form: formats.Format, stem: str = "") -> formats.Manuscript:
        """`stem` is that of the file being saved. Without a file, no picture can lie beside it."""
        form.require_tools()
        chapters, figures = [], {}
        for k, (chapter, picture) in enumerate(zip(self.chapters, self.pictures), 1):
            if picture and form.figures and (form.holds_figures or picture.beside and stem):
                chapter = replace(chapter, figure=f"{'figure' if form.holds_figures else stem}-{k}.{form.figures}")
                figures[chapter.figure] = picture.draw(form.figures)
            chapters.append(chapter)
        return formats.Manuscript(self.title, chapters, self.style, figures)


def joined(title: str, parts: Sequence[tuple[str, Derivation]], style: Style) -> Derivation:
    """Several derivations as one document, each under its own heading."""
    chapters = [replace(chapter, title=heading) for heading, part in parts for chapter in part.chapters]
    pictures = [picture for _, part in parts for picture in part.pictures]
    return Derivation(title, chapters, style, pictures, [source for _, part in parts for source in part.sources])


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _picture_stem(path: Path) -> str:
    """LaTeX needs a plain name. A checksum keeps apart the documents whose names differ only in what is replaced."""
    plain = re.sub("[^A-Za-z0-9-]", "-", path.stem)
    return plain if plain == path.stem else f"{plain}-{zlib.crc32(os.fsencode(path.stem)):08x}"
