"""The Discord client: start-up, and events routed to the features."""

import asyncio
import logging
import sys
from typing import Any

import discord

from bot.app import App
from bot.commands.admin import learn
from bot.errors import log_unexpected
from bot.gateway.channels import DiscordChat
from bot.gateway.commands import Commands
from bot.gateway.translating import member_of, message_of, place_of
from bot.learning.visibility import VisibilityTracker
from bot.models.workers import Workers
from bot.settings import Settings, Split
from bot.storage.erasure import erase_guild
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
        self._chat = DiscordChat(self)
        self.app = App(settings, store, self._chat, Workers())
        self._sight = VisibilityTracker(self.app.learning)
        self.tree = Commands(self, self.app)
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
        await self.tree.publish(application)
        log.info("Commands are synced. Invite the bot with %s", self._chat.invite_url)
        self.app.jobs.start("recheck", self._recheck_slowly())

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
        await learn.note_downtime(self.app.learning, self._stored_guilds(shard_id))

    async def on_shard_ready(self, shard_id: int) -> None:
        stale = {id(guild): guild for guild in self._stale.pop(shard_id, [])}
        for guild_id in self._stored_guilds(shard_id):
            guild = self.get_guild(guild_id)
            if guild is None or id(guild) in stale:
                await self._erase(guild_id)
        log.info("Shard %d is ready.", shard_id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._chat.shut_out_of -= {thread.id for thread in guild.threads}
        self._sight.look(guild.id)
        await learn.resume(self.app.learning, guild.id)

    on_guild_join = on_guild_available

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await learn.note_downtime(self.app.learning, [guild.id])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._erase(guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.app.listener.place_deleted(channel.guild.id, channel.id, None)
        # Its archived private threads went with it, and send no event.
        await learn.resume(self.app.learning, channel.guild.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.app.listener.place_deleted(event.guild_id, event.thread_id, event.parent_id)

    async def on_guild_channel_update(
        self, _: object, changed: discord.abc.GuildChannel | discord.Role | discord.Member
    ) -> None:
        await self._sight.permissions_changed(changed.guild.id)

    # Without the members intent, the only member whose changes arrive is the bot.
    on_guild_role_update = on_member_update = on_guild_channel_update

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._sight.permissions_changed(role.guild.id)

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        if thread.is_private():
            self._chat.shut_out_of.add(thread.id)
            await self._sight.permissions_changed(thread.guild.id)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        if thread.is_private():
            self._chat.shut_out_of.discard(thread.id)
            await self._sight.permissions_changed(thread.guild.id)

    async def on_message(self, message: discord.Message) -> None:
        if message.guild is None:
            return
        place = place_of(message.guild.id, message.channel.id, message.channel)
        said = message_of(message, reads_content=self._chat.reads_content)
        self.app.listener.said(place, said)
        addressed = self._is_addressed(message)
        chatty = self.app.store.guilds.get(place.guild_id).chatter_in(place.channel_id).chance
        if not (said.by_person and (addressed or chatty)):
            return
        author = message.author
        may_read = (
            isinstance(author, discord.Member)
            and message.channel.permissions_for(author).read_message_history
        )
        request = self.app.request(message.id, member_of(author), place, may_read_history=may_read)
        await self.app.replier.hear(request, message.content, addressed=addressed)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if event.guild_id and event.message.edited_at:  # A link preview arriving is no edit.
            edited = message_of(event.message, reads_content=self._chat.reads_content)
            self.app.listener.edited(event.guild_id, event.channel_id, edited)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if event.guild_id:
            self.app.listener.deleted(event.guild_id, event.channel_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        if event.guild_id:
            self.app.listener.deleted(event.guild_id, event.channel_id, event.message_ids)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self.tree.press(interaction)

    def _is_addressed(self, message: discord.Message) -> bool:
        replied_to = message.reference and message.reference.resolved
        if isinstance(replied_to, discord.Message) and replied_to.author == self.user:
            return True
        # Typing the bot's name often picks the role that Discord made for it.
        own_role = message.role_mentions and message.guild and message.guild.self_role
        return self.user in message.mentions or own_role in message.role_mentions

    async def _erase(self, guild_id: int) -> None:
        held = self.app.store.guilds.get(guild_id)
        await erase_guild(self.app.store.guilds, guild_id)
        if held.channels or held.corpora:
            log.info("Erased the data of server %d, which the bot is not in.", guild_id)

    def _stored_guilds(self, shard_id: int) -> list[int]:
        shard = Split(self.shard_count or 1, (shard_id,))
        return list(filter(shard.serves, self.app.store.guilds.ids()))

    async def _recheck_slowly(self) -> None:
        while True:
            await asyncio.sleep(self.app.settings.recheck_seconds)
            try:
                if self.is_ready():
                    await self.app.reader.recheck_next()
            except Exception as error:  # One bad page must not end the rechecks of all others.
                log_unexpected("rechecking history", error)
