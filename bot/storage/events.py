"""What committed transactions did to stored text, for those who hold copies of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import log_unexpected


class Effect(NamedTuple):
    """What a transaction did to one stored message. "" stands for absent."""

    guild_id: int
    channel_id: int
    author_id: int
    id: int
    before: str
    after: str
    aged_out: bool = False

    @property
    def erases(self) -> bool:
        return bool(self.before) and not self.aged_out


@dataclass(frozen=True)
class MessagesChanged:
    effects: Sequence[Effect]


@dataclass(frozen=True)
class MemberForgotten:
    """Follows the `MessagesChanged` and `UploadChanged` that reported the member's text."""

    guild_id: int
    member_id: int


@dataclass(frozen=True)
class HistoryErased:
    """Messages went whose text is not reported, so models of the channel must be dropped."""

    guild_id: int
    channel_id: int


@dataclass(frozen=True)
class UploadChanged:
    """It was added, replaced or removed, or lost a member's part."""

    guild_id: int
    name: str


@dataclass(frozen=True)
class GuildErased:
    guild_id: int


Event = MessagesChanged | MemberForgotten | HistoryErased | UploadChanged | GuildErased


class Events:
    def __init__(self) -> None:
        self._handlers: list[Callable[[Event], object]] = []

    def subscribe(self, handler: Callable[[Event], object]) -> Callable[[], None]:
        """Call `handler` on the event loop, after each commit and before the next transaction.

        Gives a function that ends the subscription.
        """
        self._handlers.append(handler)
        return lambda: self._handlers.remove(handler)

    def publish(self, events: Iterable[Event]) -> None:
        for event in events:
            for handler in tuple(self._handlers):
                try:
                    handler(event)
                except Exception as error:
                    log_unexpected(f"handling {type(event).__name__}", error)
