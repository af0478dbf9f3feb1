"""The websocket side: sessions, shards, heartbeats and resuming."""

import asyncio
import json
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from aiohttp import WSMsgType, web
from discord import Intents
from discord.gateway import DiscordWebSocket as Op

from tests.standin import payloads
from tests.standin.waiting import until
from tests.standin.world import Guild, Json, new_id

if TYPE_CHECKING:
    from tests.standin.server import StandIn

_REPLAYABLE_EVENTS = 20_000


class Connection:
    """Queues frames, so that events can be sent in order without awaiting."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self.socket = socket
        self.outbox: asyncio.Queue[str] = asyncio.Queue()
        self.session: Session | None = None

    def send(self, op: int, data: object = None) -> None:
        self.outbox.put_nowait(json.dumps({"op": op, "d": data}))

    async def write_forever(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self.socket.send_str(await self.outbox.get())


@dataclass(eq=False)
class Session:
    shard_id: int
    shard_count: int
    intents: Intents
    connection: Connection | None
    id: int = field(default_factory=new_id)
    sequence: int = 0
    confirmed_sequence: int = 0
    sent: deque[str] = field(default_factory=lambda: deque(maxlen=_REPLAYABLE_EVENTS), repr=False)

    def serves(self, guild: Guild | None) -> bool:
        return self.shard_id == ((guild.id >> 22) % self.shard_count if guild else 0)

    def dispatch(self, event: str, data: Json) -> None:
        self.sequence += 1
        frame = json.dumps({"op": Op.DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.sent.append(frame)
        if self.connection:
            self.connection.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, discord: StandIn) -> None:
        self._discord = discord
        self._connections: set[Connection] = set()
        # By shard id. A dropped session stays, gathering events, until its shard identifies again.
        self.sessions: dict[int, Session] = {}
        self.identifies = 0
        self.resumes = 0
        # A close code, such as 4014, with which to answer every IDENTIFY.
        self.refuse_with: int | None = None
        # How many of the next connections to answer with 503.
        self.turn_away = 0

    def sessions_for(self, guild: Guild | None) -> list[Session]:
        return [session for session in self.sessions.values() if session.serves(guild)]

    def dispatch(self, guild: Guild | None, event: str, data: Json) -> None:
        for session in self.sessions_for(guild):
            session.dispatch(event, data)

    async def delivered(self) -> None:
        """Returns once the bot has read every event so far; its handlers may still be running."""
        targets = [(session, session.sequence) for session in self.sessions.values()]
        for session, _ in targets:
            if session.connection:
                session.connection.send(Op.HEARTBEAT)
        await until(
            lambda: all(s.confirmed_sequence >= sent or not s.connection for s, sent in targets),
            "the bot to read its events",
        )

    async def drop(self, code: int = 4000, *, resumable: bool = True) -> None:
        """Closes every connection. Unless `resumable`, events until the next IDENTIFY are lost."""
        for session in self.sessions.values():
            session.connection = None
        if not resumable:
            self.sessions.clear()
        await asyncio.gather(*(each.socket.close(code=code) for each in self._connections))

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        if self.turn_away:
            self.turn_away -= 1
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        connection = Connection(socket)
        self._connections.add(connection)
        writer = asyncio.create_task(connection.write_forever())
        connection.send(Op.HELLO, {"heartbeat_interval": 41_250})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(connection, frame.json())
        finally:
            writer.cancel()
            self._connections.remove(connection)
            if connection.session and connection.session.connection is connection:
                connection.session.connection = None
        return socket

    async def _receive(self, connection: Connection, frame: Json) -> None:
        data = frame["d"]
        if frame["op"] == Op.HEARTBEAT:
            connection.send(Op.HEARTBEAT_ACK)
            if connection.session:
                connection.session.confirmed_sequence = data or 0
        elif frame["op"] == Op.RESUME:
            self._resume(connection, int(data["session_id"]), data["seq"])
        elif frame["op"] == Op.IDENTIFY:
            self.identifies += 1
            intents = Intents._from_value(data["intents"])
            if code := self._refusal(data["token"], intents):
                await connection.socket.close(code=code)
            else:
                shard_id, shard_count = data.get("shard", (0, 1))
                self._begin(connection, Session(shard_id, shard_count, intents, connection))

    def _refusal(self, token: str, intents: Intents) -> int | None:
        if token != self._discord.token:
            return 4004
        lacks_content = intents.message_content and not self._discord.message_content
        return 4014 if lacks_content or intents.members or intents.presences else self.refuse_with

    def _begin(self, connection: Connection, session: Session) -> None:
        discord = self._discord
        connection.session = self.sessions[session.shard_id] = session
        guilds = [guild for guild in discord.guilds if guild.has_bot and session.serves(guild)]
        ready = {
            "v": 10,
            "user": payloads.user(discord.bot),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": str(session.id),
            "resume_gateway_url": discord.gateway_url,
            "shard": [session.shard_id, session.shard_count],
            "application": {"id": str(discord.bot.id), "flags": discord.application_flags},
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            if guild.available:
                data = payloads.guild(guild, discord.bot)
                session.dispatch("GUILD_CREATE", data | {"unavailable": False})

    def _resume(self, connection: Connection, session_id: int, last_seen: int) -> None:
        session = next((each for each in self.sessions.values() if each.id == session_id), None)
        if session is None or session.sequence - last_seen > len(session.sent):
            connection.send(Op.INVALIDATE_SESSION, False)
            return
        self.resumes += 1
        connection.session, session.connection = session, connection
        for frame in list(session.sent)[len(session.sent) - (session.sequence - last_seen) :]:
            connection.outbox.put_nowait(frame)
        session.dispatch("RESUMED", {})
