"""Which messages are learned, and why the rest are not."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import islice

from bot.chat import Message
from bot.learning.cleaning import clean, trimmed
from bot.learning.copies import CopyCounter, possible_copies
from bot.learning.sensitive import holds_secret
from bot.storage.guilds import GuildSettings
from corpora.exports.discord_markup import ReferenceRemover
from markov.checkpoints import checkpoint

_BATCH = 4000
_NAME = r"[^\W\d_]\w*+(?:-\w++)*+"
_USUAL_COMMANDS = "ban|help|kick|mute|p|play|poll|purge|queue|remind|remindme|rep|roll|search|warn"
_COMMAND = re.compile(
    rf"""(?: [!?] | \$(?-i:(?![A-Z]{{2}})) | !! | ;; | [a-z]{{1,3}}! ) {_NAME} (?:[ ]|\Z)
    # These open ordinary messages too (".zip files are fine", ">be me", "=D"), so more must agree.
    | (?![;=]\w\b) [-+.,;/%&=~^] {_NAME} (?:[ ]\S+)? \Z
    | (?:>>?|[a-z]{{1,2}}[$?>]) {_NAME} \Z
    | [-+.,;/%&=~^>] (?:{_USUAL_COMMANDS}) [ ]
    # Popular bots whose prefix is a word.
    | (?:pls|owo) [ ] (?:bal|battle|beg|cash|cf|crime|daily|dep|dig|fish|hunt|inv|pray|rob|sell|zoo)
      (?:[ ]\S+){{0,2}} \Z""",
    re.X | re.I,
)


class Verdict(StrEnum):
    """The values are stored with an unfinished read."""

    LEARNED = "learned"
    NOT_A_PERSON = "not a person"
    OPTED_OUT = "opted out"
    NO_TEXT = "no text"
    WITHHELD = "withheld"
    REPEAT = "repeat"
    COMMAND = "command"
    SECRET = "secret"
    ADDRESSED = "addressed"


class MessageFilter:
    """Judges messages as they arrive."""

    def __init__(self) -> None:
        self._copies = CopyCounter()

    def judge(self, message: Message, guild: GuildSettings, channel_id: int) -> tuple[Verdict, str]:
        """The verdict, and the cleaned text of a message that is learned or a repeat."""
        if not message.by_person:
            return Verdict.NOT_A_PERSON, ""
        if not guild.may_store(message.author_id, message.id):
            return Verdict.OPTED_OUT, ""
        if message.addressed:
            return Verdict.ADDRESSED, ""
        if message.text is None:
            return Verdict.WITHHELD, ""
        text = clean(message.text)
        if objection := _objection(text):
            return objection, ""
        if self._copies.is_excess(text, channel_id=channel_id, author_id=message.author_id):
            return Verdict.REPEAT, text
        return Verdict.LEARNED, text


def is_command(content: str) -> bool:
    """Whether a message is meant for another bot, as `!play some jazz` and `$wa` are."""
    return _COMMAND.match(content) is not None


def learnable(content: str) -> str:
    """What may be stored of an edited message: its cleaned text, or ""."""
    text = clean(content)
    return "" if _objection(text) else text


def screen_stored(texts: Iterable[str], *, exported: bool = False) -> Iterator[str]:
    """Each stored message as a model may hold it: as it is, or "" if it would not be learned now.

    Copies are counted within one call. With `exported` the messages come from a chat export, and
    also lose its names.
    """
    copies, names = CopyCounter(), ReferenceRemover(set(), checkpoint)
    remaining = (_without_names(text, names) for text in texts) if exported else iter(texts)
    while batch := list(islice(remaining, _BATCH)):
        for text, may_be_copy in zip(batch, possible_copies(batch), strict=True):
            checkpoint()
            yield "" if _objection(text) or (may_be_copy and copies.is_excess(text)) else text


def _without_names(text: str, names: ReferenceRemover) -> str:
    text = trimmed(text)
    return names.remove(text) if "@" in text or "#" in text or ":" in text else text


def _objection(text: str) -> Verdict | None:
    if not text:
        return Verdict.NO_TEXT
    if is_command(text):
        return Verdict.COMMAND
    return Verdict.SECRET if holds_secret(text) else None
