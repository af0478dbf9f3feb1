"""A server's blocklist, built once for each version of its words."""

from functools import lru_cache

from bot.storage.guilds import GuildSettings
from markov import Blocklist


def blocklist_of(guild: GuildSettings) -> Blocklist:
    """It is for plain text. Equal settings give the same object while it is cached."""
    return _built(guild.blocked_words)


@lru_cache(maxsize=64)
def _built(words: tuple[str, ...]) -> Blocklist:
    return Blocklist(words)
