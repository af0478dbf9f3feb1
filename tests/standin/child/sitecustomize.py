"""Runs first in the bot's process: points discord.py at the stand-in, and nowhere else."""

import os
import sys
import traceback
from typing import Any

_LOOPBACK = ("127.0.0.1", "::1", "localhost", None)


def refuse_other_addresses(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else arguments[1]
    else:
        return
    if host not in _LOOPBACK:
        raise PermissionError(f"Only the stand-in may be reached, not {host!r}")


def redirect_discord_py() -> None:
    from discord.gateway import DiscordWebSocket
    from discord.http import Route
    from yarl import URL

    # Assigning to a name that discord.py has dropped would succeed, and change nothing.
    if not (hasattr(Route, "BASE") and hasattr(DiscordWebSocket, "DEFAULT_GATEWAY")):
        raise AttributeError("discord.py keeps its addresses elsewhere now")
    Route.BASE = os.environ["STANDIN_URL"] + "/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = URL(os.environ["STANDIN_GATEWAY_URL"])


sys.addaudithook(refuse_other_addresses)
try:
    redirect_discord_py()
except Exception:
    # Python would only warn about an error here, and carry on.
    traceback.print_exc()
    os._exit(70)
