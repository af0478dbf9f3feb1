"""What the bot says, in a form that Discord and the console each render safely."""

from dataclasses import dataclass
from enum import Enum, auto


class Style(Enum):
    PLAIN = auto()
    CODE = auto()
    COMMAND = auto()
    """One of the bot's commands, perhaps with options. Never a member's text."""
    LINK = auto()
    BLOCK = auto()
    FILLED = auto()
    DOUBTFUL = auto()


@dataclass(frozen=True)
class Span:
    """Literal text. Markup comes only from the style, so no text can act as markup."""

    text: str
    style: Style = Style.PLAIN


@dataclass(frozen=True)
class Button:
    label: str
    action: str
    payload: str = ""
    """All that the action needs, so that the button outlives a restart."""
    dangerous: bool = False


@dataclass(frozen=True)
class Reply:
    spans: tuple[Span, ...]
    footnote: str = ""
    buttons: tuple[Button, ...] = ()
    private: bool = False


def say(template: str, *values: object) -> tuple[Span, ...]:
    """Spans for the bot's own wording: backticks mark code, and each {} takes a value."""
    remaining = iter(values)
    spans = []
    for position, part in enumerate(template.split("`")):
        text = part.format(*(next(remaining) for _ in range(part.count("{"))))
        if text:
            # By the template, so that no value can make itself a command.
            code = Style.COMMAND if part.startswith("/") else Style.CODE
            spans.append(Span(text, code if position % 2 else Style.PLAIN))
    return tuple(spans)


def notice(template: str, *values: object) -> Reply:
    """A reply that only the member who asked can see."""
    return Reply(say(template, *values), private=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
