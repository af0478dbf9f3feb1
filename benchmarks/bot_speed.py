"""Times the unmodified bot, end to end, over the loopback stand-in for Discord.

python -m benchmarks.bot_speed CHAT.tsv [--sizes 100000 1000000]
"""

import argparse
import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.chat_world import (
    LONG_WAIT,
    chat_lines,
    megabytes,
    store_as_learned,
    wait_until_idle,
    wait_until_warm,
    warm_bot,
)
from benchmarks.tables import print_table
from markov.repair.gaps import garble
from tests.standin import BotProcess, Interaction, StandIn, Upload, User

_REPEATS = 41
_CHANNELS_FROM_A_MILLION = 30
_UPLOAD_LINES = 100_000


class Trial:
    """One server of a given size, beside a small one."""

    def __init__(self, discord: StandIn, lines: Iterator[tuple[str, str]], size: int) -> None:
        self.discord, self.lines, self.size, self.rng = discord, lines, size, Random(0)
        self.figures: dict[str, str] = {}
        self.guild, elsewhere = discord.add_guild(), discord.add_guild()
        self.channel, self.neighbour = (
            discord.add_channel(self.guild),
            discord.add_channel(elsewhere),
        )
        self.manager = discord.add_member(self.guild, manage_guild=True)
        self.stranger = discord.add_member(elsewhere, manage_guild=True)
        self.speakers: defaultdict[str, User] = defaultdict(lambda: discord.add_member(self.guild))
        others = _CHANNELS_FROM_A_MILLION - 1 if size >= 1_000_000 else 0
        self.channels = [self.channel, *(discord.add_channel(self.guild) for _ in range(others))]
        for channel, (who, text) in zip(cycle(self.channels), islice(lines, size)):
            channel.history.seed([(self.speakers[who], text)])
        self.neighbour.history.seed((self.stranger, text) for _, text in islice(lines, 500))

    def ask(self, command: str, **options: str | int | Upload) -> Interaction:
        return self.discord.slash(self.manager, self.channel, command, **options)

    def sentence(self) -> str:
        return next(text for _, text in self.lines if 30 <= len(text) <= 80)

    async def run(self, bot: BotProcess) -> None:
        await bot.stop()
        await store_as_learned(bot, [*self.channels, self.neighbour])
        await bot.start()
        await self.median(
            "`generate corpus:shakespeare`, the first after a restart", self.play, times=1
        )
        await wait_until_warm(bot)
        await self.first_answer(bot)
        await self.while_sorting(bot)
        await self.commands()
        await self.after_changes()
        await self.forget(bot)
        await self.upload()

    def play(self) -> Interaction:
        return self.ask("markov generate", corpus="shakespeare")

    async def first_answer(self, bot: BotProcess) -> None:
        idle = megabytes(bot)
        first = self.ask("markov generate")
        stalls, neighbours = [], []
        while first.answer_seconds is None:
            # Autocomplete never leaves the event loop, so its delay is the loop's.
            probe = self.discord.autocomplete(
                self.stranger, self.neighbour, "markov generate", corpus="ha"
            )
            other = self.discord.slash(self.stranger, self.neighbour, "markov freq", kgram="th")
            stalls.append(await _seconds(probe))
            neighbours.append(await _seconds(other))
            await asyncio.sleep(0.03)
        self.figures |= {
            "First answer after a restart": f"{first.answer_seconds:.2f} s",
            "Meanwhile, longest stall of the event loop": _ms(max(stalls)),
            "Meanwhile, `freq` in another channel": _ms(median(neighbours)),
            "Memory added by the model": f"{megabytes(bot) - idle:.0f} MB",
        }

    async def while_sorting(self, bot: BotProcess) -> None:
        started = time.perf_counter()
        times = [await _seconds(self.ask("markov generate")) for _ in range(3)]
        await wait_until_idle(bot)
        self.figures["The next three answers, mean"] = _ms(sum(times) / len(times))
        self.figures["Until sorted, and warm"] = f"{time.perf_counter() - started:.0f} s"

    async def commands(self) -> None:
        ask, rng = self.ask, self.rng
        commands: dict[str, Callable[[], Interaction]] = {
            "`generate`": lambda: ask("markov generate"),
            "`generate k:3 length:300`": lambda: ask("markov generate", k=3, length=300),
            "`generate corpus:shakespeare`": self.play,
            "`fix`, a message with 10% gaps": lambda: ask(
                "markov fix", text=garble(self.sentence(), rate=0.1, rng=rng)
            ),
            "`freq`": lambda: ask("markov freq", kgram=self.sentence()[: rng.randint(1, 8)]),
            "`names`": lambda: ask("markov names"),
            "`status`": lambda: ask("markov status"),
            "Autocomplete": lambda: self.discord.autocomplete(
                self.manager, self.channel, "markov generate", corpus="ha"
            ),
        }
        for name, command in commands.items():
            await self.median(name, command, warm_up=_REPEATS)

    async def after_changes(self) -> None:
        discord, channel, ids = self.discord, self.channel, self.channel.history.ids
        changes: dict[str, Callable[[], object]] = {
            "a new message": lambda: discord.send(self.manager, channel, self.sentence()),
            "an edit": lambda: discord.edit(
                channel, ids[self.rng.randrange(len(ids) // 2)], self.sentence()
            ),
            "a deletion": lambda: discord.delete(channel, ids[self.rng.randrange(len(ids) // 2)]),
        }
        for name, change in changes.items():

            def command(change: Callable[[], object] = change) -> Interaction:
                change()
                return self.ask("markov generate")

            await self.median(f"`generate` right after {name}", command)

    async def upload(self) -> None:
        text = "\n".join(text for _, text in islice(self.lines, _UPLOAD_LINES)).encode()[:5_000_000]
        file = Upload("chat.txt", text.rpartition(b"\n")[0])
        self.figures["`upload`, 5 MB"] = _ms(
            await _seconds(self.ask("markov-admin upload", name="big", file=file))
        )

    async def forget(self, bot: BotProcess) -> None:
        """The author of a message picked at random, so more likely a talkative one."""
        await wait_until_idle(bot)
        history = self.channel.history
        member = history.get(history.ids[len(history.ids) * 3 // 4]).author
        question = await self.discord.slash(
            member, self.channel, "markov privacy forget"
        ).answered()
        self.figures["`forget`"] = _ms(
            await _seconds(self.discord.press(member, question, "Forget"))
        )
        self.figures["`generate` right after `forget`"] = _ms(
            await _seconds(self.ask("markov generate"))
        )

    async def median(
        self,
        name: str,
        command: Callable[[], Interaction],
        *,
        warm_up: int = 0,
        times: int = _REPEATS,
    ) -> None:
        seconds = []
        for _ in range(warm_up + times):
            # A new member each time, as one alone would be told to slow down.
            self.manager = self.discord.add_member(self.guild, manage_guild=True)
            seconds.append(await _seconds(command()))
        self.figures[name] = _ms(median(seconds[warm_up:]))


async def _seconds(interaction: Interaction) -> float:
    await interaction.answered(seconds=LONG_WAIT)
    if "slow down" in interaction.text or "went wrong" in interaction.text:
        raise RuntimeError(f"A refusal would spoil the timing: {interaction.text}")
    return interaction.answer_seconds or 0


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path, help="lines of speaker<TAB>text")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    arguments = parser.parse_args()
    columns = []
    for size in arguments.sizes:
        async with StandIn() as discord:
            trial = Trial(discord, chat_lines(arguments.chat), size)
            settings = {"MARKOV_MEMORY_MB": "1024", "MARKOV_RECHECK_SECONDS": "3600"}
            async with warm_bot(discord, **settings) as bot:
                await trial.run(bot)
        columns.append(trial.figures)
    header = ["Messages", *(f"{size:,}" for size in arguments.sizes)]
    print_table(header, ([name, *(column[name] for column in columns)] for name in columns[0]))


if __name__ == "__main__":
    asyncio.run(main())
