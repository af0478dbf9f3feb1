"""Joining in: answers to mentions, and chatter."""

import asyncio
import random
import time
from functools import partial

from bot.chat import Chat
from bot.framework.explaining import explanation
from bot.framework.request import Request
from bot.framework.sources import Sources
from bot.jobs import Jobs
from bot.learning.cleaning import clean
from bot.learning.filter import is_command
from bot.models.errors import BusyError
from bot.models.tasks.write import write_reply
from bot.reply import Reply, Span, say
from corpora import CorpusError
from markov import CannotComposeError, TooLittleTextError


class Replier:
    def __init__(self, sources: Sources, chat: Chat, jobs: Jobs) -> None:
        self._sources, self._chat, self._jobs = sources, chat, jobs
        self._spoke_at: dict[int, float] = {}

    async def hear(self, request: Request, said: str, *, addressed: bool) -> None:
        """Perhaps post one message in return."""
        if addressed and not request.guild.chatter_in(request.here.channel_id).mentions:
            return
        job = ("answer", request.here.id, request.member.id)
        # Posting waits on Discord's rate limit, where a flood of mentions would pile up.
        if (addressed or self._joins_in(request, said)) and job not in self._jobs:
            await asyncio.wait([self._jobs.start(job, self._post(request, said, addressed))])

    def _joins_in(self, request: Request, said: str) -> bool:
        """Whether to answer a message that was not addressed to the bot. Starts the cooldown."""
        channel_id, now = request.here.channel_id, time.monotonic()
        chatter = request.guild.chatter_in(channel_id)
        if (
            random.random() * 100 >= chatter.chance
            or request.guild.has_opted_out(request.member.id)
            or now - self._spoke_at.get(channel_id, float("-inf")) < chatter.cooldown
            or is_command(said)
            or self._chat.missing_permissions(request.here)
        ):
            return False
        self._spoke_at[channel_id] = now
        return True

    async def _post(self, request: Request, said: str, addressed: bool) -> None:
        if reply := await self._reply(request, said, addressed):
            await self._chat.post(request.here, reply, reply_to=request.id if addressed else None)

    async def _reply(self, request: Request, said: str, addressed: bool) -> Reply | None:
        """Only a member who addressed the bot is told why there is no answer."""
        try:
            choices = [self._sources.choose(request, None)]
            work = partial(
                write_reply,
                said=clean(said),
                k=request.channel.k,
                temperature=request.channel.temperature or 1.0,
                seed=random.getrandbits(32),
            )
            return Reply((Span(await self._sources.ask(request, choices, work, quotes=str)),))
        except BusyError:
            return None  # Answering a flood in public would add to it.
        except TooLittleTextError:
            excuse = say(
                "I have too little text from {} to say anything new. Keep chatting, or have a "
                "manager pick a corpus with `/markov-admin use`.",
                choices[0].label,
            )
        except CannotComposeError, CorpusError:
            excuse = say("I cannot write anything from this channel's source just now.")
        except Exception as error:
            if not (refusal := explanation(error)):
                raise
            excuse = refusal.spans
        return Reply(excuse) if addressed else None
