"""/markov-admin block, unblock and blocklist."""

import re

from bot.errors import RefusalError
from bot.framework.command import Command, Option
from bot.framework.request import Request
from bot.models.blocklists import blocklist_of
from bot.reply import Reply, Span, counted, notice, say
from bot.storage.guilds import GuildSettings, GuildStore
from markov.blocklist import search_pattern

MOST_WORDS = 500
_LONGEST_WORD = 60
_LONGEST_OPTION = 6000
_SEPARATOR = re.compile("[,，、،\n]")


async def _block(
    request: Request, guilds: GuildStore, *, word: str | None = None, profanity: bool | None = None
) -> Reply:
    if word is None and profanity is None:
        raise RefusalError("Give words, as in `word:spoiler, leak*`, or `profanity:true`.")
    spans: tuple[Span, ...] = ()
    if word is not None:
        words = _checked(_split(word))
        known = set(map(search_pattern, request.guild.blocked_words))
        new = [each for pattern, each in words.items() if pattern not in known]
        if (room := MOST_WORDS - len(request.guild.blocked_words)) < len(new):
            raise RefusalError(
                "The list holds {} words, and has room for {} more. Make room with "
                "`/markov-admin unblock`.",
                MOST_WORDS,
                max(0, room),
            )
        await guilds.block(request.here.guild_id, *new)
        spans += say("I will not write {} in this server. ", _quoted(list(words.values())))
        spans += say("Longer words are allowed, unless you put `*` at the start or the end. ")
    if profanity is not None:
        await guilds.set_blocks_profanity(request.here.guild_id, profanity)
        spans += say("Common English profanity is {}.", "blocked" if profanity else "allowed")
    return Reply(spans, private=True)


async def _unblock(request: Request, guilds: GuildStore, *, word: str) -> Reply:
    stored: dict[str, list[str]] = {}
    for each in request.guild.blocked_words:
        stored.setdefault(search_pattern(each) or each, []).append(each)
    # A word blocked before commas of other scripts parted words may hold one.
    typed = [whole] if (whole := _spelling(word)) in request.guild.blocked_words else _split(word)
    found = {each: stored.get(search_pattern(each) or each, []) for each in typed}
    removed = list(dict.fromkeys(each for matches in found.values() for each in matches))
    missing = [each for each, matches in found.items() if not matches]
    spans: tuple[Span, ...] = ()
    if removed:
        await guilds.unblock(request.here.guild_id, *removed)
        spans += say("I took {} off the list. ", _quoted(removed))
    if missing:
        spans += say("The list does not hold {}. ", _quoted(missing))
    blocklist = blocklist_of(guilds.get(request.here.guild_id))
    if still := [each for each in typed if blocklist.find(each)]:
        spans += say("Another entry, or the profanity switch, still blocks {}. ", _quoted(still))
    if missing or still:
        spans += say("`/markov-admin blocklist` shows what is blocked.")
    return Reply(spans, private=True)


async def _list(request: Request, guilds: GuildStore) -> Reply:
    guild = guilds.get(request.here.guild_id)
    if not (words := guild.blocked_words):
        if guild.blocks_profanity:
            return Reply(_profanity_note(guild), private=True)
        return notice("Nothing is blocked. Add a word with `/markov-admin block`.")
    listed = say("{} blocked: {}\n", counted(len(words), "word"), ", ".join(words))
    return Reply(listed + _profanity_note(guild), private=True)


def _profanity_note(guild: GuildSettings) -> tuple[Span, ...]:
    note = "Common English profanity is blocked, until `/markov-admin block profanity:false`."
    return say(note) if guild.blocks_profanity else ()


def _spelling(word: str) -> str:
    return " ".join(word.lower().split())


def _split(typed: str) -> list[str]:
    words = list(dict.fromkeys(filter(None, map(_spelling, _SEPARATOR.split(typed)))))
    if not words:
        raise RefusalError("Give one or more words, as in `word:spoiler, leak*`.")
    if len(words) > MOST_WORDS:
        raise RefusalError("That is {} words, and the list holds {}.", len(words), MOST_WORDS)
    return words


def _checked(words: list[str]) -> dict[str, str]:
    """One word for each search pattern."""
    by_pattern: dict[str, str] = {}
    for word in words:
        if len(word) > _LONGEST_WORD:
            raise RefusalError(
                "A word or phrase may be {} characters long. Put commas between several.",
                _LONGEST_WORD,
            )
        if not word.strip("* ") or not (pattern := search_pattern(word)):
            raise RefusalError("Each word needs something visible besides `*`, as in `leak*`.")
        by_pattern.setdefault(pattern, word)
    return by_pattern


def _quoted(words: list[str]) -> str:
    if len(words) > 10:
        return counted(len(words), "word")
    return ", ".join(f'"{word[:_LONGEST_WORD]}"' for word in words)


COMMANDS = (
    Command(
        "markov-admin block",
        "Keep words, phrases or common profanity out of all that the bot writes in this server",
        _block,
        (
            Option(
                "word",
                str,
                "Whole words or phrases, with commas between. A * at either end is a wildcard",
                bounds=(1, _LONGEST_OPTION),
            ),
            Option("profanity", bool, "Block common English profanity and slurs, or stop"),
        ),
        example="word:spoiler, leak*",
        private=True,
    ),
    Command(
        "markov-admin unblock",
        "Allow blocked words again",
        _unblock,
        # No autocomplete: the list is for managers, and command checks do not run for it.
        (
            Option(
                "word",
                str,
                "Words or phrases as they were blocked, with commas between",
                required=True,
                bounds=(1, _LONGEST_OPTION),
            ),
        ),
        example="word:spoiler",
        private=True,
    ),
    Command("markov-admin blocklist", "List the blocked words, privately", _list, private=True),
)
