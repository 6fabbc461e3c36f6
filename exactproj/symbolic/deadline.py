"""A limit on the time of SymPy's searches."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from exactproj import limits
from exactproj.errors import InputError


class NoClosedForm(InputError):
    pass


@contextmanager
def deadline(name: object) -> Iterator[None]:
    """SymPy's search has no bound of its own. Only the main thread on POSIX can be interrupted."""
    if (
        not hasattr(signal, "setitimer")
        or sys.platform == "emscripten"
        or threading.current_thread() is not threading.main_thread()
    ):
        yield
        return

    def give_up(*_: object) -> None:
        raise _OutOfTime

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, limits.INTEGRAL_SECONDS)
    try:
        yield
    except _OutOfTime:
        raise NoClosedForm(
            f"{name} has no closed form that SymPy finds in the limit of {limits.INTEGRAL_SECONDS} s"
        ) from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


class _OutOfTime(BaseException):
    """Not an Exception, which SymPy would catch."""
