"""WhatsApp's text export, from Android or iOS.

Dates and notices follow the phone's language, so they are known by their shape wherever they
have one. No date is ever parsed: it is only left out.
"""

import re
from collections.abc import Iterator

from corpora.exports.document import Chat, ExportedMessage
from corpora.text import TextFile

_LONGEST_MESSAGE = 2**16
_TITLE_LINES = 5

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u061c\ufeff]")
_WORDS = r"[^\d\n:\[\]]"  # A separator, a month, "klo", "p. m." or "下午".
_DATE = rf"(?:[^\W\d]{{2,9}}[.,]?\s)?\d{{1,4}}(?:{_WORDS}{{1,14}}\d{{1,4}}){{1,2}}"
_TIME = r"\d{1,2}(?:[:.]|\sh\s)\d\d(?:[:.]\d\d)?"
_STAMP = rf"(?:{_DATE}{_WORDS}{{1,16}}{_TIME}|{_WORDS}{{0,6}}{_TIME}{_WORDS}{{1,10}}{_DATE})"
_PREFIX = re.compile(
    rf"\s{{0,8}}(?:(?P<ios>\[){_STAMP}{_WORDS}{{0,16}}\]"
    rf"|{_STAMP}(?:{_WORDS}{{0,16}}?\s[-–]|(?<=\d[:.]\d\d[:.]\d\d)(?:\s[AaPp][Mm])?:))(?:\s|$)"
)
_SENDER = re.compile(r"(.{1,100}?)(?::\s|:$|：)")
_QUOTES = re.compile('["“”„«»]')
_LOG_LEVEL = re.compile(r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|CRITICAL|FATAL)\b")
_TELLTALES = re.compile(r"whatsapp|_chat\b|end-to-end|\+\d[\d ()-]{7}", re.I)

_MENTION = re.compile(r"@(?:\u2068[^\u2068\u2069\n]{0,100}\u2069|\+?\d{5,})[,:]? ?")
_EDITED = re.compile(r"\s<[^<>\d\n]{3,60}>$")
_ATTACHMENT = re.compile(
    r"""<[^<>\n]{3,200}> (?=\n|$)
    | [^\n]{1,200} \.[A-Za-z]\w{1,4} \s (?: \([^()\d\n]{4,40}\) | <[^<>\n]{4,40}> ) (?=\n|$)
    | [^\n:]{1,30}: \s https://(?:maps\.google\.com/\?q=|foursquare\.com/v/)\S*""",
    re.X,
)
_FILE_NAME = re.compile(r"\.[A-Za-z]\w{1,4}(?:\s•)?$")
_POLL = re.compile(r"\w{2,20}:\n.*\n\w{2,20}: [^\n]*\(\d+ \w+\)", re.S)
# Android gives these no shape. Those with "omitted" are from iOS, for files that lost its marks.
_PLACEHOLDER = re.compile(
    r"""null | missed\ (?:group\ )?(?:voice|video)\ call | waiting\ for\ this\ message.*
    | live\ location\ shared | live-standort\ wird\ geteilt
    | (?:image|video|audio|gif|sticker|document|contact\ card|video\ note)\ omitted
    | (?:bild|video|audio|gif|sticker|dokument)\ weggelassen
    | messages\ and\ calls\ are\ end-to-end\ encrypted.*
    | this\ message\ was\ deleted(?:\ by\ .*)? | you\ deleted\ this\ message
    | diese\ nachricht\ wurde\ gelöscht | du\ hast\ diese\ nachricht\ gelöscht
    | se\ eliminó\ este\ mensaje | eliminaste\ este\ mensaje | este\ mensaje\ fue\ eliminado
    | (?:esta\ )?mensagem\ (?:foi\ )?apagada | você\ apagou\ esta\ mensagem
    | ce\ message\ a\ été\ supprimé | vous\ avez\ supprimé\ ce\ message
    | questo\ messaggio\ è\ stato\ eliminato | hai\ eliminato\ questo\ messaggio
    | dit\ bericht\ is\ verwijderd | (?:u|je)\ hebt\ dit\ bericht\ verwijderd
    | pesan\ ini\ (?:telah\ )?dihapus | anda\ (?:telah\ )?menghapus\ pesan\ ini
    | bu\ mesaj\ silindi | bu\ mesajı\ sildiniz
    | (?:данное|это)\ сообщение\ удалено | вы\ удалили\ (?:данное|это)\ сообщение
    | (?:تم\ حذف|لقد\ حذفت)\ هذه\ الرسالة""",
    re.I | re.X,
)


def read(file: TextFile) -> Chat | None:
    if not _is_chat(file):
        return None
    left_out = {"senders", "times"}
    return Chat("a WhatsApp chat", _messages(file, left_out), left_out)


def _is_chat(file: TextFile) -> bool:
    """A diary and a program's log have dated lines too, but no senders or the wrong ones."""
    opening = _DIRECTION_MARKS.sub("", file.opening)
    prefixes = [_PREFIX.match(line) for line in opening.split("\n") if line.strip()]
    entries = [prefix.string[prefix.end() :] for prefix in prefixes if prefix]
    if not entries or not (any(prefixes[:_TITLE_LINES]) or 2 * len(entries) >= len(prefixes)):
        return False
    senders = [sender[1] for sender in map(_sender, entries) if sender]
    if 2 * sum(bool(_LOG_LEVEL.search(sender)) for sender in senders) > len(senders):
        return False
    if 2 * len(senders) >= len(entries) and (len(entries) > 1 or prefixes[0]):
        return True
    # A large group may open with hundreds of notices.
    return len(entries) > 1 and bool(_TELLTALES.search(f"{file.name}\n{entries[0]}"))


def _sender(entry: str) -> re.Match[str] | None:
    sender = _SENDER.match(entry)
    # A colon inside quotes is in a notice, such as one about the group's new name.
    return sender if sender and len(_QUOTES.findall(sender[1])) % 2 == 0 else None


def _messages(file: TextFile, left_out: set[str]) -> Iterator[ExportedMessage]:
    for lines in _entries(file, left_out):
        text = _DIRECTION_MARKS.sub("", "\n".join(map(str.rstrip, lines))).strip()
        text = text.replace("\xa0", " ").replace("\u202f", " ")
        if attachment := _ATTACHMENT.match(text):
            left_out.add("media placeholders")
            text = text[attachment.end() :]  # Its caption.
        if _PLACEHOLDER.fullmatch(text.rstrip(".")) or (
            text.endswith(")") and _POLL.fullmatch(text[:2000])
        ):
            left_out.add("notices")
            continue
        if "@" in text and _MENTION.search(text):
            left_out.add("mentions")
            text = _MENTION.sub("", text)
        yield ExportedMessage(None, (_EDITED.sub("", text) if text[-1:] == ">" else text).strip())


def _entries(file: TextFile, left_out: set[str]) -> Iterator[list[str]]:
    """The lines of each message, without its date, time and sender."""
    lines: list[str] | None = None
    length, is_ios = 0, False
    for line in file.lines():
        unmarked = line if line.isascii() else _DIRECTION_MARKS.sub("", line)
        if prefix := _PREFIX.match(unmarked):
            if lines:
                yield lines
            lines, length, is_ios = None, 0, bool(prefix["ios"])
            if sender := _sender(unmarked[prefix.end() :]):
                lines, line = [], _after(line, unmarked, prefix.end() + sender.end())
            if not sender or (is_ios and line.startswith("\u200e")):
                lines = None
                left_out.add("media placeholders" if sender and "<" in line else "notices")
        if lines is not None:
            lines.append(_without_ios_placeholder(line) if is_ios and "\u200e" in line else line)
            if (length := length + len(line)) > _LONGEST_MESSAGE:
                yield lines
                lines, length = [], 0
    if lines:
        yield lines


def _after(line: str, unmarked: str, count: int) -> str:
    """What follows the first `count` characters of `line`, not counting direction marks."""
    for mark in _DIRECTION_MARKS.finditer(line) if len(line) != len(unmarked) else ():
        if mark.start() >= count:
            break
        count += 1
    return line[count:]


def _without_ios_placeholder(line: str) -> str:
    """iOS opens its own words with U+200E, also after a caption or a document's name."""
    caption, _, rest = line.partition("\u200e")
    if _FILE_NAME.search(caption.rstrip()[-10:]):
        return "\n"
    is_placeholder = rest.startswith("<") or len(rest.split()) <= 3
    return caption + "\n" if is_placeholder else line
