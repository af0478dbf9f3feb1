"""Reading and posting in Discord's channels."""

import asyncio
import logging
import math
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

import discord

from bot.chat import (
    NEWEST,
    PAGE_SIZE,
    VIEW_CHANNEL,
    Channel,
    Member,
    Message,
    Place,
    PlaceGoneError,
    UnreadableError,
)
from bot.gateway.access import audible_in, is_visible, seen_by
from bot.gateway.rate_limit import RateLimit
from bot.gateway.rendering import render_short
from bot.gateway.responding import NETWORK_FAULTS, describe
from bot.gateway.translating import member_of, message_of
from bot.reply import Reply

log = logging.getLogger(__name__)


PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    embed_links=True,
    attach_files=True,
)
# Discord allows a bot 50 over all its shards. The rest are left for answers.
_REQUESTS_PER_SECOND = 40
_UNKNOWN_CHANNEL = 10_003
_UNKNOWN_MESSAGE = 10_008
# discord.py retries most server errors, but not 503, and not a dropped connection.
_RETRY_SECONDS = (0.5, 2, 4, 15, 60)
_READ_HISTORY = "Read Message History"
_TO_READ = frozenset([VIEW_CHANNEL, _READ_HISTORY, "Connect"])
_FORUM_POST_TITLE = "I am learning from this forum"
_FORBIDDEN = f"I need {VIEW_CHANNEL} and {_READ_HISTORY} here."
_OUTSIDE = (VIEW_CHANNEL, "to be in this thread, if it is private (mention me in it)")


class DiscordChat:
    def __init__(self, client: discord.Client, *, share_of_shards: float = 1) -> None:
        self._client = client
        self._rate_limit = RateLimit(max(1, int(_REQUESTS_PER_SECOND * share_of_shards)))
        self.shut_out_of: set[int] = set()
        """Private threads that the bot was removed from, which discord.py keeps in its cache."""
        self.command_ids: dict[str, int] = {}
        """By path, once the commands are synced."""
        self.text_known_until = math.inf

    @property
    def reads_content(self) -> bool:
        return self._client.intents.message_content

    @property
    def invite_url(self) -> str:
        return discord.utils.oauth_url(self._client.application_id or 0, permissions=PERMISSIONS)

    def audible(self, place: Place) -> frozenset[int]:
        guild = self._client.get_guild(place.guild_id)
        channel = guild.get_channel_or_thread(place.channel_id) if guild else None
        # Whoever is in a private thread can see its parent.
        outer = channel.parent if isinstance(channel, discord.Thread) else channel
        if outer is None or VIEW_CHANNEL in self.missing_permissions(place):
            return frozenset()
        return audible_in(outer) | {place.channel_id}

    def channels_seen_by(self, guild_id: int, member: Member) -> Sequence[Channel]:
        guild = self._client.get_guild(guild_id)
        return seen_by(guild, member) if guild else ()

    def missing_permissions(self, place: Place) -> Sequence[str]:
        guild = self._client.get_guild(place.guild_id)
        channel = guild and (
            guild.get_channel_or_thread(place.id) or guild.get_channel(place.channel_id)
        )
        if not (guild and guild.me and channel):
            return _OUTSIDE
        outer = channel.parent if isinstance(channel, discord.Thread) else channel
        if outer is None:
            return _OUTSIDE
        allowed = channel.permissions_for(guild.me)
        if place.id in self.shut_out_of and not allowed.manage_threads:
            return _OUTSIDE
        needs = {VIEW_CHANNEL: is_visible(outer), _READ_HISTORY: allowed.read_message_history}
        if isinstance(channel, discord.Thread) or channel.id != place.id:
            needs["Send Messages in Threads"] = allowed.send_messages_in_threads
        else:
            needs["Send Messages"] = allowed.send_messages
        if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
            needs["Connect"] = allowed.connect
        return [name for name, granted in needs.items() if not granted]

    def may_read(self, place: Place) -> bool:
        guild = self._client.get_guild(place.guild_id)
        if guild is None or guild.unavailable:
            return False
        # An archived private thread is not cached, so only Discord can tell.
        is_known = guild.get_channel_or_thread(place.channel_id) is not None
        return not is_known or _TO_READ.isdisjoint(self.missing_permissions(place))

    def message_of(self, message: discord.Message) -> Message:
        return message_of(
            message, reads_content=self.reads_content, known_until=self.text_known_until
        )

    async def places(self, guild_id: int, channel_id: int) -> dict[int, int]:
        self._require_reading(Place(guild_id, channel_id, channel_id))
        channel = self._client.get_channel(channel_id)
        found: dict[int, int] = {}
        if not isinstance(channel, discord.ForumChannel):
            found[channel_id] = getattr(channel, "last_message_id", None) or NEWEST
        if isinstance(channel, discord.TextChannel | discord.ForumChannel):

            async def archived() -> list[discord.Thread]:
                threads = []
                async for thread in channel.archived_threads(limit=None):
                    threads.append(thread)
                    if len(threads) % PAGE_SIZE == 0:
                        await self._rate_limit.wait()
                return threads

            for thread in await self._read(archived) + channel.threads:
                if not thread.is_private():
                    found[thread.id] = thread.last_message_id or NEWEST
        return found

    async def check_exists(self, place_id: int) -> None:
        if self._client.get_channel(place_id) is None:
            with suppress(UnreadableError):
                await self._read(lambda: self._client.fetch_channel(place_id))

    async def page(self, place: Place, before: int) -> Sequence[Message]:
        channel = self._messageable(place)

        async def fetch() -> list[Message]:
            self._require_reading(place)
            bound = None if before == NEWEST else discord.Object(before)
            history = channel.history(limit=PAGE_SIZE, before=bound)
            if messages := [self.message_of(each) async for each in history]:
                return messages
            # Without the permission a page is empty too, but a single message is refused.
            await self._rate_limit.wait()
            try:
                await channel.fetch_message(place.id if bound is None else before - 1)
            except discord.NotFound as error:
                if error.code != _UNKNOWN_MESSAGE:
                    raise
                if self.may_read(place):
                    return []
            raise UnreadableError(_FORBIDDEN)

        return await self._read(fetch)

    async def member(self, place: Place, member_id: int) -> Member:
        if guild := self._client.get_guild(place.guild_id):
            with suppress(*NETWORK_FAULTS):
                return member_of(await guild.fetch_member(member_id))
        return Member(member_id, "a member")

    async def announce(self, place: Place, reply: Reply) -> bool:
        await self._rate_limit.wait()
        if self.missing_permissions(place):
            return False
        forum = self._client.get_channel(place.id)
        if not isinstance(forum, discord.ForumChannel):
            return await self._send(place, reply, silent=True)
        usable_tags = [tag for tag in forum.available_tags if not tag.moderated]
        # Not retried: there is no nonce to keep it from being made twice.
        post = forum.create_thread(
            name=_FORUM_POST_TITLE,
            content=render_short(reply, self.command_ids),
            applied_tags=usable_tags[:1] if forum.flags.require_tag else [],
            silent=True,
        )
        return await _succeeds(place, post)

    async def rewrite_answer(self, place: Place, request_id: int, reply: Reply) -> None:
        channel = self._messageable(place)

        async def rewrite() -> None:
            # An answer, or its placeholder, comes within three seconds of its command.
            async for message in channel.history(limit=PAGE_SIZE, after=discord.Object(request_id)):
                if (origin := message.interaction_metadata) and origin.id == request_id:
                    await message.edit(content=render_short(reply, self.command_ids))

        if self.may_read(place):
            await _succeeds(place, _retrying(rewrite))

    async def post(self, place: Place, reply: Reply, *, reply_to: int | None = None) -> None:
        options = {}
        # Discord refuses a reply from a bot that may not read the message.
        if reply_to and _READ_HISTORY not in self.missing_permissions(place):
            original = self._messageable(place).get_partial_message(reply_to)
            options["reference"] = original.to_reference(fail_if_not_exists=False)
        await self._send(place, reply, **options)

    def _messageable(self, place: Place) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(place.id, guild_id=place.guild_id)

    async def _send(self, place: Place, reply: Reply, **options: Any) -> bool:
        # With the same nonce, Discord does not post a retried message twice.
        options |= {"suppress_embeds": True, "nonce": secrets.randbits(63)}
        channel, content = self._messageable(place), render_short(reply, self.command_ids)
        return await _succeeds(place, _retrying(lambda: channel.send(content, **options)))

    def _require_reading(self, place: Place) -> None:
        """Discord bans an address that is refused too often, so a sure refusal is not asked for."""
        if not self.may_read(place):
            raise UnreadableError(_FORBIDDEN)

    async def _read[T](self, request: Callable[[], Awaitable[T]]) -> T:
        async def in_turn() -> T:
            await self._rate_limit.wait()
            return await request()

        try:
            return await _retrying(in_turn)
        except discord.Forbidden:
            raise UnreadableError(_FORBIDDEN) from None
        except NETWORK_FAULTS as error:
            if isinstance(error, discord.NotFound) and error.code == _UNKNOWN_CHANNEL:
                raise PlaceGoneError from None
            raise UnreadableError(f"Discord did not answer ({describe(error)}).") from None


async def _succeeds(place: Place, posting: Awaitable[object]) -> bool:
    try:
        await posting
    except NETWORK_FAULTS as error:
        log.warning("Could not post in channel %d: %s", place.id, describe(error))
        return False
    return True


async def _retrying[T](request: Callable[[], Awaitable[T]]) -> T:
    for delay in _RETRY_SECONDS:
        try:
            return await request()
        except NETWORK_FAULTS as error:
            if isinstance(error, discord.HTTPException) and error.status < 429:
                raise
        await asyncio.sleep(delay)
    return await request()
