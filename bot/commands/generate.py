"""/markov generate, and the buttons under what it writes."""

import random
import zlib
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.parse import quote_plus, unquote_plus

from bot.chat import Chat, Member
from bot.errors import RefusalError
from bot.framework.command import LONGEST_CONTEXT, Action, Command, Option
from bot.framework.request import Press, Request
from bot.framework.sources import Choice, Sources, corpus_option
from bot.framework.whitespace import with_whitespace
from bot.models.tasks.write import StartTooLongError, WriteOptions, write
from bot.reply import Button, Reply, Span
from markov import CannotComposeError, TooLittleTextError

_SEEDS = 1_000_000
# What the longest payload leaves of a button's 100 characters.
_ROOM_FOR_INDENT = 18


@dataclass(frozen=True, kw_only=True)
class Recipe(WriteOptions):
    corpus: str | None = None
    blend: str | None = None
    member: Member | None = None
    seed: int | None = None


async def _generate(
    request: Request, sources: Sources, *, start: str = "", **options: Any
) -> Reply:
    if "count" in options and "length" in options:
        raise RefusalError("Give `count` or `length`, not both: each says how much to write.")
    options.setdefault("k", request.channel.k)
    options.setdefault("temperature", request.channel.temperature or 1.0)
    return await _write(request, sources, Recipe(start=with_whitespace(start), **options))


async def _write(request: Request, sources: Sources, recipe: Recipe) -> Reply:
    choices = _choices(request, sources, recipe)
    seed = random.randrange(_SEEDS) if recipe.seed is None else recipe.seed
    work = partial(write, options=recipe, seed=seed)
    try:
        text = await sources.ask(request, choices, work, quotes=str)
    except StartTooLongError as error:
        raise RefusalError(
            "`length` counts `start` too, so it must be {} or more.", error.length
        ) from None
    except TooLittleTextError:
        raise RefusalError(
            "I need more text from {} to say anything new. Meanwhile `k:2` makes nonsense of any "
            "amount, `/markov names` suits a list, and `corpus:shakespeare` has plenty.",
            choices[0].label,
        ) from None
    except CannotComposeError:
        raise RefusalError(
            "All that I could write from {} is a blocked word or someone's whole message. "
            "It needs more text, or try another `corpus`.",
            choices[0].label,
        ) from None
    facts = [" + ".join(choice.label for choice in choices), f"seed {seed}"]
    if recipe.k is not None:
        facts.insert(1, f"k={recipe.k}")
    if recipe.member:
        facts[0] = f"Bot imitation of {facts[0]}"
    if recipe.temperature != 1:
        facts.append(f"temperature {recipe.temperature:g}")
    if recipe.words and recipe.k is not None:
        facts.append("real words")
    if recipe.words is False and recipe.k is None:
        facts.append("invented words")
    payload = _packed(recipe, choices)
    buttons = (
        Button("Again", "again", payload),
        Button("Continue", "continue", payload),
        Button("Remove", "remove", str(request.member.id)),
    )
    return Reply((Span(text),), " · ".join(facts), buttons)


def _choices(request: Request, sources: Sources, recipe: Recipe) -> list[Choice]:
    if recipe.member is None:
        first = sources.choose(request, recipe.corpus)
    else:
        first = sources.choose_member(request, recipe.member, recipe.corpus)
    return [first, sources.choose(request, recipe.blend)] if recipe.blend else [first]


def _packed(recipe: Recipe, choices: list[Choice]) -> str:
    """A button has room for 100 characters, so names go as checksums and `start` as a length.

    Discord trims a message, so the whitespace that `start` begins with goes as it is.
    """
    visible = recipe.start.lstrip()
    indent = recipe.start.removesuffix(visible)
    while len(quote_plus(indent)) > _ROOM_FOR_INDENT:
        indent = indent[1:]
    fields = (
        "" if recipe.k is None else recipe.k,
        recipe.length or "",
        _checksum(choices[0].name),
        _checksum(choices[1].name) if recipe.blend else "",
        recipe.member.id if recipe.member else "",
        f"{recipe.temperature:.3g}",
        "" if recipe.words is None else int(recipe.words),
        len(visible),
        recipe.count or "",
        quote_plus(indent),
    )
    return ":".join(map(str, fields))


async def _unpacked(request: Request, press: Press, sources: Sources, chat: Chat) -> Recipe:
    k, length, corpus, blend, member_id, temperature, words, start, *rest = press.payload.split(":")
    # Buttons stay under old messages, and the oldest have no more fields than those.
    count, indent = rest or ("", "")
    names = {_checksum(name): name for name in sources.stored_names(request)}
    if corpus not in names or (blend and blend not in names):
        raise RefusalError("That corpus is gone. `/markov status` lists those on offer.")
    member = await chat.member(request.here, int(member_id)) if member_id else None
    return Recipe(
        k=int(k) if k else None,
        length=int(length) if length else None,
        count=int(count) if count else None,
        corpus=names[corpus],
        blend=names.get(blend),
        member=member,
        temperature=float(temperature),
        words=words == "1" if words else None,
        start=unquote_plus(indent) + press.text.lstrip()[: int(start)],
    )


def _checksum(name: str) -> str:
    return f"{zlib.crc32(name.encode()):x}"


async def _again(request: Request, press: Press, sources: Sources, chat: Chat) -> Reply:
    return await _write(request, sources, await _unpacked(request, press, sources, chat))


async def _continue(request: Request, press: Press, sources: Sources, chat: Chat) -> Reply:
    recipe = await _unpacked(request, press, sources, chat)
    # Without a length the text ended on a sentence or line, and lost the break after it.
    after = press.text if recipe.length else press.text + "\n"
    return await _write(request, sources, replace(recipe, start="", after=after))


async def _remove(request: Request, press: Press) -> None:
    if press.payload != str(request.member.id) and not request.may_moderate:
        raise RefusalError("Only whoever asked for this, or a moderator, can remove it.")


COMMANDS = (
    Command(
        "markov generate",
        "Write new text in the style of a corpus or of this channel",
        _generate,
        (
            Option(
                "k",
                int,
                "Characters of context: low is nonsense, high is faithful. Default: whole words",
                bounds=(0, LONGEST_CONTEXT),
            ),
            Option(
                "length",
                int,
                "Exactly this many characters. Default: one message or a short passage",
                bounds=(1, 2000),
            ),
            corpus_option("corpus", "What to imitate. Default: this channel's source"),
            Option("start", str, "Text to begin with", bounds=(1, 500)),
            Option("seed", int, "The same seed gives the same text", bounds=(0, 2**32 - 1)),
            Option("member", Member, "Imitate yourself, or a member who has agreed to it"),
            corpus_option("blend", "A second source, with an equal say"),
            Option(
                "temperature",
                float,
                "Below 1 is tamer, above 1 is wilder. Default: 1",
                bounds=(0.1, 5.0),
            ),
            Option(
                "words",
                bool,
                "Use only words that the source contains. Default: yes, unless k is given",
            ),
            Option("count", int, "How many messages or passages", bounds=(1, 10)),
        ),
        example="k:3 length:300 corpus:shakespeare",
    ),
)
ACTIONS = (
    Action("again", _again),
    Action("continue", _continue),
    Action("remove", _remove, replaces=True),
)
