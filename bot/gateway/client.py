"""The Discord client: start-up, and events routed to the features."""

import asyncio
import logging
import sys
from typing import Any

import discord

from bot.app import App
from bot.errors import log_unexpected
from bot.gateway.channels import DiscordChat
from bot.gateway.commands import Commands
from bot.gateway.translating import member_of, place_of
from bot.learning.supervisor import Joined
from bot.models.workers import Workers
from bot.settings import Settings, Split
from bot.storage.errors import StorageError
from bot.storage.folder import claim_for_application
from bot.storage.store import Store

log = logging.getLogger(__name__)


class MarkovClient(discord.AutoShardedClient):
    def __init__(self, settings: Settings, store: Store) -> None:
        self._wanted_intents = discord.Intents(guilds=True, guild_messages=True)
        shards: dict[str, Any] = {
            "shard_count": settings.shard_count,
            "shard_ids": settings.shard_ids,
        }
        super().__init__(
            intents=self._wanted_intents,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        count = settings.shard_count or 1
        share = len(settings.shard_ids) / count if settings.shard_ids else 1
        self._chat = DiscordChat(self, share_of_shards=share)
        self.app = App(
            settings, store, self._chat, Workers(), index_dir=settings.data_dir / "cache"
        )
        self._learning, self._listener = self.app.learning, self.app.learning.listener
        self.tree = Commands(self, self.app, self._chat.command_ids)
        self._cached_at_disconnect: dict[int, list[discord.Guild]] = {}
        self._stale: dict[int, list[discord.Guild]] = {}

    def has_content_intent(self) -> bool:
        flags = self.application_flags
        return flags.gateway_message_content or flags.gateway_message_content_limited

    async def setup_hook(self) -> None:
        application = self.application
        assert application is not None
        await self.app.store.database.run(lambda sql: claim_for_application(sql, application.id))
        # Asking for an intent that the application lacks would close the gateway.
        self._wanted_intents.message_content = self.has_content_intent()
        if not self.intents.message_content:
            log.info("The Message Content intent is off: all works but learning from channels.")
        self._chat.text_known_until = await self.app.store.reads.text_known_until(
            reads_content=self.intents.message_content
        )
        await self.tree.publish(application)
        log.info("Commands are synced. Invite the bot with %s", self._chat.invite_url)
        self._learning.start()

    async def close(self) -> None:
        # No event may start new work, and no work may outlast the HTTP session.
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        await self.app.close()
        await super().close()

    async def on_error(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if (error := sys.exception()) and not isinstance(error, StorageError):
            log_unexpected(f"handling {event}", error)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._cached_at_disconnect[shard_id] = [g for g in self.guilds if g.shard_id == shard_id]

    async def on_shard_connect(self, shard_id: int) -> None:
        """A new session, as against a resumed one: whatever happened in between is lost."""
        # READY replaces each server that the bot is still in, and leaves the rest in the cache.
        self._stale[shard_id] = self._cached_at_disconnect.pop(shard_id, [])
        await self._learning.events_missed(self._stored_guilds(shard_id))

    async def on_shard_ready(self, shard_id: int) -> None:
        stale = {id(guild): guild for guild in self._stale.pop(shard_id, [])}
        for guild_id in self._stored_guilds(shard_id):
            guild = self.get_guild(guild_id)
            if guild is None or id(guild) in stale:
                await self._learning.server_removed(guild_id)
        log.info("Shard %d is ready.", shard_id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._chat.shut_out_of -= {thread.id for thread in guild.threads}
        at = guild.me.joined_at if guild.me else None
        joined = Joined(at.timestamp(), discord.utils.time_snowflake(at)) if at else None
        await self._learning.server_available(guild.id, joined)

    on_guild_join = on_guild_available

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self._learning.events_missed([guild.id])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._learning.server_removed(guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._learning.place_deleted(channel.guild.id, channel.id, None)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._learning.place_deleted(event.guild_id, event.thread_id, event.parent_id)

    async def on_guild_channel_update(
        self, _: object, changed: discord.abc.GuildChannel | discord.Role | discord.Member
    ) -> None:
        await self._learning.permissions_changed(changed.guild.id)

    # Without the members intent, the only member whose changes arrive is the bot.
    on_guild_role_update = on_member_update = on_guild_channel_update

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._learning.permissions_changed(role.guild.id)

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        if thread.is_private():
            self._chat.shut_out_of.add(thread.id)
            await self._learning.permissions_changed(thread.guild.id)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        if thread.is_private():
            self._chat.shut_out_of.discard(thread.id)
            await self._learning.permissions_changed(thread.guild.id)

    async def on_message(self, message: discord.Message) -> None:
        if message.guild is None:
            return
        place = place_of(message.guild.id, message.channel.id, message.channel)
        said = self._chat.message_of(message)
        self._listener.said(place, said)
        chatty = self.app.store.guilds.get(place.guild_id).chatter_in(place.channel_id).chance
        if not (said.by_person and (said.addressed or chatty)):
            return
        author = message.author
        may_read = (
            isinstance(author, discord.Member)
            and message.channel.permissions_for(author).read_message_history
        )
        request = self.app.request(message.id, member_of(author), place, may_read_history=may_read)
        await self.app.replier.hear(request, message.content, addressed=said.addressed)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if event.guild_id and event.message.edited_at:  # A link preview arriving is no edit.
            edited = self._chat.message_of(event.message)
            self._listener.edited(event.guild_id, event.channel_id, edited)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if event.guild_id:
            self._listener.deleted(event.guild_id, event.channel_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        if event.guild_id:
            self._listener.deleted(event.guild_id, event.channel_id, event.message_ids)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self.tree.press(interaction)

    def _stored_guilds(self, shard_id: int) -> list[int]:
        shard = Split(self.shard_count or 1, (shard_id,))
        return list(filter(shard.serves, self.app.store.guilds.ids()))
