"""How a command is described, once, for Discord, the console and the reference."""

import re
import unicodedata
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bot.app import App
from bot.chat import Member, Place
from bot.errors import RefusalError, log_unexpected
from bot.reply import Reply, notice
from bot.storage.guilds import ChannelSettings, GuildSettings
from corpora import CorpusError

MOST_CHOICES = 25
LONGEST_CHOICE = 100
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Attachment:
    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


async def _nowhere(_: Reply) -> bool:
    return False


@dataclass(frozen=True)
class Request:
    app: App
    id: int
    """Sorts among message ids by time."""
    member: Member
    place: Place | None
    """None in direct messages, and in servers that the bot is not in."""
    may_read_history: bool = False
    may_moderate: bool = False
    show: Callable[[Reply], Awaitable[bool]] = _nowhere
    """Answer before finishing, or rewrite that answer. False if it could not be shown."""

    @property
    def here(self) -> Place:
        if self.place is None:
            raise RefusalError("That works only in a server that has added me.")
        return self.place

    @property
    def guild_id(self) -> int | None:
        return self.place.guild_id if self.place else None

    @property
    def guild(self) -> GuildSettings:
        return self.app.store.guilds.get(self.place.guild_id) if self.place else GuildSettings()

    @property
    def channel(self) -> ChannelSettings:
        return self.guild.channel(self.place.channel_id) if self.place else ChannelSettings()


@dataclass(frozen=True)
class Option:
    name: str
    kind: type[str | int | float | bool | Member | Attachment]
    description: str
    required: bool = False
    bounds: tuple[float, float] | None = None
    """The least and most value, or length for text."""
    complete: Callable[[Request], Sequence[str]] | None = None

    def checked(self, value: Any) -> Any:
        if self.kind is str:
            value = unicodedata.normalize("NFC", _NOT_TEXT.sub("\ufffd", value))
        if self.bounds:
            least, most = self.bounds
            if not least <= (len(value) if self.kind is str else value) <= most:
                raise RefusalError("`{}` must be {}.", self.name, self.range)
        return value

    @property
    def range(self) -> str:
        if not self.bounds:
            return ""
        span = f"from {self.bounds[0]:,} to {self.bounds[1]:,}"
        return f"{span} characters long" if self.kind is str else span

    def suggestions(self, request: Request, typed: str) -> list[str]:
        wanted = typed.strip().casefold().replace(" ", "-")
        offered = self.complete(request) if self.complete else ()
        matches = [
            name
            for name in offered
            if wanted in name.replace(" ", "-") and len(name) <= LONGEST_CHOICE
        ]
        return sorted(matches, key=lambda name: not name.startswith(wanted))[:MOST_CHOICES]


@dataclass(frozen=True)
class Command:
    path: str
    """As typed after the slash, such as "markov privacy show"."""
    description: str
    run: Callable[..., Awaitable[Reply | None]]
    options: tuple[Option, ...] = ()
    example: str = ""
    private: bool = False
    """Whether success is private too; Discord must know before the answer is ready."""

    async def invoke(self, request: Request, values: Mapping[str, Any]) -> Reply | None:
        """The reply, which may be a refusal; None if all was said through `request.show`."""

        async def checked_run() -> Reply | None:
            arguments = {}
            for option in self.options:
                if values.get(option.name) is not None:
                    arguments[option.name] = option.checked(values[option.name])
                elif option.required:
                    raise RefusalError(
                        "`{}` is missing. For example: `/{} {}`",
                        option.name,
                        self.path,
                        self.example,
                    )
            return await self.run(request, **arguments)

        return await explained(checked_run(), f"running /{self.path}")


@dataclass(frozen=True)
class Action:
    """What a button does. `run` takes the request, the payload, and the text above the button."""

    name: str
    run: Callable[[Request, str, str], Awaitable[Reply | None]]
    replaces: bool = False
    """Whether the reply takes the place of the button's message. None removes that message."""

    async def invoke(self, request: Request, payload: str, text: str) -> Reply | None:
        return await explained(self.run(request, payload, text), f"pressing {self.name}")


async def explained(work: Awaitable[Reply | None], doing: str) -> Reply | None:
    """The one place where a failure becomes words."""
    try:
        return await work
    except RefusalError as refusal:
        return refusal.reply
    except CorpusError as error:
        return notice("{}", error)
    except Exception as error:
        log_unexpected(doing, error)
        return notice("Something went wrong on my side. It is logged for whoever runs this bot.")
