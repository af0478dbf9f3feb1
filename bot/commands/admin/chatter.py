"""Joining in: /markov-admin chatter, and answers to mentions."""

import asyncio
import random
import time

from bot.errors import RefusalError
from bot.framework.command import Command, Option, Request
from bot.framework.sources import choose, consult
from bot.learning.cleaning import clean
from bot.models.runner import Snapshot
from bot.models.workers import BusyError
from bot.reply import Reply, Span, say
from bot.storage.guilds import ChatterSettings
from corpora import CorpusError
from markov.writing.compose import CannotComposeError, compose_reply, suitable_order

_DEFAULT_COOLDOWN = 60


class Chatter:
    def __init__(self) -> None:
        self._spoke_at: dict[int, float] = {}

    def joins_in(self, request: Request) -> bool:
        """Whether to answer a message that was not addressed to the bot. Starts the cooldown."""
        channel_id, now = request.here.channel_id, time.monotonic()
        chatter = request.guild.chatter_in(channel_id)
        if (
            random.random() * 100 >= chatter.chance
            or request.guild.has_opted_out(request.member.id)
            or now - self._spoke_at.get(channel_id, float("-inf")) < chatter.cooldown
        ):
            return False
        self._spoke_at[channel_id] = now
        return True


async def answer(request: Request, said: str, *, addressed: bool) -> None:
    """Post one message in return. Only a member who addressed the bot is told why there is none."""
    job = ("answer", request.here.id, request.member.id)
    # Posting waits on Discord's rate limit, where a flood of mentions would pile up.
    if job not in request.app.jobs:
        await asyncio.wait([request.app.jobs.start(job, _post_answer(request, said, addressed))])


async def _post_answer(request: Request, said: str, addressed: bool) -> None:
    if reply := await _compose_answer(request, said, addressed):
        await request.app.chat.post(request.here, reply)


async def _compose_answer(request: Request, said: str, addressed: bool) -> Reply | None:
    try:
        choice = choose(request, None)

        def work(snapshot: Snapshot) -> str:
            (source,) = snapshot.sources
            choice.require_text(source)
            heard, k = snapshot.codec.encode(clean(said)), suitable_order(source)
            return snapshot.codec.decode(
                compose_reply(source, heard, k=k, blocklist=snapshot.blocklist)
            )

        return Reply((Span(await consult(request, [choice], work)),))
    except BusyError:
        return None  # Answering a flood in public would add to it.
    except RefusalError as refusal:
        excuse = refusal.reply.spans
    except (CannotComposeError, CorpusError):
        excuse = say("I cannot write anything from this channel's source just now.")
    return Reply(excuse) if addressed else None


async def _chatter(request: Request, *, chance: float, cooldown: int = _DEFAULT_COOLDOWN) -> Reply:
    place = request.here
    missing = request.app.chat.missing_permissions(place)
    if chance and missing:
        raise RefusalError("To join in here I need: {}.", ", ".join(missing))
    await request.app.store.guilds.set_chatter(place, ChatterSettings(chance, cooldown))
    if not chance:
        return Reply(say("Here I will speak only when asked or mentioned."))
    return Reply(
        say(
            "I will answer {:g}% of messages here, with a cooldown of {} s. "
            "`/markov-admin chatter chance:0` turns that off.",
            chance,
            cooldown,
        )
    )


COMMANDS = (
    Command(
        "markov-admin chatter",
        "Have the bot answer some of this channel's messages unasked",
        _chatter,
        (
            Option("chance", float, "The percentage of messages; 0 is off", True, (0, 100)),
            Option(
                "cooldown",
                int,
                f"Seconds of silence after it speaks. Default: {_DEFAULT_COOLDOWN}",
                bounds=(0, 86_400),
            ),
        ),
        example="chance:5",
    ),
)
