"""Staying under Discord's global rate limit, which discord.py learns of only by breaking it."""

import asyncio
from collections import deque


class RateLimit:
    """Lets so many requests start in any one second, in the order that they asked."""

    def __init__(self, per_second: int) -> None:
        self._starts: deque[float] = deque(maxlen=per_second)

    async def wait(self) -> None:
        start = now = asyncio.get_running_loop().time()
        if len(self._starts) == self._starts.maxlen:
            start = max(now, self._starts[0] + 1)
        self._starts.append(start)
        if start > now:
            await asyncio.sleep(start - now)
