"""Links and Discord ids, which a model would repeat whole or in scraps."""

import re

MASKED_LINK = re.compile(r"\[([^\[\]\n]*)\]\(<?https?://[^\s()]*(?:\([^\s()]*\))?>?\)", re.I)
LINK = re.compile(
    r"""<?(?:\b[a-z][a-z0-9+]{1,15}://|https?://|\bwww\.)\S*
    | (?<![\w.+-]) [\w.+-]+ @ [\w-]+ \. [\w.-]+
    | (?<![\w.-]) (?:[\w-]+\.)+ (?: [a-z]{2,12}/\S* | (?:com|net|org|gg|io)\b )""",
    re.I | re.X | re.A,
)
DISCORD_REFERENCE = re.compile(
    r"<(?:@[!&]?|#)\d+>[:,]?|<t:-?\d+(?::\w)?>|</[^<>:]{1,100}:\d+>|<id:\w+>|@everyone|@here"
)

# Not a custom emoji's id, which the bot needs to show it, nor the decimals of a number.
_BARE_ID = re.compile(r"(?<![\w.])(?<!\w:)\d{17,20}(?![\w>])")
# The patterns above are slow, and a quick look shows that most lines need none.
_ANY = re.compile(r"[.:][\w/]|[<@]|\d{17}")
_GAP = "\0"  # Never in text.
_GAPS = re.compile(r"[(\[]\0[)\]]?|\0")
_SPACED_GAPS = re.compile(r"\0(?: ?\0)* ?")


def without_references(line: str, left_out: set[str]) -> str:
    """`line` without links, email addresses and Discord ids. Adds what it found to `left_out`."""
    if not _ANY.search(line):
        return line
    kept, masked = MASKED_LINK.subn(r"\1", line)
    kept, links = LINK.subn(_gap_for_link, kept)
    kept, references = DISCORD_REFERENCE.subn(_GAP, kept)
    kept, ids = _BARE_ID.subn(_GAP, kept)
    if masked or links:
        left_out.add("links")
    if references or ids:
        left_out.add("Discord ids")
    kept = _SPACED_GAPS.sub(_GAP, _GAPS.sub(_GAP, kept))
    for mark in ".,!?;":
        kept = kept.replace(f" {_GAP}{mark}", mark)
    return kept.replace(f" {_GAP}", " ").lstrip(_GAP).replace(_GAP, " ")


def _gap_for_link(link: re.Match[str]) -> str:
    """A sentence that ends in a link keeps its full stop."""
    return _GAP + link[0][-1] if link[0].endswith((".", ",", "!", "?", ";")) else _GAP
