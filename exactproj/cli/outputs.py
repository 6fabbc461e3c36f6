"""Where a derivation goes."""

import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from exactproj.errors import InputError, quoted
from exactproj.publishing import formats
from exactproj.publishing.derivation import Derivation
from exactproj.render.notation import Ascii
from exactproj.render.style import Style


def style(arguments: Namespace) -> Style:
    choices = dict(part.strip().partition("=")[::2] for part in (arguments.style or "").split(",") if part.strip())
    known = [field.name for field in fields(Style) if field.name != "digits"]
    if unknown := choices.keys() - set(known):
        raise InputError(f"--style: there is no {quoted(min(unknown))}; there are {', '.join(known)}")
    return Style(**choices, digits=Style.digits if arguments.digits is None else arguments.digits)


def form(arguments: Namespace) -> formats.Format:
    """Settled before the work starts, so that a slip in a file name costs no time."""
    if not arguments.output or arguments.output == "-":
        return formats.named(arguments.format or "text")
    is_typeset = Path(arguments.output).suffix.lower() == ".pdf" and arguments.format == "latex"
    chosen = (
        formats.named(arguments.format) if arguments.format and not is_typeset else formats.of_file(arguments.output)
    )
    chosen.require_tools()
    return chosen


def picture_kind(path: str) -> str:
    if (kind := Path(path).suffix.lower()[1:]) not in ("png", "svg", "pdf"):
        raise InputError(f"--plot: end {quoted(path)} in .png, .svg or .pdf")
    return kind


def deliver(derivation: Derivation, arguments: Namespace, path: str | None) -> None:
    chosen = form(arguments).name
    if path and path != "-":
        derivation.save(path.strip(), form=chosen, fragment=arguments.fragment)
        print(f"wrote {path.strip()}", file=sys.stderr)
    elif chosen == "text":
        say(derivation.text(ascii_only=not _is_unicode()), end="")
    else:
        text = derivation.written(chosen, fragment=arguments.fragment)
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="replace"))


def say(text: str, end: str = "\n") -> None:
    print(text if _is_unicode() else Ascii().atom(text).source, end=end)


def _is_unicode() -> bool:
    return (sys.stdout.encoding or "").lower().replace("-", "").startswith("utf")
