"""Reading and writing users' files."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from exactproj.errors import InputError
from exactproj.reading.files import reading

type PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    """The text of a problem file or a certificate, which are always UTF-8."""
    with reading(str(path), advice="save it as UTF-8"):
        return Path(path).read_text("utf-8-sig")


def is_same(first: PathLike, second: PathLike) -> bool:
    """Whether two paths name one file, which need not exist yet."""
    try:
        return os.path.samefile(first, second)
    except OSError, ValueError:
        return os.path.abspath(first) == os.path.abspath(second)


def require_apart(targets: Sequence[PathLike], sources: Sequence[PathLike]) -> None:
    """Refuses to write a file that the job reads, or one file twice."""
    for k, target in enumerate(targets):
        if os.path.isfile(target) and any(is_same(target, source) for source in sources):
            raise InputError(f"writing {target} would overwrite an input")
        if any(is_same(target, other) for other in targets[:k]):
            raise InputError(f"writing {target} would overwrite another output")


def write(path: PathLike, content: bytes) -> None:
    """Whole or not at all: an existing file is replaced only by a finished one."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".exactproj-{os.urandom(6).hex()}.part"
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
            Path(path).write_bytes(content)
            return
        try:
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
