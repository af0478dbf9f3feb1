"""The features' commands and buttons, as Discord's application commands and components."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import discord
from discord import app_commands

from bot.app import App
from bot.chat import Member
from bot.errors import ExitCode, StartupError, log_unexpected
from bot.framework.command import Command, Option
from bot.framework.request import Attachment, Request
from bot.gateway.rendering import BUTTON_PREFIX, text_of
from bot.gateway.responding import Responder, describe
from bot.gateway.translating import member_of, place_of, text_in, value_of
from bot.registry import ACTIONS, ADMIN, COMMANDS, GROUPS, MESSAGE_COMMAND
from bot.reply import Reply, notice

_ENTRY_POINT = 4
_INVALID_FORM = 50_035
_LASTING_REFUSALS = (400, 403, 404)
_DISCORD_TYPES: dict[type, type] = {Member: discord.User, Attachment: discord.Attachment}


class Commands(app_commands.CommandTree[discord.Client]):
    def __init__(self, client: discord.Client, app: App, command_ids: dict[str, int]) -> None:
        """`publish` fills in `command_ids`."""
        super().__init__(client)
        self._app, self._ids = app, command_ids

    async def publish(self, application: discord.AppInfo) -> None:
        """Discord refuses user installs unless they are turned on, and need not say if they are."""
        try:
            if application.user_integration_config or not application.guild_integration_config:
                try:
                    return await self._sync(application.id, user_installs=True)
                except discord.HTTPException as error:
                    if error.code != _INVALID_FORM:
                        raise
            await self._sync(application.id, user_installs=False)
        except discord.HTTPException as error:
            if error.status not in _LASTING_REFUSALS:
                raise
            raise StartupError(
                ExitCode.COMMANDS_REFUSED,
                f"Discord refused the bot's commands ({describe(error)}): {error.text}\n"
                "Check the application in the Developer Portal, then start the bot again.",
            ) from None

    async def _sync(self, application_id: int, *, user_installs: bool) -> None:
        """As `sync`, but keeping an Activity's Entry Point command, which may not be left out."""
        self.clear_commands(guild=None)
        self._declare(user_installs=user_installs)
        http = self.client.http
        existing: list[Any] = await http.get_global_commands(application_id)
        payload = [command.to_dict(self) for command in self.get_commands()]
        payload += [each for each in existing if each.get("type") == _ENTRY_POINT]
        synced = await http.bulk_upsert_global_commands(application_id, payload)
        roots = {each["name"]: int(each["id"]) for each in synced}
        self._ids |= {command.path: roots[command.path.split()[0]] for command in COMMANDS}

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
            await self._run(MESSAGE_COMMAND, interaction, {"text": text_in(message)})

        self.add_command(
            app_commands.ContextMenu(name=MESSAGE_COMMAND.path, callback=on_message, **anywhere)
        )

    async def press(self, interaction: discord.Interaction) -> None:
        custom_id = interaction.custom_id or ""
        name, _, payload = custom_id.removeprefix(BUTTON_PREFIX).partition(":")
        if interaction.message is None or (action := ACTIONS.get(name)) is None:
            await Responder(interaction, self._ids).show(notice("That button no longer works."))
            return
        responder = Responder(interaction, self._ids, replaces=action.replaces)
        request = self._request(interaction, responder)
        work = self._app.press(action, request, payload, text_of(interaction.message))
        await self._respond(request, responder, work)

    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        log_unexpected("dispatching a command", error.__cause__ or error)
        await Responder(interaction, self._ids).show(
            notice("I could not read that command. Reload Discord, then try again.")
        )

    async def _run(
        self, command: Command, interaction: discord.Interaction, options: dict[str, Any]
    ) -> None:
        responder = Responder(interaction, self._ids, private=command.private)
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
            if option.choices:
                # Some clients submit a choice's name instead of its value.
                choices = [app_commands.Choice(name=each, value=each) for each in option.choices]
                app_commands.choices(**{option.name: choices})(slash)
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
                option, self._request(interaction, Responder(interaction, self._ids)), typed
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
