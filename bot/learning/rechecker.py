"""Comparing all stored history with Discord's, after downtime and then daily."""

import asyncio
import time
from contextlib import suppress

from bot.chat import Place, UnreadableError
from bot.errors import log_unexpected
from bot.jobs import Jobs
from bot.learning.reader import Reader
from bot.storage.errors import StorageError
from bot.storage.reads import ReadStore

# A round takes one page from each place, as Discord limits requests for each channel too.
PLACES_PER_ROUND = 20
_SECONDS_FAVOURED = 3600
_SECONDS_POSTPONED = 600


class Rechecker:
    def __init__(self, reads: ReadStore, reader: Reader, jobs: Jobs) -> None:
        self._reads, self._reader, self._jobs = reads, reader, jobs
        self._in_progress: set[int] = set()
        self._favoured_until: dict[Place, float] = {}
        self._postponed_until: dict[int, float] = {}

    def favour(self, place: Place) -> None:
        self._favoured_until[place] = time.monotonic() + _SECONDS_FAVOURED

    def retry(self, channel_id: int) -> None:
        self._postponed_until.pop(channel_id, None)

    async def run(self, seconds_between_rounds: float) -> None:
        while True:
            await asyncio.sleep(seconds_between_rounds)
            try:
                with suppress(StorageError):
                    await self.start_round()
            except Exception as error:  # One bad round must not end all rechecking.
                log_unexpected("rechecking history", error)

    async def start_round(self) -> list[asyncio.Task[None]]:
        """A page that is slow to come keeps its place in the rounds, and holds up no other."""
        now = time.monotonic()
        self._favoured_until = {key: end for key, end in self._favoured_until.items() if end > now}
        self._postponed_until = {
            key: end for key, end in self._postponed_until.items() if end > now
        }
        due = await self._reads.next_rechecks(
            PLACES_PER_ROUND - len(self._in_progress),
            favour=self._favoured_until,
            skip={*self._in_progress, *self._postponed_until},
        )
        self._in_progress |= {place.id for place in due}
        return [self._jobs.start(("recheck", each), self._recheck(each, due[each])) for each in due]

    async def _recheck(self, place: Place, before: int) -> None:
        try:
            await self._reader.recheck(place, before)
        except Exception as error:
            self._postponed_until[place.channel_id] = time.monotonic() + _SECONDS_POSTPONED
            if not isinstance(error, UnreadableError):
                raise
        finally:
            self._in_progress.discard(place.id)
