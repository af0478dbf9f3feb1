"""Lets a caller end long work from outside, since a thread cannot be interrupted.

Every loop whose length depends on its input calls `checkpoint` every few milliseconds, at a place
where an exception leaves shared indexes sound.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], object] | None] = ContextVar("check", default=None)


@contextmanager
def checking(check: Callable[[], object]) -> Iterator[None]:
    """Have work in this block call `check` often. What `check` raises ends the work."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def checkpoint() -> None:
    if check := _check.get():
        check()
