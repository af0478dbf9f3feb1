"""Who may see and hear which channels, read from discord.py's cache each time that it is asked."""

from collections.abc import Iterator
from functools import cache, partial

import discord

from bot.chat import Channel, Member
from bot.gateway.audience import Audiences, ChannelAccess, Overwrite, ServerAccess

_Voice = discord.VoiceChannel | discord.StageChannel
_WithText = discord.TextChannel | discord.ForumChannel | _Voice
# A channel that the bot cannot see arrives with this name, and with overwrites that are not its
# own. discord.py drops the flag that says so.
_OBFUSCATED_NAME = "___hidden___"


def is_visible(channel: discord.abc.GuildChannel) -> bool:
    """Whether the bot gets the channel's events, and knows its true overwrites."""
    guild = channel.guild
    return (
        not guild.unavailable
        and guild.me is not None
        and channel.name != _OBFUSCATED_NAME
        and channel.permissions_for(guild.me).view_channel
    )


def audible_in(channel: discord.abc.GuildChannel) -> frozenset[int]:
    """The channels that everyone who can see this one can read."""
    if not isinstance(channel, _WithText):
        return frozenset()
    # Most channels share their overwrites with their category.
    may_hear = cache(partial(_audiences(channel.guild).may_hear, _access(channel)))
    return frozenset(
        each.id
        for each in _with_text(channel.guild)
        if may_hear(_access(each)) and is_visible(each)
    )


def seen_by(guild: discord.Guild, member: Member) -> list[Channel]:
    """The channels that both the member and the bot can see, in the server's order."""
    audiences = _audiences(guild)
    return [
        Channel(each.id, each.name, is_voice=isinstance(each, _Voice))
        for each in sorted(_with_text(guild), key=lambda each: (each.position, each.id))
        if is_visible(each) and audiences.can_see(_access(each), member.id, member.role_ids)
    ]


def _with_text(guild: discord.Guild) -> Iterator[_WithText]:
    return (each for each in guild.channels if isinstance(each, _WithText))


def _audiences(guild: discord.Guild) -> Audiences:
    return Audiences(
        ServerAccess(
            everyone_id=guild.id,
            roles={role.id: role.permissions.value for role in guild.roles},
            owner_id=guild.owner_id or 0,
            bot_ids=frozenset(each.id for each in (guild.me, guild.self_role) if each),
        )
    )


def _access(channel: _WithText) -> ChannelAccess:
    # The public `overwrites` builds an object for each, one flag at a time, which is far slower.
    overwrites = [
        Overwrite(each.id, each.is_member(), each.allow, each.deny) for each in channel._overwrites
    ]
    return ChannelAccess(frozenset(overwrites), channel.nsfw, isinstance(channel, _Voice))
