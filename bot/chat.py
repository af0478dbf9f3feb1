"""What the bot needs from a chat service. Discord and the console each provide it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from bot.reply import Reply

VIEW_CHANNEL = "View Channel"
NEWEST = 2**63 - 1
"""Greater than every message id. Ids rise with time."""


@dataclass(frozen=True)
class Place:
    """A channel or thread in a server that the bot is in."""

    guild_id: int
    channel_id: int
    """Whose history this place feeds and speaks from: the parent, for a public thread."""
    id: int


@dataclass(frozen=True)
class Member:
    id: int
    name: str


@dataclass(frozen=True)
class Message:
    id: int
    author_id: int
    text: str | None
    """None if Discord withheld it, as it does without the Message Content intent."""
    by_person: bool = True


class PlaceGoneError(Exception):
    """The channel or thread was deleted."""


class UnreadableError(Exception):
    """History cannot be read for now. The message says why, and what would help."""


class Chat(Protocol):
    @property
    def reads_content(self) -> bool:
        """False when message text arrives empty, as it does without the intent."""

    def missing_permissions(self, place: Place) -> Sequence[str]:
        """What the bot lacks here to read history and report on it."""

    async def places(self, guild_id: int, channel_id: int) -> dict[int, int]:
        """The channel and its public threads, each with the id of its newest message."""

    async def check_exists(self, place_id: int) -> None:
        """Raise PlaceGoneError if the place is known to be deleted."""

    async def page(self, place: Place, before: int) -> Sequence[Message]:
        """The next messages below an id, newest first. Empty only if there are none."""

    async def member(self, place: Place, member_id: int) -> Member:
        """A member with their current name, or a neutral one if they have left."""

    async def post(self, place: Place, reply: Reply) -> None:
        """Say something that answers no command. A failure is logged, not raised."""
