"""A Reply as a Discord message, with its text inert and within Discord's limits."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

import discord

from bot.learning.cleaning import CUSTOM_EMOJI
from bot.reply import Button, Reply, Span, Style

MOST_CONTENT = 2000
MOST_DESCRIPTION = 4096
BUTTON_PREFIX = "markov:"
_FOOTNOTE = "\n-# "
_NO_IDS: Mapping[str, int] = MappingProxyType({})

# discord.utils.escape_markdown leaves links, lists, timestamps and more alive.
_ACTIVE = re.compile(
    rf"""{CUSTOM_EMOJI}
    | (?P<lead> ^[^\S\n]* (?=[#>+-]) | ^[^\S\n]*\d+ (?=[.)]\s) )? (?P<mark>
        (?(lead) . | (?: [\\*_~`|<\[] | :(?=/|[\w+-]{{1,40}}:) | @(?=everyone|here)
                       | (?<=\w)\.(?=\w{{2,20}}/) ) ) )""",
    re.M | re.X,
)
_MARKUP = re.compile(rf"(?P<kept>{CUSTOM_EMOJI})|\\(?P<escaped>.)|`(?P<code>[^`]*)`|\*\*|__")
_UNBREAKABLE = re.compile(rf"{CUSTOM_EMOJI}|\\?.", re.S)


def escape(text: str) -> str:
    """Text that shows as typed: no Markdown, mention or link. Custom emoji are left to show."""
    return _ACTIVE.sub(lambda m: f"{m['lead'] or ''}\\{m['mark']}" if m["mark"] else m[0], text)


def text_of(message: discord.Message) -> str:
    """The plain text that `render` put in a message, without the footnote. None of a file's."""
    if message.attachments:
        return ""
    shown = message.content.rpartition(_FOOTNOTE)[0]
    if not message.content and message.embeds:
        shown = message.embeds[0].description or ""
    return _MARKUP.sub(
        lambda match: match["kept"] or match["escaped"] or match["code"] or "", shown
    )


@dataclass(frozen=True)
class Rendered:
    content: str | None
    view: discord.ui.View
    embeds: list[discord.Embed] = field(default_factory=list)
    files: list[discord.File] = field(default_factory=list)


def render(
    reply: Reply,
    command_ids: Mapping[str, int] = _NO_IDS,
    *,
    may_embed: bool = True,
    may_attach: bool = True,
) -> Rendered:
    """A plain message if it fits, or else an embed, or else a text file, or else cut short."""
    footnote = _FOOTNOTE + escape(reply.footnote) if reply.footnote else ""
    room = MOST_DESCRIPTION if may_embed else MOST_CONTENT - len(footnote)
    body = _body(reply.spans, command_ids, room)
    view = _view(reply.buttons)
    if len(body + footnote) <= MOST_CONTENT:
        return Rendered(body + footnote if (body + footnote).strip() else "…", view)
    fits_embed = len(body) <= MOST_DESCRIPTION and bool(body.strip())
    if fits_embed and may_embed:
        embed = discord.Embed(description=body)
        return Rendered(None, view, [embed.set_footer(text=reply.footnote) if footnote else embed])
    # Buttons work from the text above them, which a file would hide.
    if not may_attach or (fits_embed and reply.buttons):
        needed = "Embed Links" if fits_embed else "Attach Files"
        footnote += f"{' · ' if footnote else _FOOTNOTE}Cut short: I need {needed} here"
        return Rendered(_cut(reply.spans, MOST_CONTENT - len(footnote)) + footnote, view)
    plain = "".join(span.text for span in reply.spans)
    file = discord.File(io.BytesIO(plain.encode()), "markov.txt")
    return Rendered("Too long for a message, so here it is as a file." + footnote, view, [], [file])


def render_short(reply: Reply, command_ids: Mapping[str, int] = _NO_IDS) -> str:
    """Plain content, cut to fit: outside an interaction, embeds and files need permissions."""
    body = _body(reply.spans, command_ids, MOST_CONTENT)
    if len(body) <= MOST_CONTENT:
        return body if body.strip() else "…"
    return _cut(reply.spans, MOST_CONTENT - 1) + "…"


def _body(spans: tuple[Span, ...], command_ids: Mapping[str, int], room: int) -> str:
    """Commands are clickable, unless their ids would make the text too long."""
    clickable = "".join(_command_mention(span, command_ids) or _markdown(span) for span in spans)
    return clickable if len(clickable) <= room else "".join(map(_markdown, spans))


def _command_mention(span: Span, command_ids: Mapping[str, int]) -> str | None:
    if span.style is Style.COMMAND:
        for path, command_id in command_ids.items():
            if f"{span.text} ".startswith(f"/{path} "):
                options = span.text[len(path) + 1 :].strip()
                mention = f"</{path}:{command_id}>"
                return f"{mention} {_markdown(Span(options, Style.CODE))}" if options else mention
    return None


def _cut(spans: tuple[Span, ...], room: int) -> str:
    kept = ""
    for span in spans:
        if len(kept) + len(whole := _markdown(span)) > room:
            # Unstyled, as a style that lost its closing mark would leave its text live.
            text, left = escape(span.text), room - len(kept)
            ends = (match.end() for match in _UNBREAKABLE.finditer(text))
            return kept + text[: max((end for end in ends if end <= left), default=0)]
        kept += whole
    return kept


def _markdown(span: Span) -> str:
    text = span.text
    if span.style is Style.BLOCK:
        return "```\n" + text.replace("``", "`\u200b`\u200b") + "\n```"
    if span.style is Style.PLAIN:
        return escape(text)
    if span.style is Style.LINK and re.fullmatch(r"https://[^\s<>]+", text):
        return f"<{text}>"
    if span.style is not Style.FILLED and not re.search(f"[`\n]|{CUSTOM_EMOJI}", text):
        return f"`{text}`"
    if span.style in (Style.CODE, Style.COMMAND, Style.LINK):
        return escape(text)
    # Bold alone would not show on a space.
    underline = "__" if span.style is Style.DOUBTFUL or re.search(r"\s", text) else ""
    return f"{underline}**{escape(text)}**{underline}"


def _view(buttons: tuple[Button, ...]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for button in buttons:
        style = discord.ButtonStyle.danger if button.dangerous else discord.ButtonStyle.secondary
        custom_id = f"{BUTTON_PREFIX}{button.action}:{button.payload}"
        view.add_item(discord.ui.Button(label=button.label, style=style, custom_id=custom_id))
    # Presses are routed by id, so discord.py need not keep a view for every message sent.
    view.stop()
    return view
