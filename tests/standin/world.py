"""What Discord knows: users, servers, channels, messages and who may do what."""

import time
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from discord import ChannelType, PermissionOverwrite, Permissions
from discord.utils import DISCORD_EPOCH

Json = dict[str, Any]

EVERYDAY_PERMISSIONS = Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    use_application_commands=True,
)

_last_id = 0


def new_id() -> int:
    """A snowflake for this moment, greater than all before it."""
    global _last_id
    _last_id = max(_last_id + 1, (int(time.time() * 1000) - DISCORD_EPOCH) << 22)
    return _last_id


@dataclass(eq=False)
class User:
    name: str
    bot: bool = False
    id: int = field(default_factory=new_id)


@dataclass
class Message:
    id: int
    author: User
    content: str
    # Further fields of Discord's message object, such as `type`, `embeds` or `webhook_id`.
    extra: Json = field(default_factory=dict)


class History:
    """A channel's messages, oldest first, held in columns so that a million stay small."""

    def __init__(self) -> None:
        self.ids = array("Q")
        self._authors: list[User] = []
        self._contents: list[str] = []
        self._extras: dict[int, Json] = {}

    def seed(self, messages: Iterable[tuple[User, str]], *, days_ago: int = 0) -> None:
        """Adds messages without events. Seed the oldest first."""
        shift = (days_ago * 86_400_000) << 22
        for author, content in messages:
            self.append(Message(new_id() - shift, author, content))

    def append(self, message: Message) -> None:
        assert not self.ids or self.ids[-1] < message.id, "messages must be added oldest first"
        self.ids.append(message.id)
        self._authors.append(message.author)
        self._contents.append(message.content)
        if message.extra:
            self._extras[message.id] = message.extra

    def get(self, message_id: int) -> Message:
        return self._message_at(self._position(message_id))

    def replace(self, message: Message) -> None:
        self._contents[self._position(message.id)] = message.content
        self._extras[message.id] = message.extra

    def remove(self, message_id: int) -> None:
        position = self._position(message_id)
        del self.ids[position], self._authors[position], self._contents[position]
        self._extras.pop(message_id, None)

    def page(
        self, limit: int, *, before: int | None = None, after: int | None = None
    ) -> list[Message]:
        """The messages next to the given id, or the latest; always newest first."""
        if before is None and after is not None:
            start = bisect_right(self.ids, after)
            end = min(start + limit, len(self.ids))
        else:
            end = len(self.ids) if before is None else bisect_left(self.ids, before)
            start = max(end - limit, 0)
        return [self._message_at(position) for position in reversed(range(start, end))]

    def _position(self, message_id: int) -> int:
        position = bisect_left(self.ids, message_id)
        if position == len(self.ids) or self.ids[position] != message_id:
            raise KeyError(message_id)
        return position

    def _message_at(self, position: int) -> Message:
        message_id = self.ids[position]
        extra = self._extras.get(message_id, {})
        return Message(message_id, self._authors[position], self._contents[position], extra)


@dataclass(eq=False)
class Guild:
    """The role whose id is the guild's own is @everyone."""

    id: int
    name: str
    owner: User
    has_bot: bool = True
    available: bool = True
    # Added with the `applications.commands` scope alone, as "Add App" does by default.
    has_commands: bool = False
    # When the bot last joined, as an id. The first time, that is when the server was made.
    bot_joined_id: int = 0
    # The roles that Discord made for bots, each with its bot.
    bot_roles: dict[int, User] = field(default_factory=dict, repr=False)
    roles: dict[int, Permissions] = field(default_factory=dict, repr=False)
    member_roles: dict[User, list[int]] = field(default_factory=dict, repr=False)
    channels: dict[int, Channel] = field(default_factory=dict, repr=False)


@dataclass(eq=False)
class Channel:
    """A thread if it has a `parent`; direct messages if it has no `guild`."""

    name: str
    guild: Guild | None
    type: ChannelType = ChannelType.text
    parent: Channel | None = None
    archived: bool = False
    nsfw: bool = False
    # The id of the tag that a post in this forum must have.
    required_tag: int | None = None
    id: int = field(default_factory=new_id)
    # Who is in a private thread, or in the direct messages.
    members: list[User] = field(default_factory=list, repr=False)
    overwrites: dict[int, PermissionOverwrite] = field(default_factory=dict, repr=False)
    history: History = field(default_factory=History, repr=False)

    def permissions_for(self, user: User) -> Permissions:
        guild = self.guild
        if guild is None:
            return EVERYDAY_PERMISSIONS
        roles = guild.member_roles.get(user, [])
        granted = guild.roles[guild.id]
        for role in roles:
            granted = granted | guild.roles[role]
        if user is guild.owner or granted.administrator:
            return Permissions.all()
        overwrites = (self.parent or self).overwrites
        for targets in ([guild.id], roles, [user.id]):
            pairs = [overwrites[target].pair() for target in targets if target in overwrites]
            for _, denied in pairs:
                granted = granted & ~denied
            for allowed, _ in pairs:
                granted = granted | allowed
        outsider = self.type is ChannelType.private_thread and user not in self.members
        if not granted.view_channel or (outsider and not granted.manage_threads):
            return Permissions.none()
        return granted
