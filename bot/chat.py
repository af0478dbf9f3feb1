"""What the bot needs from a chat service. Discord and the console each provide it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from bot.reply import Reply

VIEW_CHANNEL = "View Channel"
INTENT_OFF = (
    "Discord shows me no message text, because my Message Content intent is off. Whoever runs "
    "this bot can turn it on in the Developer Portal, under Bot, and restart me."
)
PAGE_SIZE = 100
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
class Channel:
    id: int
    name: str
    is_voice: bool = False


@dataclass(frozen=True)
class Member:
    id: int
    name: str
    role_ids: frozenset[int] = field(default=frozenset(), compare=False)


@dataclass(frozen=True)
class Message:
    id: int
    author_id: int
    text: str | None
    """None if Discord withheld it, as it does without the Message Content intent."""
    by_person: bool = True
    addressed: bool = False
    """Whether it mentions the bot, or replies to it."""


class PlaceGoneError(Exception):
    """The channel or thread was deleted."""


class UnreadableError(Exception):
    """History cannot be read for now. The message says why, and what would help."""


class Chat(Protocol):
    @property
    def reads_content(self) -> bool:
        """False when message text arrives empty, as it does without the intent."""

    @property
    def invite_url(self) -> str:
        """The link that adds the bot to a server."""

    def audible(self, place: Place) -> frozenset[int]:
        """The channels whose text may be heard here, as permissions stand at this moment.

        They are the place's own, and those that all who can see the place can already read. None
        is hidden from the bot, and a place that is hidden from it hears nothing.
        """

    def channels_seen_by(self, guild_id: int, member: Member) -> Sequence[Channel]:
        """The channels that both the member and the bot can see, in order, without threads."""

    def missing_permissions(self, place: Place) -> Sequence[str]:
        """What the bot lacks here to read history and report on it."""

    def may_read(self, place: Place) -> bool:
        """False if the bot is known to lack a permission that reading history needs."""

    async def places(self, guild_id: int, channel_id: int) -> dict[int, int]:
        """The channel and its public threads, each with the id of its newest message."""

    async def check_exists(self, place_id: int) -> None:
        """Raise PlaceGoneError if the place is known to be deleted."""

    async def page(self, place: Place, before: int) -> Sequence[Message]:
        """Up to `PAGE_SIZE` messages below an id, newest first. Empty only if there are none."""

    async def member(self, place: Place, member_id: int) -> Member:
        """A member with their current name, or a neutral one if they have left."""

    async def announce(self, place: Place, reply: Reply) -> bool:
        """Post without a notification; in a forum, as a new post. False if that failed."""

    async def rewrite_answer(self, place: Place, request_id: int, reply: Reply) -> None:
        """Rewrite the public answer to a command whose interaction has lapsed, if it is there."""

    async def post(self, place: Place, reply: Reply, *, reply_to: int | None = None) -> None:
        """Say something that answers no command. A failure is logged, not raised.

        With `reply_to`, it is a reply to that message where it can be, and pings no one.
        """
