"""The stand-in itself: its socket, its records, and the use of commands."""

from types import TracebackType
from typing import Self

from aiohttp import web
from discord import AppCommandOptionType, ApplicationFlags, InteractionType

from tests.standin import payloads
from tests.standin.faults import Faults
from tests.standin.gateway import Gateway
from tests.standin.guilds import Guilds
from tests.standin.interactions import Interaction, Upload
from tests.standin.limits import MAX_UPLOAD_BYTES
from tests.standin.reply_routes import ReplyRoutes
from tests.standin.rest import Request, Rest
from tests.standin.routes import Routes
from tests.standin.world import Channel, Json, Message, User, new_id

OptionValue = str | int | float | bool | User | Upload


class StandIn(Guilds):
    """`message_content` is the application's switch for that intent; `shards` is recommended."""

    def __init__(self, *, message_content: bool = True, shards: int = 1) -> None:
        super().__init__()
        self.message_content = message_content
        self.shards = shards
        self.user_installs = True
        self.logins_left = 1000
        # Shaped like a real one, for `--check`.
        self.token = "only-for-the-stand-in.of-a.bot-under-test-and-no-other"
        self.url = self.gateway_url = ""
        self.gateway = Gateway(self)
        self.faults = Faults()
        self.commands: list[Json] = []
        self.interactions: dict[str, Interaction] = {}
        # By id. Clear it to let the links die.
        self.uploads: dict[int, Upload] = {}
        self.requests: list[Request] = []
        # Why each request was refused that no correct bot sends: over a limit, late, or doubled.
        self.rejected: list[str] = []

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=MAX_UPLOAD_BYTES)
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get("/attachments/{id}", self._download)
        Rest(self).mount(app, Routes(self).table() | ReplyRoutes(self).table())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.url, self.gateway_url = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error and self.rejected:
            error.add_note(f"The stand-in rejected: {self.rejected}")
        self.faults.clear()
        await self.gateway.drop()
        await self._runner.cleanup()

    @property
    def application_flags(self) -> int:
        return ApplicationFlags(gateway_message_content_limited=self.message_content).value

    def slash(
        self, user: User, channel: Channel, command: str, /, **options: OptionValue
    ) -> Interaction:
        """`command` is like `markov generate`, and must have been synced.

        Ranges and default permissions are not enforced, so that the bot's own checks can be tried.
        """
        data = self._command_data(channel, command, options)
        return self._interact(Interaction(user, channel), InteractionType.application_command, data)

    def autocomplete(
        self, user: User, channel: Channel, command: str, /, **options: OptionValue
    ) -> Interaction:
        """The last option is the one being typed. The answer is in `choices`."""
        data = self._command_data(channel, command, options, focused=list(options)[-1])
        return self._interact(Interaction(user, channel), InteractionType.autocomplete, data)

    def context_menu(self, user: User, channel: Channel, name: str, target: Message) -> Interaction:
        command = _named(self.commands, name)
        data = {key: command[key] for key in ("id", "name", "type")} | {
            "target_id": str(target.id),
            "resolved": {"messages": {str(target.id): payloads.message(channel, target, self.bot)}},
        }
        return self._interact(Interaction(user, channel), InteractionType.application_command, data)

    def press(self, user: User, reply: Interaction, label: str) -> Interaction:
        message, button = reply.button(label)
        data = {"component_type": button["type"], "custom_id": button["custom_id"]}
        interaction = Interaction(user, reply.channel, pressed=message)
        return self._interact(interaction, InteractionType.component, data)

    def _command_data(
        self, channel: Channel, path: str, values: dict[str, OptionValue], focused: str = ""
    ) -> Json:
        name, *subcommands = path.split()
        definition = _named(self.commands, name)
        resolved: Json = {"attachments": {}, "users": {}, "members": {}}
        data = level = {"id": definition["id"], "name": name, "type": 1, "resolved": resolved}
        for name in subcommands:
            definition = _named(definition["options"], name)
            level["options"] = [{"name": name, "type": definition["type"]}]
            level = level["options"][0]
        level["options"] = []
        for name, value in values.items():
            kind = _named(definition.get("options", []), name)["type"]
            if isinstance(value, Upload | User):
                value = self._resolve(channel, value, resolved)
            elif kind == AppCommandOptionType.string.value:
                # Discord's clients trim what is typed.
                value = str(value).strip(" ")
            focus = {"focused": True} if name == focused else {}
            level["options"].append({"name": name, "type": kind, "value": value, **focus})
        return data

    def _resolve(self, channel: Channel, value: Upload | User, resolved: Json) -> str:
        """Describes `value` in `resolved`, and gives the id that stands for it."""
        if isinstance(value, User):
            resolved["users"][str(value.id)] = payloads.user(value)
            if channel.guild:
                resolved["members"][str(value.id)] = _member(channel, value)
            return str(value.id)
        upload_id = new_id()
        self.uploads[upload_id] = value
        url = f"{self.url}/attachments/{upload_id}"
        resolved["attachments"][str(upload_id)] = {
            "id": str(upload_id),
            "filename": value.filename,
            "size": len(value.data),
            "url": url,
            "proxy_url": url,
        }
        return str(upload_id)

    def _interact(self, interaction: Interaction, kind: InteractionType, data: Json) -> Interaction:
        channel, user, guild = interaction.channel, interaction.user, interaction.channel.guild
        event = payloads.location(channel) | {
            "id": str(interaction.id),
            "application_id": str(self.bot.id),
            "type": kind.value,
            "token": interaction.token,
            "version": 1,
            "data": data,
            "channel": payloads.channel(channel),
            "locale": "en-US",
            "app_permissions": str(channel.permissions_for(self.bot).value),
            "attachment_size_limit": MAX_UPLOAD_BYTES,
        }
        if guild is None:
            event |= {"context": 1, "user": payloads.user(user)}
            owners = {"0": "0"}
        else:
            event |= {"context": 0, "member": _member(channel, user)}
            event["guild"] = {"id": str(guild.id), "locale": "en-US", "features": []}
            installed = guild.has_bot or guild.has_commands
            owners = {"0": str(guild.id)} if installed else {"1": str(user.id)}
        event["authorizing_integration_owners"] = owners
        if interaction.pressed:
            event["message"] = payloads.message(channel, interaction.pressed, self.bot)
        self.interactions[interaction.token] = interaction
        self.gateway.dispatch(guild, "INTERACTION_CREATE", event)
        return interaction

    async def _download(self, request: web.Request) -> web.Response:
        upload = self.uploads.get(int(request.match_info["id"]))
        return web.Response(body=upload.data) if upload else web.Response(status=404)


def _member(channel: Channel, user: User) -> Json:
    assert channel.guild
    permissions = str(channel.permissions_for(user).value)
    return payloads.member(channel.guild, user) | {"permissions": permissions}


def _named(definitions: list[Json], name: str) -> Json:
    by_name = {definition["name"]: definition for definition in definitions}
    if name not in by_name:
        raise LookupError(f"The bot synced no {name!r}, only {sorted(by_name)}")
    return by_name[name]
