"""Reading and writing users' files."""

import os
import shutil
from pathlib import Path
from typing import TypeAlias

from exactproj.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    try:
        return Path(path).read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def write(path: PathLike, content: bytes) -> None:
    """Whole or not at all: an existing file is replaced only by a finished one."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".exactproj-{os.urandom(6).hex()}.part"
    try:
        if target.exists() and not target.is_file():  # a device or a pipe
            target.write_bytes(content)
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
