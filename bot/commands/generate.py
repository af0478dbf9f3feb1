"""/markov generate, and the buttons under what it writes."""

import random
import zlib
from dataclasses import dataclass, replace
from typing import Any

from bot.chat import Member
from bot.commands.admin.blocklist import refuse_blocked
from bot.errors import RefusalError
from bot.framework.command import Action, Command, Option, Request
from bot.framework.sources import (
    Choice,
    choose,
    choose_member,
    consult,
    corpora_on_offer,
    corpus_option,
)
from bot.framework.whitespace import LONGEST_CONTEXT, with_whitespace
from bot.models.runner import Snapshot
from bot.reply import Button, Reply, Span
from bot.storage.guilds import HISTORY
from corpora import normalize_name
from markov.writing.compose import CannotComposeError, compose, suitable_order

_SEEDS = 1_000_000


@dataclass(frozen=True)
class Recipe:
    k: int | None = None
    length: int | None = None
    corpus: str | None = None
    blend: str | None = None
    member: Member | None = None
    temperature: float = 1.0
    words: bool = False
    start: str = ""
    seed: int | None = None
    after: str = ""


async def _generate(request: Request, *, start: str = "", **options: Any) -> Reply:
    return await _write(request, Recipe(start=with_whitespace(start), **options))


async def _write(request: Request, recipe: Recipe) -> Reply:
    choices = _choices(request, recipe)
    seed = random.randrange(_SEEDS) if recipe.seed is None else recipe.seed

    def work(snapshot: Snapshot) -> tuple[str, int]:
        for choice, source in zip(choices, snapshot.sources, strict=True):
            choice.require_text(source)
        start = snapshot.codec.encode(recipe.start)
        refuse_blocked(snapshot, start)
        if recipe.length is not None and recipe.length < len(start):
            raise RefusalError("`length` counts `start` too, so it must be {} or more.", len(start))
        k = min(map(suitable_order, snapshot.sources)) if recipe.k is None else recipe.k
        try:
            text = compose(
                snapshot.sources[0],
                k=k,
                length=recipe.length,
                start=start,
                after=snapshot.codec.encode(recipe.after),
                blend=snapshot.sources[1] if recipe.blend else None,
                temperature=recipe.temperature,
                words=recipe.words,
                blocklist=snapshot.blocklist,
                rng=random.Random(seed),
            )
        except CannotComposeError:
            raise RefusalError(
                "All that I could write from {} is a blocked word or someone's whole message. "
                "It needs more text, or try another `corpus`.",
                choices[0].label,
            ) from None
        return snapshot.codec.decode(text), k

    text, k = await consult(request, choices, work)
    facts = [" + ".join(choice.label for choice in choices), f"k={k}", f"seed {seed}"]
    if recipe.member:
        facts[0] = f"Bot imitation of {facts[0]}"
    if recipe.temperature != 1:
        facts.append(f"temperature {recipe.temperature:g}")
    if recipe.words:
        facts.append("real words")
    payload = _packed(replace(recipe, k=k), choices)
    buttons = (
        Button("Again", "again", payload),
        Button("Continue", "continue", payload),
        Button("Remove", "remove", str(request.member.id)),
    )
    return Reply((Span(text),), " · ".join(facts), buttons)


def _choices(request: Request, recipe: Recipe) -> list[Choice]:
    if recipe.member is None:
        first = choose(request, recipe.corpus)
    elif normalize_name(recipe.corpus or HISTORY) == HISTORY:
        first = choose_member(request, recipe.member)
    else:
        raise RefusalError("`member` speaks from this channel. To mix in a corpus, use `blend`.")
    return [first, choose(request, recipe.blend)] if recipe.blend else [first]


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


async def _unpacked(request: Request, payload: str, text: str) -> Recipe:
    k, length, corpus, blend, member_id, temperature, words, start = payload.split(":")
    names = {_checksum(name): name for name in (HISTORY, *corpora_on_offer(request))}
    if corpus not in names or (blend and blend not in names):
        raise RefusalError("That corpus is gone. `/markov status` lists those on offer.")
    member = await request.app.chat.member(request.here, int(member_id)) if member_id else None
    return Recipe(
        k=int(k),
        length=int(length) if length else None,
        corpus=names[corpus],
        blend=names.get(blend),
        member=member,
        temperature=float(temperature),
        words=words == "1",
        start=text[: int(start)],
    )


def _checksum(name: str) -> str:
    return f"{zlib.crc32(name.encode()):x}"


async def _again(request: Request, payload: str, text: str) -> Reply:
    return await _write(request, await _unpacked(request, payload, text))


async def _continue(request: Request, payload: str, text: str) -> Reply:
    recipe = await _unpacked(request, payload, text)
    # Without a length the text ended on a sentence or line, and lost the break after it.
    after = text if recipe.length else text + "\n"
    return await _write(request, replace(recipe, start="", after=after))


async def _remove(request: Request, payload: str, _: str) -> None:
    if payload != str(request.member.id) and not request.may_moderate:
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
