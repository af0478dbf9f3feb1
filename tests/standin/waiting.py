"""Waiting for the other process."""

import asyncio
from collections.abc import Callable
from time import monotonic

PATIENCE_SECONDS = 30.0


async def until(
    condition: Callable[[], object], what: str = "a condition", *, seconds: float = PATIENCE_SECONDS
) -> None:
    """Polls. Times are noted as requests arrive, so the polling does not blur them."""
    deadline = monotonic() + seconds
    while not condition():
        if monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:g} s for {what}")
        await asyncio.sleep(0.005)
