"""Which messages are learned, and why the rest are not."""

import re
from collections import OrderedDict
from enum import StrEnum

from bot.chat import Message
from bot.learning.cleaning import clean
from bot.storage.guilds import GuildSettings

_MOST_COPIES = 3
_REMEMBERED = 20_000
# Anyone may say "thanks". A longer text from many accounts is a raid or a copypasta.
_OWN_WORDS_LENGTH = 30
_NOT_LETTERS = re.compile(r"\W+")


class Verdict(StrEnum):
    """The values are stored with an unfinished read."""

    LEARNED = "learned"
    NOT_A_PERSON = "not a person"
    OPTED_OUT = "opted out"
    NO_TEXT = "no text"
    WITHHELD = "withheld"
    REPEAT = "repeat"


class MessageFilter:
    """Remembers recent messages by hash, so that spam counts a few times at most."""

    def __init__(self) -> None:
        self._copies: OrderedDict[int, int] = OrderedDict()

    def judge(self, message: Message, guild: GuildSettings, channel_id: int) -> tuple[Verdict, str]:
        """The verdict, and the cleaned text of a message that is learned or a repeat."""
        if not message.by_person:
            return Verdict.NOT_A_PERSON, ""
        if not guild.may_store(message.author_id, message.id):
            return Verdict.OPTED_OUT, ""
        if message.text is None:
            return Verdict.WITHHELD, ""
        if not (text := clean(message.text)):
            return Verdict.NO_TEXT, ""
        gist = _NOT_LETTERS.sub("", text).casefold() or text
        key = hash((channel_id, gist, len(gist) < _OWN_WORDS_LENGTH and message.author_id))
        self._copies[key] = copies = self._copies.pop(key, 0) + 1
        if len(self._copies) > _REMEMBERED:
            self._copies.popitem(last=False)
        return Verdict.LEARNED if copies <= _MOST_COPIES else Verdict.REPEAT, text
