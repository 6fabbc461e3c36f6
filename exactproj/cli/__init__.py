"""The `exactproj` command: arguments, files and exit status."""

import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence

from exactproj.cli.arguments import parse
from exactproj.cli.status import Status
from exactproj.errors import InputError, VerificationError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    try:
        from exactproj.cli import commands

        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(f"exactproj: {message}", file=sys.stderr)
            return commands.execute(arguments)
    except (InputError, VerificationError) as error:
        print(f"exactproj: {error}", file=sys.stderr)
        return Status.BAD_INPUT if isinstance(error, InputError) else Status.FALSE_CLAIM
    except MemoryError:
        print("exactproj: this problem needs more memory than there is", file=sys.stderr)
        return Status.BAD_INPUT


def run() -> None:
    """`main` as a whole process."""
    # FLINT never returns to Python's handler in mid-calculation; the default one acts at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Collecting while SymPy is imported is a large part of a short run.
    gc.set_threshold(500_000)
    # The Gram kernel has its own threads, so starting those of BLAS would be wasted.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status: int = Status.DONE
    try:
        status = main()
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"exactproj: cannot write the output: {error.strerror}", file=sys.stderr)
            status = Status.BAD_INPUT
    sys.stderr.flush()
    os._exit(status)  # every file is closed, and taking the libraries apart would only cost time
