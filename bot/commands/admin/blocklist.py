"""/markov-admin block, unblock and blocklist."""

from bot.errors import RefusalError
from bot.framework.command import Command, Option
from bot.framework.request import Request
from bot.reply import Reply, counted, notice
from bot.storage.guilds import GuildStore

MOST_WORDS = 500


def _spelling(word: str) -> str:
    return " ".join(word.lower().split())


async def _block(request: Request, guilds: GuildStore, *, word: str) -> Reply:
    word = _spelling(word)
    if not word or "," in word:
        raise RefusalError("Give one word or phrase at a time, such as `word:spoiler`.")
    if word != word.strip("*"):
        raise RefusalError("There are no wildcards: I match whole words. Block each form of it.")
    if len(request.guild.blocked_words) >= MOST_WORDS:
        raise RefusalError(
            "The list is full at {}. Make room with `/markov-admin unblock`.", MOST_WORDS
        )
    await guilds.block(request.here.guild_id, word)
    return notice(
        'I will not write "{}" in this server. Longer words that hold it are allowed.', word
    )


async def _unblock(request: Request, guilds: GuildStore, *, word: str) -> Reply:
    word = _spelling(word)
    if word not in request.guild.blocked_words:
        raise RefusalError('"{}" is not blocked. `/markov-admin blocklist` shows what is.', word)
    await guilds.unblock(request.here.guild_id, word)
    return notice('"{}" is no longer blocked.', word)


async def _list(request: Request, guilds: GuildStore) -> Reply:
    if words := guilds.get(request.here.guild_id).blocked_words:
        return notice("{} blocked: {}", counted(len(words), "word"), ", ".join(words))
    return notice("Nothing is blocked. Add a word with `/markov-admin block`.")


COMMANDS = (
    Command(
        "markov-admin block",
        "Keep a word or phrase out of all that the bot writes in this server",
        _block,
        (Option("word", str, "Matched whole, in any letter case", required=True, bounds=(1, 60)),),
        example="word:spoiler",
        private=True,
    ),
    Command(
        "markov-admin unblock",
        "Allow a blocked word again",
        _unblock,
        # No autocomplete: the list is for managers, and command checks do not run for it.
        (Option("word", str, "The word or phrase", required=True, bounds=(1, 60)),),
        example="word:spoiler",
        private=True,
    ),
    Command("markov-admin blocklist", "List the blocked words, privately", _list, private=True),
)
