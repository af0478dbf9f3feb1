"""A Reply as terminal text."""

import re

from bot.reply import Reply, Style

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {Style.FILLED: "1;4", Style.DOUBTFUL: "7", Style.CODE: "36"}
_BRACKETS = {Style.FILLED: "[{}]", Style.DOUBTFUL: "({})"}
_FAINT = "2"


def inert(text: str) -> str:
    """Text that cannot move the cursor or recolour a terminal."""
    return _CONTROL.sub("\ufffd", text)


def render(reply: Reply, *, colour: bool) -> str:
    """Without colour, filled characters stand in [brackets] and doubtful ones in (parentheses)."""

    def painted(text: str, code: str | None) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour and code else text

    body = "".join(
        painted(inert(span.text), _COLOURS.get(span.style))
        if colour
        else _BRACKETS.get(span.style, "{}").format(inert(span.text))
        for span in reply.spans
    )
    return body + ("\n" + painted(f"-- {inert(reply.footnote)}", _FAINT) if reply.footnote else "")
