"""What is in memory, what it takes, and what goes when room is needed."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.chat import NEWEST
from bot.models.emoji import EmojiTable
from bot.models.errors import BusyError, TooLargeError
from bot.models.keys import Key
from bot.storage.events import Effect

_SECONDS_TO_WAIT_FOR_ROOM = 60
_BYTES_PER_MODEL = 4000
_BYTES_PER_ID = 100


@dataclass(eq=False, repr=False)  # It names a job in the log, where no text may go.
class Model:
    key: Key | None
    """None for memory that is reserved for something else, such as reading an upload."""
    guild_id: int | None
    content: Any = None
    """An index or a resource. None until it is built, and again once it is dropped."""
    emoji: EmojiTable = field(default_factory=EmojiTable)
    nbytes: int = 0
    dropped: bool = False
    leases: set[Lease] = field(default_factory=set)
    sorting: asyncio.Future[None] | None = None
    sort_bytes: int = 0
    """Kept for a large index until it is sorted, since any answer may sort a part of it."""
    to_save_at: Path | None = None
    oldest_id: int = NEWEST
    """A history holds the stored messages from this id up; 0 if it holds all."""
    pending: list[Effect] = field(default_factory=list)
    """Changes to those messages that came while the index was being built."""
    hidden_ids: set[int] = field(default_factory=set)
    """Stored messages that were left out, since they would not be learned today."""
    built_length: int = 0

    @property
    def side_bytes(self) -> int:
        """The memory held besides the content."""
        return _BYTES_PER_MODEL + self.emoji.nbytes + _BYTES_PER_ID * len(self.hidden_ids)


@dataclass(eq=False)
class Lease:
    """The models that one request is using. They are not evicted meanwhile."""

    models: list[Model] = field(default_factory=list)
    erased: list[str] = field(default_factory=list)
    """Messages that have left those models, as plain text."""

    @property
    def nbytes(self) -> int:
        return sum(model.nbytes for model in self.models)

    def hold(self, model: Model) -> None:
        if self not in model.leases:
            model.leases.add(self)
            self.models.append(model)

    def forget(self, model: Model) -> None:
        model.leases.remove(self)
        self.models.remove(model)

    def is_intact(self) -> bool:
        return not any(model.dropped for model in self.models)


class Budget:
    """A build reserves its memory by the same figures that eviction goes by."""

    def __init__(self, limit: int, drop: Callable[[Model], None]) -> None:
        self.limit, self._drop = limit, drop
        self.nbytes = 0
        self._by_last_use: OrderedDict[Model, None] = OrderedDict()
        self._freed = asyncio.Event()

    def try_reserve(self, model: Model, nbytes: int, lease: Lease) -> bool:
        """Let a leased model take this much in all, if evicting others makes room for it."""
        growth = nbytes - model.nbytes
        if growth + lease.nbytes > self.limit:
            raise TooLargeError(self.limit)
        if has_room := self._make_room(model.guild_id, growth, lease):
            self.resize(model, nbytes)
        return has_room

    async def reserve(self, model: Model, nbytes: int, lease: Lease) -> None:
        """As `try_reserve`, but waiting for room."""
        try:
            async with asyncio.timeout(_SECONDS_TO_WAIT_FOR_ROOM):
                while not self.try_reserve(model, nbytes, lease):
                    self._freed.clear()
                    await self._freed.wait()
        except TimeoutError:
            raise BusyError from None

    def resize(self, model: Model, nbytes: int) -> None:
        """Note what a model takes now."""
        if nbytes < model.nbytes:
            self._freed.set()
        self.nbytes += nbytes - model.nbytes
        model.nbytes = nbytes
        self._by_last_use.setdefault(model)
        self._evict_excess()

    def release(self, lease: Lease) -> None:
        for model in lease.models:
            model.leases.discard(lease)
            if model.dropped:
                self.remove(model)
            elif model in self._by_last_use:
                self._by_last_use.move_to_end(model)
        lease.models.clear()
        self._freed.set()
        self._evict_excess()

    def remove(self, model: Model) -> None:
        """Stop counting a dropped model, unless work that uses it has yet to end."""
        if not model.leases and model in self._by_last_use:
            del self._by_last_use[model]
            self.nbytes -= model.nbytes
            self._freed.set()

    def _evict_excess(self) -> None:
        while self.nbytes > self.limit:
            idle = next((model for model in self._by_last_use if not model.leases), None)
            if idle is None:
                return
            self._drop(idle)

    def _make_room(self, guild_id: int | None, growth: int, lease: Lease) -> bool:
        excess = self.nbytes + growth - self.limit
        if excess <= 0:
            return True
        candidates = list(self._by_last_use)
        own = [model for model in candidates if model.guild_id == guild_id]
        # A server with half of the budget gives up its own models, or waits for them.
        if sum(model.nbytes for model in own) + growth > self.limit // 2:
            busy = any(model.leases and lease not in model.leases for model in own)
            others = [model for model in candidates if model.guild_id != guild_id]
            candidates = own if busy else own + others
        victims = []
        for model in candidates:
            if excess > 0 and not model.leases:
                victims.append(model)
                excess -= model.nbytes
        if excess > 0:
            return False
        for model in victims:
            self._drop(model)
        return True
