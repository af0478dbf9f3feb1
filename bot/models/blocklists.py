"""A server's blocklist, built once for each version of its words."""

from functools import cache, lru_cache

from glin_profanity.data.dictionary import dictionary

from bot.storage.guilds import GuildSettings
from markov import Blocklist

# The library's English list names few compounds and inflections, and lacks some slurs.
_ALSO_PROFANE = (
    "*fuck*, *shit, shits*, shitt*, shith*, shitl*, shitp*, bitch*, whore*, slut*, wank*, "
    "masturbat*, piss, pisses, dickhead*, douche*, goddam*, arse, asses, pussies, fag, fags, dyke, "
    "dykes, negroes, trannies"
)
# It also has entries that are far more often innocent.
_INNOCENT = (
    "bastardized, big black, bs, butt, cumming, domination, escort, fingering, girl on, hard core, "
    "hardcore, hoe, how to kill, huge fat, jelly donut, make me come, poof, snatch, strap on, "
    "suck, sucks, taste my, tied up, tongue in a, twinkie, undressing, xx, xxx"
)


def blocklist_of(guild: GuildSettings) -> Blocklist:
    """It is for plain text."""
    return _built(*blocklist_settings(guild))


def blocklist_settings(guild: GuildSettings) -> tuple[tuple[str, ...], bool]:
    """All that a server's blocklist depends on."""
    return guild.blocked_words, guild.blocks_profanity


@lru_cache(maxsize=64)
def _built(words: tuple[str, ...], blocks_profanity: bool) -> Blocklist:
    return Blocklist([*words, *_profanity()] if blocks_profanity else words)


@cache
def _profanity() -> list[str]:
    listed = sorted(set(dictionary.get_words("english")) - set(_INNOCENT.split(", ")))
    plurals = [word + "s" for word in listed if word.isalpha() and not word.endswith("s")]
    return [*listed, *plurals, *_ALSO_PROFANE.split(", ")]
