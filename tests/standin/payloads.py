"""The world as the JSON objects of Discord's API."""

from datetime import timedelta

from discord import ChannelType, Permissions
from discord.utils import snowflake_time

from tests.standin.world import Channel, Guild, Json, Message, User

_REQUIRE_TAG = 1 << 4
_OBFUSCATED = 1 << 17


def timestamp(snowflake: int) -> str:
    return snowflake_time(snowflake).isoformat()


def archive_timestamp(thread: Channel) -> str:
    """Archived threads are paged by this, so two made in one millisecond must still differ."""
    within_millisecond = timedelta(microseconds=thread.id % 2**22)
    return (snowflake_time(thread.id) + within_millisecond).isoformat()


def user(user: User) -> Json:
    return {
        "id": str(user.id),
        "username": user.name,
        "discriminator": "0",
        "avatar": None,
        "bot": user.bot,
    }


def member(guild: Guild, person: User) -> Json:
    return {
        "user": user(person),
        "roles": [str(role) for role in guild.member_roles.get(person, [])],
        "joined_at": timestamp((person.bot and guild.bot_joined_id) or guild.id),
        "flags": 0,
    }


def role(guild: Guild, role_id: int) -> Json:
    is_everyone, owner = role_id == guild.id, guild.bot_roles.get(role_id)
    return {
        "id": str(role_id),
        "name": "@everyone" if is_everyone else f"role-{role_id}",
        "permissions": str(guild.roles[role_id].value),
        "position": 0 if is_everyone else 1,
    } | ({"tags": {"bot_id": str(owner.id)}} if owner else {})


def guild(guild: Guild, bot: User) -> Json:
    channels = guild.channels.values()
    return {
        "id": str(guild.id),
        "name": guild.name,
        "owner_id": str(guild.owner.id),
        "member_count": len(guild.member_roles),
        "roles": [role(guild, role_id) for role_id in guild.roles],
        # Without the members intent, a bot is told only of itself.
        "members": [member(guild, bot)],
        "channels": [gateway_channel(each, bot) for each in channels if each.parent is None],
        "threads": active_threads(guild, bot),
    }


def active_threads(guild: Guild, bot: User) -> list[Json]:
    return [
        channel(each)
        for each in guild.channels.values()
        if each.parent and not each.archived and each.permissions_for(bot).view_channel
    ]


def channel(channel: Channel) -> Json:
    ids = channel.history.ids
    common: Json = {
        "id": str(channel.id),
        "type": channel.type.value,
        "last_message_id": str(ids[-1]) if ids else None,
    }
    if channel.guild is None:
        return common | {"recipients": [user(each) for each in channel.members]}
    common |= {"guild_id": str(channel.guild.id), "name": channel.name}
    if channel.parent:
        return common | {
            "parent_id": str(channel.parent.id),
            "owner_id": str(channel.guild.owner.id),
            "message_count": len(ids),
            "member_count": len(channel.members),
            "thread_metadata": {
                "archived": channel.archived,
                "archive_timestamp": archive_timestamp(channel),
                "auto_archive_duration": 1440,
            },
        }
    overwrites = [
        {
            "id": str(target),
            "type": 0 if target in channel.guild.roles else 1,
            "allow": str(overwrite.pair()[0].value),
            "deny": str(overwrite.pair()[1].value),
        }
        for target, overwrite in channel.overwrites.items()
    ]
    if channel.type in (ChannelType.voice, ChannelType.stage_voice):
        common |= {"bitrate": 64_000, "user_limit": 0}
    if channel.required_tag:
        tag = {"id": str(channel.required_tag), "name": "tag", "emoji_id": None, "emoji_name": None}
        common |= {"flags": _REQUIRE_TAG, "available_tags": [tag | {"moderated": False}]}
    return common | {"position": 0, "nsfw": channel.nsfw, "permission_overwrites": overwrites}


def gateway_channel(shown: Channel, bot: User) -> Json:
    """Over the gateway, a channel that the bot cannot see is obfuscated."""
    assert shown.guild
    if shown.permissions_for(bot).view_channel:
        return channel(shown)
    denied = str(Permissions(view_channel=True).value)
    return channel(shown) | {
        "name": "___hidden___",
        "flags": _OBFUSCATED,
        "nsfw": False,
        "last_message_id": None,
        "permission_overwrites": [
            {"id": str(shown.guild.id), "type": 0, "allow": "0", "deny": denied}
        ],
    }


def message(channel: Channel, message: Message, bot: User, *, readable: bool = True) -> Json:
    """`readable` is whether the bot has the Message Content intent."""
    mentions_bot = f"<@{bot.id}>" in message.content
    exempt = mentions_bot or message.author is bot or channel.guild is None
    return {
        "id": str(message.id),
        "channel_id": str(channel.id),
        "type": 0,
        "author": user(message.author),
        "content": message.content if readable or exempt else "",
        "timestamp": timestamp(message.id),
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "mentions": [user(bot)] if mentions_bot else [],
        "mention_roles": [],
        "attachments": [],
        "embeds": [],
        **message.extra,
    }


def reply_fields(channel: Channel, to: Message, bot: User) -> Json:
    return {
        "type": 19,
        "message_reference": location(channel) | {"message_id": str(to.id)},
        "referenced_message": message(channel, to, bot),
    }


def location(channel: Channel) -> Json:
    guild_id = {"guild_id": str(channel.guild.id)} if channel.guild else {}
    return {"channel_id": str(channel.id), **guild_id}
