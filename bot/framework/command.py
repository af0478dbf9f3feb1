"""How a command is described, once, for Discord, the console and the reference."""

import inspect
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any

from bot.chat import Member
from bot.errors import RefusalError
from bot.framework.explaining import explained
from bot.framework.request import Attachment, Press, Request
from bot.reply import Reply
from corpora import normalize_text

MOST_CHOICES = 25
LONGEST_CHOICE = 100
LONGEST_CONTEXT = 20
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class Services:
    """Hands a function what it uses: each positional parameter is filled by its annotated type."""

    def __init__(self, by_type: Mapping[Any, object]) -> None:
        self._by_type = by_type

    def call[T](self, function: Callable[..., T], *extras: object, **options: Any) -> T:
        on_offer = {**self._by_type, **{type(extra): extra for extra in extras}}
        return function(*(on_offer[kind] for kind in _positional_types(function)), **options)


@cache
def _positional_types(function: Callable[..., object]) -> list[type]:
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return [each.annotation for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]


@dataclass(frozen=True)
class Option:
    name: str
    kind: type[str | int | float | bool | Member | Attachment]
    description: str
    _: KW_ONLY
    required: bool = False
    bounds: tuple[float, float] | None = None
    """The least and most value, or length for text."""
    choices: tuple[str, ...] = ()
    """The only values allowed."""
    complete: Callable[..., Sequence[str]] | None = None
    """Gives the values to suggest. It is called as a command is."""

    def checked(self, value: Any) -> Any:
        if self.kind is str:
            value = normalize_text(_NOT_TEXT.sub("\ufffd", value))
        if self.choices and (value := value.lower()) not in self.choices:
            raise RefusalError("`{}` must be {}.", self.name, self.range)
        if self.bounds:
            least, most = self.bounds
            if not least <= (len(value) if self.kind is str else value) <= most:
                raise RefusalError("`{}` must be {}.", self.name, self.range)
        return value

    @property
    def range(self) -> str:
        if not self.bounds:
            return " or ".join(self.choices)
        span = f"from {self.bounds[0]:,} to {self.bounds[1]:,}"
        return f"{span} characters long" if self.kind is str else span

    def suggestions(self, services: Services, request: Request, typed: str) -> list[str]:
        wanted = typed.strip().casefold().replace(" ", "-")
        offered = services.call(self.complete, request) if self.complete else ()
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
    """Takes the `Request` and any services by position, and the options by keyword."""
    options: tuple[Option, ...] = ()
    _: KW_ONLY
    example: str = ""
    private: bool = False
    """Whether success is private too; Discord must know before the answer is ready."""

    async def invoke(
        self, services: Services, request: Request, values: Mapping[str, Any]
    ) -> Reply | None:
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
            return await services.call(self.run, request, **arguments)

        return await explained(checked_run(), f"running /{self.path}")


@dataclass(frozen=True)
class Action:
    """What a button does."""

    name: str
    run: Callable[..., Awaitable[Reply | None]]
    """Takes the `Request`, the `Press` and any services, as far as it needs them."""
    _: KW_ONLY
    replaces: bool = False
    """Whether the reply takes the place of the button's message. None removes that message."""

    async def invoke(
        self, services: Services, request: Request, payload: str, text: str
    ) -> Reply | None:
        work = services.call(self.run, request, Press(payload, text))
        return await explained(work, f"pressing {self.name}")
