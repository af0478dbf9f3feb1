"""Who asked, where, and what they may do there."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.chat import Member, Place
from bot.models.workers import Asker
from bot.reply import Reply
from bot.storage.guilds import ChannelSettings, GuildSettings

Show = Callable[[Reply], Awaitable[bool]]


@dataclass(eq=False)
class NotInServerError(Exception):
    """The request came from a direct message, or from a server that the bot is not in."""

    invite_url: str


@dataclass(frozen=True)
class Attachment:
    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True)
class Press:
    """What a button brings back."""

    payload: str
    text: str
    """The text above the button."""


async def show_nowhere(_: Reply) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Request:
    id: int
    """Sorts among message ids by time."""
    member: Member
    place: Place | None
    """None in direct messages, and in servers that the bot is not in."""
    settings_of: Callable[[int], GuildSettings]
    may_read_history: bool
    may_moderate: bool
    may_manage: bool
    show: Show
    """Answer before finishing, or rewrite that answer. False if it could not be shown."""
    invite_url: str

    @property
    def here(self) -> Place:
        if self.place is None:
            raise NotInServerError(self.invite_url)
        return self.place

    @property
    def asker(self) -> Asker:
        return Asker(self.member.id, self.place.guild_id if self.place else None)

    @property
    def guild(self) -> GuildSettings:
        """As the settings stand now, not as they stood when the request came."""
        return self.settings_of(self.place.guild_id) if self.place else GuildSettings()

    @property
    def channel(self) -> ChannelSettings:
        return self.guild.channel(self.place.channel_id) if self.place else ChannelSettings()
