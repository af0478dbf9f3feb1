"""/markov-admin block, unblock and blocklist."""

from bot.errors import RefusalError
from bot.framework.command import Command, Option, Request
from bot.models.runner import Snapshot
from bot.reply import Reply, counted, notice

MOST_WORDS = 500


def refuse_blocked(snapshot: Snapshot, text: str) -> None:
    """The bot echoes what members type, which must not be a way round the list."""
    if snapshot.blocklist.find(text):
        raise RefusalError("That holds a word which is blocked in this server. Try it without.")


def _spelling(word: str) -> str:
    return " ".join(word.lower().split())


async def _block(request: Request, *, word: str) -> Reply:
    word = _spelling(word)
    if not word or "," in word:
        raise RefusalError("Give one word or phrase at a time, such as `word:spoiler`.")
    if word != word.strip("*"):
        raise RefusalError("There are no wildcards: I match whole words. Block each form of it.")
    if len(request.guild.blocked_words) >= MOST_WORDS:
        raise RefusalError(
            "The list is full at {}. Make room with `/markov-admin unblock`.", MOST_WORDS
        )
    await request.app.store.guilds.block(request.here.guild_id, word)
    return notice(
        'I will not write "{}" in this server. Longer words that hold it are allowed.', word
    )


async def _unblock(request: Request, *, word: str) -> Reply:
    word = _spelling(word)
    if word not in request.guild.blocked_words:
        raise RefusalError('"{}" is not blocked. `/markov-admin blocklist` shows what is.', word)
    await request.app.store.guilds.unblock(request.here.guild_id, word)
    return notice('"{}" is no longer blocked.', word)


async def _list(request: Request) -> Reply:
    if words := request.app.store.guilds.get(request.here.guild_id).blocked_words:
        return notice("{} blocked: {}", counted(len(words), "word"), ", ".join(words))
    return notice("Nothing is blocked. Add a word with `/markov-admin block`.")


COMMANDS = (
    Command(
        "markov-admin block",
        "Keep a word or phrase out of all that the bot writes in this server",
        _block,
        (Option("word", str, "Matched whole, in any letter case", True, (1, 60)),),
        example="word:spoiler",
        private=True,
    ),
    Command(
        "markov-admin unblock",
        "Allow a blocked word again",
        _unblock,
        # No autocomplete: the list is for managers, and command checks do not run for it.
        (Option("word", str, "The word or phrase", True, (1, 60)),),
        example="word:spoiler",
        private=True,
    ),
    Command("markov-admin blocklist", "List the blocked words, privately", _list, private=True),
)
