"""What people do in servers, each action with the event that tells the bot."""

from itertools import count
from typing import Any

from discord import ChannelType, PermissionOverwrite, Permissions

from tests.standin import payloads
from tests.standin.gateway import Gateway
from tests.standin.world import EVERYDAY_PERMISSIONS, Channel, Guild, Json, Message, User, new_id

# A shard is chosen by an id's milliseconds, so guilds made in turn go to the shards in turn.
_guild_milliseconds = count(10**11)


class Guilds:
    gateway: Gateway

    def __init__(self) -> None:
        self.bot = User("bot", bot=True)
        self.guilds: list[Guild] = []
        self.channels: dict[int, Channel] = {}

    def add_guild(self, name: str = "server", *, has_bot: bool = True) -> Guild:
        guild = Guild(next(_guild_milliseconds) << 22, name, User("owner"), has_bot=False)
        guild.roles[guild.id] = EVERYDAY_PERMISSIONS
        guild.member_roles = {guild.owner: [], self.bot: []}
        self.guilds.append(guild)
        if has_bot:
            self.add_bot(guild)
        return guild

    def add_bot(self, guild: Guild) -> None:
        guild.has_bot = True
        guild.bot_joined_id = new_id() if guild.bot_joined_id else guild.id
        self._tell(guild, "GUILD_CREATE", payloads.guild(guild, self.bot))

    def remove_bot(self, guild: Guild) -> None:
        self._tell(guild, "GUILD_DELETE", {"id": str(guild.id)})
        guild.has_bot = False

    def begin_outage(self, guild: Guild) -> None:
        self._tell(guild, "GUILD_DELETE", {"id": str(guild.id), "unavailable": True})
        guild.available = False

    def end_outage(self, guild: Guild) -> None:
        guild.available = True
        self._tell(guild, "GUILD_CREATE", payloads.guild(guild, self.bot) | {"unavailable": False})

    def add_role(self, guild: Guild, **permissions: bool) -> int:
        role = new_id()
        guild.roles[role] = Permissions(**permissions)
        data = {"guild_id": str(guild.id), "role": payloads.role(guild, role)}
        self._tell(guild, "GUILD_ROLE_CREATE", data)
        return role

    def set_role(self, guild: Guild, role: int, **permissions: bool) -> None:
        """Changes a role's own permissions. The guild's id stands for @everyone."""
        guild.roles[role] = Permissions(guild.roles[role].value)
        guild.roles[role].update(**permissions)
        data = {"guild_id": str(guild.id), "role": payloads.role(guild, role)}
        self._tell(guild, "GUILD_ROLE_UPDATE", data)
        for channel in guild.channels.values():  # Some may be obfuscated now, or no longer.
            if channel.parent is None:
                self._tell_channel("CHANNEL_UPDATE", channel)

    def add_member(self, guild: Guild, *roles: int, **permissions: bool) -> User:
        """`permissions` beyond those of @everyone come with a role of their own."""
        member = User(f"member-{len(guild.member_roles)}")
        own_role = [self.add_role(guild, **permissions)] if permissions else []
        guild.member_roles[member] = [*roles, *own_role]
        return member

    def add_channel(
        self, guild: Guild, name: str = "general", *, type: ChannelType = ChannelType.text
    ) -> Channel:
        return self._add(Channel(name, guild, type))

    def add_thread(
        self, parent: Channel, *, private_to: list[User] | None = None, archived: bool = False
    ) -> Channel:
        """The bot sees a private thread only if `private_to` includes it."""
        kind = ChannelType.public_thread if private_to is None else ChannelType.private_thread
        members = private_to or []
        return self._add(Channel("thread", parent.guild, kind, parent, archived, members=members))

    def remove_from_thread(self, thread: Channel, user: User) -> None:
        thread.members.remove(user)
        self._tell_thread_members(thread, {"removed_member_ids": [str(user.id)]})

    def add_to_thread(self, thread: Channel, user: User) -> None:
        thread.members.append(user)
        if user is self.bot:
            self._tell(thread.guild, "THREAD_CREATE", payloads.channel(thread))
        member = {"id": str(thread.id), "user_id": str(user.id), "flags": 0}
        member["join_timestamp"] = payloads.timestamp(new_id())
        self._tell_thread_members(thread, {"added_members": [member]})

    def add_direct_messages(self, user: User) -> Channel:
        channel = Channel("direct", None, ChannelType.private, members=[user])
        self.channels[channel.id] = channel
        return channel

    def delete_channel(self, channel: Channel) -> None:
        """Its threads go too, without events of their own."""
        assert channel.guild
        event = "THREAD_DELETE" if channel.parent else "CHANNEL_DELETE"
        self._tell(channel.guild, event, payloads.channel(channel))
        for each in list(channel.guild.channels.values()):
            if channel in (each, each.parent):
                del self.channels[each.id], channel.guild.channels[each.id]

    def set_overwrite(self, channel: Channel, target: Guild | User | int, **rules: bool) -> None:
        """`target` is a member, a role's id, or the guild for @everyone."""
        target_id = target if isinstance(target, int) else target.id
        channel.overwrites[target_id] = PermissionOverwrite(**rules)
        self._tell_channel("CHANNEL_UPDATE", channel)

    def set_age_limit(self, channel: Channel, restricted: bool) -> None:
        channel.nsfw = restricted
        self._tell_channel("CHANNEL_UPDATE", channel)

    def send(self, author: User, channel: Channel, content: str, **extra: Any) -> Message:
        """`extra` sets further fields of the message object, such as `type=7` for a join notice."""
        message = Message(new_id(), author, content, extra)
        channel.history.append(message)
        self._tell_message("MESSAGE_CREATE", channel, message)
        return message

    def reply(self, author: User, channel: Channel, content: str, to: Message) -> Message:
        """A reply with its ping turned off."""
        return self.send(author, channel, content, **payloads.reply_fields(channel, to, self.bot))

    def edit(self, channel: Channel, message_id: int, content: str, **extra: Any) -> Message:
        old = channel.history.get(message_id)
        extra = old.extra | {"edited_timestamp": payloads.timestamp(new_id())} | extra
        message = Message(message_id, old.author, content, extra)
        channel.history.replace(message)
        self._tell_message("MESSAGE_UPDATE", channel, message)
        return message

    def pin(self, channel: Channel, message_id: int) -> None:
        message = channel.history.get(message_id)
        message.extra = message.extra | {"pinned": True}
        channel.history.replace(message)
        self._tell_message("MESSAGE_UPDATE", channel, message)

    def delete(self, channel: Channel, *message_ids: int) -> None:
        """Several ids make a bulk delete."""
        for message_id in message_ids:
            channel.history.remove(message_id)
        if self._bot_sees(channel):
            ids, where = [str(each) for each in message_ids], payloads.location(channel)
            if len(ids) == 1:
                self._tell(channel.guild, "MESSAGE_DELETE", where | {"id": ids[0]})
            else:
                self._tell(channel.guild, "MESSAGE_DELETE_BULK", where | {"ids": ids})

    def posts(self, channel: Channel) -> list[Message]:
        """The bot's own among the channel's last 100 messages, oldest first."""
        return [each for each in reversed(channel.history.page(100)) if each.author is self.bot]

    def _add(self, channel: Channel) -> Channel:
        assert channel.guild
        self.channels[channel.id] = channel.guild.channels[channel.id] = channel
        data = payloads.channel(channel)
        if channel.parent is None:
            self._tell_channel("CHANNEL_CREATE", channel)
        elif self._bot_sees(channel) and not channel.archived:
            self._tell(channel.guild, "THREAD_CREATE", data | {"newly_created": True})
        return channel

    def _bot_sees(self, channel: Channel) -> bool:
        guild = channel.guild
        if guild and not (guild.has_bot and guild.available):
            return False
        return channel.permissions_for(self.bot).view_channel

    def _tell(self, guild: Guild | None, event: str, data: Json) -> None:
        if guild is None or (guild.has_bot and guild.available):
            self.gateway.dispatch(guild, event, data)

    def _tell_channel(self, event: str, channel: Channel) -> None:
        self._tell(channel.guild, event, payloads.gateway_channel(channel, self.bot))

    def _tell_thread_members(self, thread: Channel, change: Json) -> None:
        assert thread.guild
        where = {"id": str(thread.id), "guild_id": str(thread.guild.id)}
        data = where | {"member_count": len(thread.members)} | change
        self._tell(thread.guild, "THREAD_MEMBERS_UPDATE", data)

    def _tell_message(self, event: str, channel: Channel, message: Message) -> None:
        if not self._bot_sees(channel):
            return
        context = payloads.location(channel) | {"channel_type": channel.type.value}
        if channel.guild and "webhook_id" not in message.extra:
            context["member"] = payloads.member(channel.guild, message.author)
        for session in self.gateway.sessions_for(channel.guild):
            intents = session.intents
            if intents.guild_messages if channel.guild else intents.dm_messages:
                data = payloads.message(
                    channel, message, self.bot, readable=intents.message_content
                )
                session.dispatch(event, data | context)
