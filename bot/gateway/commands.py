"""The features' commands and buttons, as Discord's application commands and components."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.app import App
from bot.chat import Member
from bot.errors import log_unexpected
from bot.framework.command import Command, Option
from bot.framework.request import Attachment, Request
from bot.gateway.rendering import BUTTON_PREFIX, text_of
from bot.gateway.responding import Responder
from bot.gateway.translating import member_of, place_of, value_of
from bot.registry import ACTIONS, ADMIN, COMMANDS, GROUPS, MESSAGE_COMMAND
from bot.reply import Reply, notice

_DISCORD_TYPES: dict[type, type] = {Member: discord.User, Attachment: discord.Attachment}


class Commands(app_commands.CommandTree[discord.Client]):
    def __init__(self, client: discord.Client, app: App) -> None:
        super().__init__(client)
        self._app = app

    async def publish(self, application: discord.AppInfo) -> None:
        """Discord refuses user installs unless they are turned on, and need not say if they are."""
        if application.user_integration_config or not application.guild_integration_config:
            self._declare(user_installs=True)
            with suppress(app_commands.CommandSyncFailure):
                await self.sync()
                return
            self.clear_commands(guild=None)
        self._declare(user_installs=False)
        await self.sync()

    def _declare(self, *, user_installs: bool) -> None:
        anywhere: dict[str, Any] = {
            "allowed_installs": app_commands.AppInstallationType(guild=True, user=user_installs),
            "allowed_contexts": app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=user_installs
            ),
        }
        managers: dict[str, Any] = {
            "allowed_installs": app_commands.AppInstallationType(guild=True, user=False),
            "allowed_contexts": app_commands.AppCommandContext(guild=True),
            "default_permissions": discord.Permissions(manage_guild=True),
        }
        groups: dict[str, app_commands.Group] = {}
        for path, description in GROUPS.items():
            parent, _, name = path.rpartition(" ")
            scope = (
                {"parent": groups[parent]} if parent else managers if path == ADMIN else anywhere
            )
            groups[path] = app_commands.Group(name=name, description=description, **scope)
            if not parent:
                self.add_command(groups[path])
        for command in COMMANDS:
            groups[command.path.rpartition(" ")[0]].add_command(self._slash_command(command))

        async def on_message(interaction: discord.Interaction, message: discord.Message) -> None:
            await self._run(MESSAGE_COMMAND, interaction, {"text": message.content})

        self.add_command(
            app_commands.ContextMenu(name=MESSAGE_COMMAND.path, callback=on_message, **anywhere)
        )

    async def press(self, interaction: discord.Interaction) -> None:
        custom_id = interaction.custom_id or ""
        name, _, payload = custom_id.removeprefix(BUTTON_PREFIX).partition(":")
        if interaction.message is None or (action := ACTIONS.get(name)) is None:
            await Responder(interaction).show(notice("That button no longer works."))
            return
        responder = Responder(interaction, replaces=action.replaces)
        request = self._request(interaction, responder)
        work = self._app.press(action, request, payload, text_of(interaction.message))
        await self._respond(request, responder, work)

    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        log_unexpected("dispatching a command", error.__cause__ or error)
        await Responder(interaction).show(
            notice("I could not read that command. Reload Discord, then try again.")
        )

    async def _run(
        self, command: Command, interaction: discord.Interaction, options: dict[str, Any]
    ) -> None:
        responder = Responder(interaction, private=command.private)
        values = {name: value_of(value) for name, value in options.items()}
        request = self._request(interaction, responder)
        await self._respond(request, responder, self._app.run(command, request, values))

    async def _respond(
        self, request: Request, responder: Responder, work: Awaitable[Reply | None]
    ) -> None:
        # As a job, it is cancelled before the workers and the database close under it.
        await asyncio.wait([self._app.jobs.start(("respond", request.id), responder.respond(work))])

    def _request(self, interaction: discord.Interaction, responder: Responder) -> Request:
        guild_id, channel_id = interaction.guild_id, interaction.channel_id
        place = None
        # The cache keeps a server that the bot was removed from between two sessions.
        visiting = interaction.is_user_integration() and not interaction.is_guild_integration()
        if guild_id and channel_id and self.client.get_guild(guild_id) and not visiting:
            place = place_of(guild_id, channel_id, interaction.channel)
        return self._app.request(
            interaction.id,
            member_of(interaction.user),
            place,
            may_read_history=interaction.permissions.read_message_history,
            may_moderate=bool(guild_id) and interaction.permissions.manage_messages,
            may_manage=bool(guild_id) and interaction.permissions.manage_guild,
            show=responder.show,
        )

    def _slash_command(self, command: Command) -> app_commands.Command[Any, ..., None]:
        async def callback(interaction: discord.Interaction, **options: Any) -> None:
            await self._run(command, interaction, options)

        # discord.py reads a command's options from its callback's signature.
        first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        signature = inspect.Signature([first, *map(_parameter, command.options)])
        callback.__signature__ = signature  # type: ignore[attr-defined]
        slash: app_commands.Command[Any, ..., None] = app_commands.Command(
            name=command.path.split()[-1], description=command.description, callback=callback
        )
        app_commands.describe(**{each.name: each.description for each in command.options})(slash)
        for option in command.options:
            if option.complete:
                slash.autocomplete(option.name)(self._completer(option))
        return slash

    def _completer(
        self, option: Option
    ) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]:
        async def complete(
            interaction: discord.Interaction, typed: str
        ) -> list[app_commands.Choice[str]]:
            names = self._app.suggest(
                option, self._request(interaction, Responder(interaction)), typed
            )
            return [app_commands.Choice(name=name, value=name) for name in names]

        return complete


def _parameter(option: Option) -> inspect.Parameter:
    annotation: Any = _DISCORD_TYPES.get(option.kind, option.kind)
    if option.bounds:
        ranged: Any = app_commands.Range
        annotation = ranged[annotation, *option.bounds]
    default = inspect.Parameter.empty if option.required else None
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )
