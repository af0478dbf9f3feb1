"""A Reply as terminal text."""

from bot.reply import Reply, Style
from markov.cli.terminal import show_controls

_COLOURS = {Style.FILLED: "1;4", Style.DOUBTFUL: "7", Style.CODE: "36", Style.COMMAND: "36"}
_BRACKETS = {Style.FILLED: "[{}]", Style.DOUBTFUL: "({})"}
_FAINT = "2"


def render(reply: Reply, *, colour: bool) -> str:
    """Without colour, filled characters stand in [brackets] and doubtful ones in (parentheses)."""

    def painted(text: str, code: str | None) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour and code else text

    body = "".join(
        painted(show_controls(span.text), _COLOURS.get(span.style))
        if colour
        else _BRACKETS.get(span.style, "{}").format(show_controls(span.text))
        for span in reply.spans
    )
    return body + (
        "\n" + painted(f"-- {show_controls(reply.footnote)}", _FAINT) if reply.footnote else ""
    )
