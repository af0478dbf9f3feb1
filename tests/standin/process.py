"""The bot as a child process that can reach only the stand-in."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import Self

from tests.standin.server import StandIn
from tests.standin.waiting import PATIENCE_SECONDS, until
from tests.standin.world import new_id

SITE_DIR = Path(__file__).parent / "child"
_PROJECT_DIR = Path(__file__).parents[2]


class BotProcess:
    """Its folder, data and log last across restarts, until the `async with` ends.

    `env` adds to the environment, and None removes a variable. `shard_ids` says which shards to
    wait for, if `env` gives this process only some. With `own_group`, on POSIX, the process leads
    a group, in which any child that it leaves behind can be found.
    """

    def __init__(
        self,
        discord: StandIn,
        *,
        env: Mapping[str, str | None] | None = None,
        arguments: Sequence[str] = ("-m", "bot"),
        shard_ids: Sequence[int] | None = None,
        own_group: bool = False,
    ) -> None:
        self._discord = discord
        self._own_group = own_group
        self._arguments = arguments
        self._shard_ids = shard_ids
        self._folder = TemporaryDirectory()
        self._child: subprocess.Popen[bytes] | None = None
        self._launched_at_id = self._log_start = 0
        self.cwd = Path(self._folder.name)
        self.data_dir = self.cwd / "data"
        self._log_path = self.cwd / "bot.log"
        self._log_path.touch()
        self.env: dict[str, str | None] = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("MARKOV_", "DISCORD_"))},
            "DISCORD_TOKEN": discord.token,
            "MARKOV_DATA_DIR": str(self.data_dir),
            "PYTHONUNBUFFERED": "1",
            **(env or {}),
        }

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._child:
            await self.kill()
            if error:
                error.add_note(f"The bot's log ends:\n{self.log[-4000:]}")
        self._folder.cleanup()

    @property
    def pid(self) -> int:
        assert self._child
        return self._child.pid

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def log(self) -> str:
        """Standard output and error of every run so far."""
        return self._log_path.read_text("utf-8", "replace")

    @property
    def latest_log(self) -> str:
        """That of the last run alone."""
        return self.log[self._log_start :]

    def launch(self, *flags: str) -> None:
        """Starts the process, with `flags` after its arguments, without waiting for it."""
        assert not self.running
        # Last, so that `env` cannot take the guard away.
        env = self.env | {
            "PYTHONPATH": os.pathsep.join([str(SITE_DIR), str(_PROJECT_DIR)]),
            "STANDIN_URL": self._discord.url,
            "STANDIN_GATEWAY_URL": self._discord.gateway_url,
        }
        self._launched_at_id = new_id()
        with self._log_path.open("ab") as log:
            self._log_start = len(self.log)
            self._child = subprocess.Popen(
                [sys.executable, *self._arguments, *flags],
                cwd=self.cwd,
                env={name: value for name, value in env.items() if value is not None},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=self._own_group,
            )

    async def start(self) -> None:
        """Launches, and waits until commands are synced and every shard has read its guilds.

        discord.py calls `on_ready` two seconds later still; `wait_for_log` can wait for that.
        """
        self.launch()
        await self._until(lambda: self._discord.commands and self._connected(), "it to connect")
        await self._discord.gateway.delivered()

    async def wait_for_log(self, pattern: str, *, seconds: float = PATIENCE_SECONDS) -> None:
        """Waits until `pattern` is found in what this run has logged."""
        await self._until(lambda: re.search(pattern, self.latest_log), pattern, seconds)

    async def exit_code(self, *, seconds: float = PATIENCE_SECONDS) -> int:
        assert self._child
        await until(lambda: not self.running, "the bot to exit", seconds=seconds)
        return self._child.returncode

    async def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        assert self._child
        self._child.send_signal(how)
        return await self.exit_code()

    async def kill(self) -> None:
        assert self._child
        self._child.kill()
        await asyncio.to_thread(self._child.wait)

    async def restart(self, how: signal.Signals = signal.SIGTERM) -> None:
        await self.stop(how)
        await self.start()

    def _connected(self) -> bool:
        sessions = self._discord.gateway.sessions.values()
        fresh = [each for each in sessions if each.id > self._launched_at_id and each.connection]
        if not fresh:
            return False
        wanted = self._shard_ids or range(fresh[0].shard_count)
        return set(wanted) <= {session.shard_id for session in fresh}

    async def _until(
        self, condition: Callable[[], object], what: str, seconds: float = PATIENCE_SECONDS
    ) -> None:
        await until(lambda: condition() or not self.running, what, seconds=seconds)
        if not condition():
            raise RuntimeError(f"The bot exited with {await self.exit_code()}, not yet at: {what}")
