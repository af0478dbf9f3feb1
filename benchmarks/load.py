"""Many servers at once on the unmodified bot, over the loopback stand-in for Discord.

python -m benchmarks.load CHAT.tsv [--seconds 600] [--messages 500] [--commands 20]
"""

import argparse
import asyncio
import re
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median, quantiles

import psutil

from benchmarks.chat_world import LONG_WAIT, chat_lines, megabytes, warm_bot
from benchmarks.tables import print_table
from markov.repair.gaps import garble
from tests.standin import Channel, Interaction, StandIn, User

_DEADLINE = 3
_HISTORY = 200
_MEMBERS = 5
_FLOODS_A_SECOND = 5
_REFUSAL = re.compile("I have too much to do|Please slow down|Messages here are being changed")


class Crowd:
    """Servers that each learn one channel. Activity is skewed, as it is in life."""

    def __init__(self, discord: StandIn, lines: Iterator[tuple[str, str]], servers: int) -> None:
        self.discord, self.rng = discord, Random(0)
        self.texts = (text for _, text in lines)
        self.rooms: list[tuple[Channel, list[User]]] = []
        self.commands: list[Interaction] = []
        self.floods: list[Interaction] = []
        for _ in range(servers):
            guild = discord.add_guild()
            members = [discord.add_member(guild, manage_guild=True) for _ in range(_MEMBERS)]
            channel = discord.add_channel(guild)
            channel.history.seed((members[0], text) for text in islice(self.texts, _HISTORY))
            self.rooms.append((channel, members))
        self.flooder = discord.add_member(guild), channel

    async def learn(self) -> None:
        for start in range(0, len(self.rooms), 20):
            learning = [
                self.discord.slash(members[0], channel, "markov-admin learn")
                for channel, members in self.rooms[start : start + 20]
            ]
            for each in learning:
                await each.wait_for("Learned", seconds=LONG_WAIT)

    def someone(self) -> tuple[User, Channel]:
        channel, members = self.rooms[int(len(self.rooms) * self.rng.random() ** 2)]
        return self.rng.choice(members), channel

    def message(self) -> None:
        member, channel = self.someone()
        chance, recent = self.rng.random(), channel.history.ids[-self.rng.randint(1, 20)]
        self.discord.send(member, channel, next(self.texts))
        if chance < 0.01:
            self.discord.delete(channel, recent)
        elif chance < 0.03:
            self.discord.edit(channel, recent, next(self.texts))

    def command(self) -> None:
        text = next(self.texts)[:100]
        mix: list[tuple[str, dict[str, str]]] = [
            ("generate", {}),
            ("generate", {}),
            ("generate", {"corpus": "shakespeare"}),
            ("fix", {"text": garble(text, rate=0.1, rng=self.rng)}),
            ("freq", {"kgram": text[:3]}),
        ]
        name, options = self.rng.choice(mix)
        self.commands.append(self.discord.slash(*self.someone(), f"markov {name}", **options))

    def flood(self) -> None:
        self.floods.append(self.discord.slash(*self.flooder, "markov fix", text="~" * 4000))


async def _at_rate(action: Callable[[], None], rate: float, seconds: float) -> None:
    started, done = time.monotonic(), 0
    while (elapsed := time.monotonic() - started) < seconds:
        while done < elapsed * rate:
            action()
            done += 1
        await asyncio.sleep(0.005)


def _report(crowd: Crowd, memory: list[float], processor: float) -> None:
    everything = crowd.commands + crowd.floods
    acknowledged = [each.acknowledgement_seconds or float("inf") for each in everything]
    refused = [each for each in crowd.commands if _REFUSAL.match(each.text)]
    answers = [each.answer_seconds or float("inf") for each in crowd.commands]
    slowed = sum("slow down" in each.text for each in crowd.floods)
    rows = {
        "Commands": f"{len(crowd.commands):,}, of which {len(refused):,} told to try again",
        "Acknowledgements past 3 s": f"{sum(each > _DEADLINE for each in acknowledged):,}",
        "Slowest acknowledgement": f"{max(acknowledged) * 1000:,.0f} ms",
        "Answer, median": f"{median(answers) * 1000:,.0f} ms",
        "Answer, 99th percentile": f"{quantiles(answers, n=100)[-1] * 1000:,.0f} ms",
        "The flooder's requests": f"{len(crowd.floods):,}, of which {slowed:,} told to slow down",
        "Processor": f"{processor:.0f}% of one core",
        "Process memory at each tenth of the run, MB": ", ".join(f"{each:.0f}" for each in memory),
    }
    print_table(["", ""], rows.items())


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path, help="lines of speaker<TAB>text")
    parser.add_argument("--servers", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--messages", type=float, default=500, help="a second")
    parser.add_argument("--commands", type=float, default=20, help="a second")
    parser.add_argument("--memory-mb", default="512")
    arguments = parser.parse_args()
    async with StandIn() as discord:
        crowd = Crowd(discord, chat_lines(arguments.chat), arguments.servers)
        async with warm_bot(discord, MARKOV_MEMORY_MB=arguments.memory_mb) as bot:
            await crowd.learn()
            print("Every server is learned, and the load begins.", file=sys.stderr, flush=True)
            process, memory = psutil.Process(bot.pid), []
            process.cpu_percent()
            for _ in range(10):
                await asyncio.gather(
                    _at_rate(crowd.message, arguments.messages, arguments.seconds / 10),
                    _at_rate(crowd.command, arguments.commands, arguments.seconds / 10),
                    _at_rate(crowd.flood, _FLOODS_A_SECOND, arguments.seconds / 10),
                )
                memory.append(megabytes(bot))
            processor = process.cpu_percent()
            await asyncio.sleep(15)
            _report(crowd, memory, processor)


if __name__ == "__main__":
    asyncio.run(main())
