"""The routes that a bot calls with its own token."""

from typing import TYPE_CHECKING

from discord import ChannelType

from tests.standin import limits, payloads
from tests.standin.errors import INVALID_FORM_BODY, ApiError
from tests.standin.rest import Request, RouteTable
from tests.standin.world import Channel, Guild, Json, Message, User, new_id

if TYPE_CHECKING:
    from tests.standin.server import StandIn

ENTRY_POINT = 4
_SHOWN_FIELDS = ("embeds", "components", "flags")


def shown_fields(body: Json) -> Json:
    """What a message keeps of a request's body, besides its content."""
    return {key: body[key] for key in _SHOWN_FIELDS if body.get(key) is not None}


class Routes:
    def __init__(self, discord: StandIn) -> None:
        self._discord = discord

    def table(self) -> RouteTable:
        discord = self._discord
        return {
            "GET /users/@me": lambda _: payloads.user(discord.bot),
            "GET /oauth2/applications/@me": self._application,
            "GET /applications/@me": self._application,
            "GET /gateway/bot": self._gateway,
            "GET /applications/{application}/commands": lambda _: discord.commands,
            "PUT /applications/{application}/commands": self._sync_commands,
            "GET /guilds/{guild}": lambda r: payloads.guild(self._guild(r), discord.bot),
            "GET /guilds/{guild}/members/{user}": self._member,
            "GET /guilds/{guild}/threads/active": self._active_threads,
            "GET /channels/{channel}": lambda r: payloads.channel(self._channel(r)),
            "GET /channels/{channel}/threads/archived/{kind}": self._archived_threads,
            "POST /channels/{channel}/threads": self._start_forum_post,
            "POST /channels/{channel}/typing": lambda _: None,
            "GET /channels/{channel}/messages": self._history,
            "POST /channels/{channel}/messages": self._post,
            "GET /channels/{channel}/messages/{message}": self._fetch,
            "PATCH /channels/{channel}/messages/{message}": self._edit,
            "DELETE /channels/{channel}/messages/{message}": self._delete,
        }

    def _application(self, request: Request) -> Json:
        return {
            "id": str(self._discord.bot.id),
            "name": self._discord.bot.name,
            "description": "",
            "icon": None,
            "bot_public": True,
            "bot_require_code_grant": False,
            "owner": payloads.user(User("operator")),
            "verify_key": "",
            "flags": self._discord.application_flags,
            "integration_types_config": {"0": {}}
            | ({"1": {}} if self._discord.user_installs else {}),
        }

    def _gateway(self, request: Request) -> Json:
        discord = self._discord
        starts = {"total": 1000, "reset_after": 3_600_000, "max_concurrency": 1}
        starts["remaining"] = discord.logins_left
        return {"url": discord.gateway_url, "shards": discord.shards, "session_start_limit": starts}

    def _sync_commands(self, request: Request) -> list[Json]:
        limits.check_commands(request.body)
        kinds = {each.get("type") for each in self._discord.commands}
        if ENTRY_POINT in kinds - {each.get("type") for each in request.body}:
            raise ApiError(400, 50240, "You cannot remove this app's Entry Point command")
        common = {"application_id": request.parts["application"], "description": "", "version": "1"}
        self._discord.commands = [common | {"id": str(new_id())} | each for each in request.body]
        return self._discord.commands

    def _member(self, request: Request) -> Json:
        guild = self._guild(request)
        for user in guild.member_roles:
            if str(user.id) == request.parts["user"]:
                return payloads.member(guild, user)
        raise ApiError(404, 10007, "Unknown Member")

    def _active_threads(self, request: Request) -> Json:
        threads = payloads.active_threads(self._guild(request), self._discord.bot)
        return {"threads": threads, "members": []}

    def _archived_threads(self, request: Request) -> Json:
        private = request.parts["kind"] == "private"
        parent = self._channel(request, "manage_threads" if private else "read_message_history")
        assert parent.guild
        kind = ChannelType.private_thread if private else ChannelType.public_thread
        before, limit = request.query.get("before", "9999"), int(request.query.get("limit", 50))
        threads = [
            payloads.channel(each)
            for each in reversed(parent.guild.channels.values())
            if each.parent is parent and each.archived and each.type is kind
            if payloads.archive_timestamp(each) < before
        ]
        return {"threads": threads[:limit], "members": [], "has_more": len(threads) > limit}

    def _history(self, request: Request) -> list[Json]:
        channel, query = self._channel(request), request.query
        limit = int(query.get("limit", 50))
        if not 1 <= limit <= 100 or "around" in query:
            raise ApiError(400, INVALID_FORM_BODY, "Give a limit of 1 to 100, and no `around`")
        if channel.type is ChannelType.forum:
            raise ApiError(400, 50024, "Cannot execute action on this channel type")
        if not channel.permissions_for(self._discord.bot).read_message_history:
            return []
        bounds = {side: int(query[side]) for side in ("before", "after") if side in query}
        return [self._payload(channel, each) for each in channel.history.page(limit, **bounds)]

    def _fetch(self, request: Request) -> Json:
        channel = self._channel(request, "read_message_history")
        return self._payload(channel, _message(channel, request))

    def _post(self, request: Request) -> Json:
        in_thread = self._channel(request).parent is not None
        needed = "send_messages_in_threads" if in_thread else "send_messages"
        channel, body = self._channel(request, needed), request.body
        limits.check_message(body)
        if channel.type is ChannelType.forum:
            raise ApiError(400, 50008, "Cannot send messages in a non-text channel")
        fields = shown_fields(body) | self._reply_fields(channel, body.get("message_reference"))
        message = self._discord.send(
            self._discord.bot, channel, body.get("content") or "", **fields
        )
        return self._payload(channel, message)

    def _reply_fields(self, channel: Channel, reference: Json | None) -> Json:
        if reference is None:
            return {}
        if not channel.permissions_for(self._discord.bot).read_message_history:
            raise ApiError(400, 160002, "Cannot reply without permission to read message history")
        try:
            original = channel.history.get(int(reference["message_id"]))
        except KeyError:
            if reference.get("fail_if_not_exists", True):
                raise ApiError(400, INVALID_FORM_BODY, "Unknown message") from None
            return {}
        return payloads.reply_fields(channel, original, self._discord.bot)

    def _start_forum_post(self, request: Request) -> Json:
        discord, forum, body = self._discord, self._channel(request, "send_messages"), request.body
        limits.check_message(body["message"])
        tags = [int(tag) for tag in body.get("applied_tags", [])]
        if forum.required_tag and forum.required_tag not in tags:
            raise ApiError(400, 40067, "A tag is required to create a forum post in this channel")
        post, fields = discord.add_thread(forum), shown_fields(body["message"])
        message = discord.send(discord.bot, post, body["message"]["content"], **fields)
        return payloads.channel(post) | {"message": self._payload(post, message)}

    def _edit(self, request: Request) -> Json:
        channel = self._channel(request)
        old = _message(channel, request)
        body = {"content": old.content} | old.extra | request.body
        limits.check_message(body)
        message = self._discord.edit(channel, old.id, body["content"] or "", **shown_fields(body))
        for interaction in self._discord.interactions.values():
            if old.id in interaction.messages:
                interaction.messages[old.id] = message
        return self._payload(channel, message)

    def _delete(self, request: Request) -> None:
        channel = self._channel(request)
        message = _message(channel, request)
        if message.author is not self._discord.bot:
            self._channel(request, "manage_messages")
        self._discord.delete(channel, message.id)

    def _payload(self, channel: Channel, message: Message) -> Json:
        discord = self._discord
        return payloads.message(channel, message, discord.bot, readable=discord.message_content)

    def _guild(self, request: Request) -> Guild:
        for guild in self._discord.guilds:
            if guild.has_bot and str(guild.id) == request.parts["guild"]:
                return guild
        raise ApiError(404, 10004, "Unknown Guild")

    def _channel(self, request: Request, needed: str = "view_channel") -> Channel:
        channel = self._discord.channels.get(int(request.parts["channel"]))
        if channel is None:
            raise ApiError(404, 10003, "Unknown Channel")
        if channel.guild and not channel.guild.available:
            raise ApiError(503, 130000, "The server is unavailable")
        permissions = channel.permissions_for(self._discord.bot)
        if not permissions.view_channel or (channel.guild and not channel.guild.has_bot):
            raise ApiError(403, 50001, "Missing Access")
        if not getattr(permissions, needed):
            raise ApiError(403, 50013, "Missing Permissions")
        return channel


def _message(channel: Channel, request: Request) -> Message:
    try:
        return channel.history.get(int(request.parts["message"]))
    except KeyError:
        raise ApiError(404, 10008, "Unknown Message") from None
