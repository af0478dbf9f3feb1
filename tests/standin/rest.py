"""What all API routes share: the record, the token check, faults and JSON replies."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from aiohttp import web

from tests.standin.errors import EMPTY_MESSAGE, INVALID_FORM_BODY, ApiError
from tests.standin.faults import RETRY_AFTER_SECONDS

if TYPE_CHECKING:
    from tests.standin.server import StandIn

_PREFIX = "/api/v10"
# No such route; a late or second acknowledgement; a bad body.
_BOT_MISTAKES = (0, 10062, 40060, EMPTY_MESSAGE, INVALID_FORM_BODY)


@dataclass
class Request:
    line: str
    parts: dict[str, str]
    query: dict[str, str]
    body: Any
    status: int = 0
    arrived: float = field(default_factory=perf_counter)


# From a line such as `GET /users/@me` to what gives its JSON, or None for 204 No Content.
RouteTable = dict[str, Callable[[Request], object]]


class Rest:
    def __init__(self, discord: StandIn) -> None:
        self._discord = discord

    def mount(self, app: web.Application, table: RouteTable) -> None:
        for line, route in (table | {"* /{unknown:.*}": _unknown_route}).items():
            method, path = line.split()
            app.router.add_route(method, _PREFIX + path, partial(self._serve, route))

    async def _serve(self, route: Callable[[Request], object], raw: web.Request) -> web.Response:
        discord = self._discord
        line = f"{raw.method} {raw.path.removeprefix(_PREFIX)}"
        request = Request(line, dict(raw.match_info), dict(raw.query), await _body(raw))
        discord.requests.append(request)
        authorized = raw.headers.get("Authorization") == f"Bot {discord.token}"
        fault = discord.faults.take(line)
        if fault and fault.error:
            response = _error_response(fault.error)
        elif not authorized and "token" not in request.parts:
            response = _error_response(ApiError(401, 0, "401: Unauthorized"))
        else:
            response = self._run(route, request)
        request.status = response.status
        if fault and not fault.error:
            await fault.released.wait()
        return response

    def _run(self, route: Callable[[Request], object], request: Request) -> web.Response:
        try:
            result = route(request)
        except ApiError as error:
            if error.code in _BOT_MISTAKES:
                self._discord.rejected.append(f"{request.line}: {error}")
            return _error_response(error)
        return web.Response(status=204) if result is None else _json_response(result, 200)


def _unknown_route(request: Request) -> None:
    raise ApiError(404, 0, "The stand-in has no such route")


async def _body(raw: web.Request) -> Any:
    if raw.content_type == "multipart/form-data":
        return json.loads(str((await raw.post())["payload_json"]))
    data = await raw.read()
    return json.loads(data) if data else None


def _error_response(error: ApiError) -> web.Response:
    wait = {"retry_after": RETRY_AFTER_SECONDS, "global": False} if error.status == 429 else {}
    return _json_response({"code": error.code, "message": str(error), **wait}, error.status)


def _json_response(data: object, status: int) -> web.Response:
    # discord.py wants the type without a charset, and takes a 429 without `Via` for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)
