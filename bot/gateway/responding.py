"""Answering an interaction in time, in public or in private, whatever goes wrong."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping

import aiohttp
import discord

from bot.gateway.rendering import Rendered, render
from bot.reply import Reply, notice, say

log = logging.getLogger(__name__)

NETWORK_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
# An answer ready by then is its own acknowledgement, which saves a round trip to Discord.
_SECONDS_BEFORE_DEFERRING = 0.25
# AutoMod's two codes, and that of the filter for harmful links.
_AUTOMOD_CODES = (200_000, 200_001, 240_000)


def describe(error: Exception) -> str:
    """A failed request for the log, without its body or address, which may hold text or a token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__


class Responder:
    def __init__(
        self,
        interaction: discord.Interaction,
        command_ids: Mapping[str, int],
        *,
        private: bool = False,
        replaces: bool = False,
    ) -> None:
        self._interaction, self._command_ids, self._replaces = interaction, command_ids, replaces
        source = interaction.message
        self._private = source.flags.ephemeral if replaces and source else private
        """Whether the message that an edit would rewrite is private."""
        self._turn = asyncio.Lock()
        self._keeps_public_answer = False
        self._aside: discord.WebhookMessage | None = None

    async def respond(self, work: Awaitable[Reply | None]) -> None:
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait([task], timeout=_SECONDS_BEFORE_DEFERRING)
            if not task.done():
                await self._attempt(self._defer)
            reply = await task
        finally:
            task.cancel()
        if reply is not None:
            self._keeps_public_answer = False
            await self.show(reply)
        elif self._replaces and await self._attempt(self._defer):
            await self._attempt(self._interaction.delete_original_response)

    async def show(self, reply: Reply) -> bool:
        """Answer, or rewrite the answer. A private reply leaves a public one standing beside it."""
        shown = await self._attempt(lambda: self._send(reply))
        self._keeps_public_answer |= shown and not reply.private
        return shown

    async def _attempt(self, request: Callable[[], Awaitable[None]]) -> bool:
        async with self._turn:
            try:
                try:
                    await request()
                    return True
                except discord.HTTPException as error:
                    if error.code not in _AUTOMOD_CODES:
                        raise
                    await self._send(
                        notice("This server's AutoMod refused what I wrote. Try again.")
                    )
            except NETWORK_FAULTS as error:
                log.warning("Could not answer an interaction: %s", describe(error))
            return False

    async def _defer(self) -> None:
        if not self._interaction.response.is_done():
            await self._interaction.response.defer(
                ephemeral=self._private, thinking=not self._replaces
            )

    def _render(self, reply: Reply) -> Rendered:
        allowed = self._interaction.app_permissions
        return render(
            reply, self._command_ids, may_embed=allowed.embed_links, may_attach=allowed.attach_files
        )

    async def _send(self, reply: Reply) -> None:
        response, message = self._interaction.response, self._render(reply)
        if reply.private and not self._private and response.is_done():
            await self._follow_up_privately(reply)
        elif response.is_done():
            await self._interaction.edit_original_response(
                content=message.content,
                embeds=message.embeds,
                attachments=message.files,
                view=message.view,
            )
        elif self._replaces and reply.private == self._private:
            await response.edit_message(content=message.content, view=message.view)
        else:
            await response.send_message(
                message.content,
                embeds=message.embeds,
                files=message.files,
                view=message.view,
                ephemeral=reply.private,
                suppress_embeds=not message.embeds,
            )
            self._private = reply.private

    async def _follow_up_privately(self, reply: Reply) -> None:
        withdraws = not (self._replaces or self._keeps_public_answer)
        if withdraws:
            # Until the public placeholder is filled, a follow-up would take its place.
            await self._send(Reply(say("That did not work.")))
        message = self._render(reply)
        if self._aside:
            await self._aside.edit(
                content=message.content, embeds=message.embeds, attachments=message.files
            )
        else:
            self._aside = await self._interaction.followup.send(
                message.content or "",
                embeds=message.embeds,
                files=message.files,
                ephemeral=True,
                wait=True,
            )
        if withdraws:
            await self._interaction.delete_original_response()
