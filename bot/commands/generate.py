"""/markov generate, and the buttons under what it writes."""

import random
import zlib
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.chat import Chat, Member
from bot.errors import RefusalError
from bot.framework.command import LONGEST_CONTEXT, Action, Command, Option
from bot.framework.request import Press, Request
from bot.framework.sources import Choice, Sources, corpus_option
from bot.framework.whitespace import with_whitespace
from bot.models.write import StartTooLongError, WriteOptions, write
from bot.reply import Button, Reply, Span
from markov import CannotComposeError

_SEEDS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Recipe(WriteOptions):
    corpus: str | None = None
    blend: str | None = None
    member: Member | None = None
    seed: int | None = None


async def _generate(
    request: Request, sources: Sources, *, start: str = "", **options: Any
) -> Reply:
    return await _write(request, sources, Recipe(start=with_whitespace(start), **options))


async def _write(request: Request, sources: Sources, recipe: Recipe) -> Reply:
    choices = _choices(request, sources, recipe)
    seed = random.randrange(_SEEDS) if recipe.seed is None else recipe.seed
    work = partial(write, options=recipe, seed=seed)
    try:
        written = await sources.ask(request, choices, work, quotes=lambda written: written.text)
    except StartTooLongError as error:
        raise RefusalError(
            "`length` counts `start` too, so it must be {} or more.", error.length
        ) from None
    except CannotComposeError:
        raise RefusalError(
            "All that I could write from {} is a blocked word or someone's whole message. "
            "It needs more text, or try another `corpus`.",
            choices[0].label,
        ) from None
    facts = [" + ".join(choice.label for choice in choices), f"k={written.k}", f"seed {seed}"]
    if recipe.member:
        facts[0] = f"Bot imitation of {facts[0]}"
    if recipe.temperature != 1:
        facts.append(f"temperature {recipe.temperature:g}")
    if recipe.words:
        facts.append("real words")
    payload = _packed(replace(recipe, k=written.k), choices)
    buttons = (
        Button("Again", "again", payload),
        Button("Continue", "continue", payload),
        Button("Remove", "remove", str(request.member.id)),
    )
    return Reply((Span(written.text),), " · ".join(facts), buttons)


def _choices(request: Request, sources: Sources, recipe: Recipe) -> list[Choice]:
    if recipe.member is None:
        first = sources.choose(request, recipe.corpus)
    else:
        first = sources.choose_member(request, recipe.member, recipe.corpus)
    return [first, sources.choose(request, recipe.blend)] if recipe.blend else [first]


def _packed(recipe: Recipe, choices: list[Choice]) -> str:
    """A button has room for 100 characters, so names go as checksums and `start` as a length."""
    fields = (
        recipe.k,
        recipe.length or "",
        _checksum(choices[0].name),
        _checksum(choices[1].name) if recipe.blend else "",
        recipe.member.id if recipe.member else "",
        f"{recipe.temperature:.3g}",
        int(recipe.words),
        len(recipe.start),
    )
    return ":".join(map(str, fields))


async def _unpacked(request: Request, press: Press, sources: Sources, chat: Chat) -> Recipe:
    k, length, corpus, blend, member_id, temperature, words, start = press.payload.split(":")
    names = {_checksum(name): name for name in sources.stored_names(request)}
    if corpus not in names or (blend and blend not in names):
        raise RefusalError("That corpus is gone. `/markov status` lists those on offer.")
    member = await chat.member(request.here, int(member_id)) if member_id else None
    return Recipe(
        k=int(k),
        length=int(length) if length else None,
        corpus=names[corpus],
        blend=names.get(blend),
        member=member,
        temperature=float(temperature),
        words=words == "1",
        start=press.text[: int(start)],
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
                "Characters of context: low is nonsense, high is faithful. Default: to suit",
                bounds=(0, LONGEST_CONTEXT),
            ),
            Option(
                "length",
                int,
                "Exactly this many characters. Default: a few whole sentences or lines",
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
                "Below 1 is tamer, above 1 is wilder. Default: 1, the exact model",
                bounds=(0.1, 5.0),
            ),
            Option("words", bool, "Use only words that the source contains"),
        ),
        example="k:3 length:300 corpus:shakespeare",
    ),
)
ACTIONS = (
    Action("again", _again),
    Action("continue", _continue),
    Action("remove", _remove, replaces=True),
)
