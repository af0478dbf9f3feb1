"""A stand-in for Discord on 127.0.0.1 that carries an unmodified `python -m bot`.

    async with StandIn() as discord:
        guild = discord.add_guild()
        channel = discord.add_channel(guild)
        manager = discord.add_member(guild, manage_guild=True)
        channel.history.seed([(manager, "said before the bot came")])

        async with BotProcess(discord) as bot:
            (bot.cwd / ".env").touch()  # where the bot keeps its key
            await bot.start()
            learn = discord.slash(manager, channel, "markov-admin learn")
            await learn.wait_for("(?i)learned")

            discord.send(manager, channel, "said just now")
            freq = await discord.slash(manager, channel, "markov freq", kgram="said").answered()
            print(freq.text, freq.private, freq.acknowledgement_seconds, freq.answer_seconds)

            discord.faults.fail("GET /channels/.*/messages", status=503)
            await discord.gateway.drop()
            await bot.restart(signal.SIGKILL)

        assert not discord.rejected

What people do is on `StandIn` and the `Guilds` it extends; each action also sends its event. What
is done while no bot is connected is missed, as on Discord. HTTP faults are on `discord.faults` and
gateway faults on `discord.gateway`. For a bad token set `discord.token`; for close code 4014 set
`discord.gateway.refuse_with`; for an expired interaction set its `expired`.

It follows Discord's documentation and what discord.py reads, not recordings of the live service.
"""

from tests.standin.interactions import Interaction, Upload
from tests.standin.process import BotProcess
from tests.standin.server import StandIn
from tests.standin.waiting import until
from tests.standin.world import Channel, Guild, User

__all__ = ["BotProcess", "Channel", "Guild", "Interaction", "StandIn", "Upload", "User", "until"]
