"""Makes chosen HTTP requests fail or crawl."""

import asyncio
import re
from dataclasses import dataclass, field

from tests.standin.errors import ApiError

RETRY_AFTER_SECONDS = 0.05


@dataclass
class Fault:
    pattern: str
    times: float
    error: ApiError | None = None
    hits: int = 0
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def end(self) -> None:
        """Stops matching, and lets held replies go."""
        self.times = 0
        self.released.set()


class Faults:
    """A pattern is searched for in a request's line, such as `GET /channels/1/messages`."""

    def __init__(self) -> None:
        self._faults: list[Fault] = []

    def fail(self, pattern: str, *, status: int, code: int = 0, times: float = 1) -> Fault:
        """Answers with an error, doing nothing else. A 429 asks for a short wait."""
        return self._add(Fault(pattern, times, error=ApiError(status, code, "Injected fault")))

    def automod(
        self, pattern: str = "^(POST|PATCH) /(webhooks|channels)/", times: int = 1
    ) -> Fault:
        return self.fail(pattern, status=400, code=200000, times=times)

    def hold(self, pattern: str, *, times: float = 1) -> Fault:
        """Keeps a finished reply back until `end`, so that it can go stale on the way."""
        return self._add(Fault(pattern, times))

    def clear(self) -> None:
        for fault in self._faults:
            fault.end()
        self._faults.clear()

    def take(self, request_line: str) -> Fault | None:
        for fault in self._faults:
            if fault.hits < fault.times and re.search(fault.pattern, request_line):
                fault.hits += 1
                return fault
        return None

    def _add(self, fault: Fault) -> Fault:
        self._faults.append(fault)
        return fault
