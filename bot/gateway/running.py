"""Keeping the client connected until the operator stops it."""

import asyncio
import gc
import logging
import signal
import sys

import discord
from discord.backoff import ExponentialBackoff

from bot.errors import ExitCode, StartupError
from bot.gateway.client import MarkovClient
from bot.gateway.logs import shorten_network_faults
from bot.gateway.responding import NETWORK_FAULTS, describe
from bot.settings import Settings
from bot.storage.errors import StorageError
from bot.storage.folder import open_store
from bot.storage.store import Store

log = logging.getLogger(__name__)

# While a model works, each system call on the event loop waits this long for the GIL.
_SWITCH_INTERVAL = 0.0005
# A repair makes thousands of short-lived containers, and each full collection stalls the loop.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 30_000
# Using up the day's gateway logins makes Discord reset the token.
_LOGINS_IN_RESERVE = 50
_TOKEN_REFUSED = (
    "Discord refused DISCORD_TOKEN. Under Bot in the Developer Portal, press Reset Token, and "
    "put the new one in .env."
)


async def serve(settings: Settings) -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    shorten_network_faults()
    stop = _set_by_signals()
    running = asyncio.create_task(_run(settings))
    stopping = asyncio.create_task(stop.wait())
    await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
    for task in (running, stopping):
        task.cancel()
    await asyncio.wait([running])
    if not running.cancelled():
        running.result()
    log.info("Stopped.")


async def _run(settings: Settings) -> None:
    async with open_store(settings) as store:
        await _stay_connected(settings, store)


def _set_by_signals() -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            # Unlike `signal.signal`, this wakes the loop whichever thread the signal lands on.
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


async def _stay_connected(settings: Settings, store: Store) -> None:
    backoff = ExponentialBackoff()
    while True:
        try:
            async with MarkovClient(settings, store) as client:
                client.app.jobs.start("warm", client.app.warm_up())
                await client.login(settings.token)
                await _wait_for_spare_logins(client)
                await client.connect()
            cause = "the gateway closed"
        except discord.LoginFailure:
            raise StartupError(ExitCode.BAD_TOKEN, _TOKEN_REFUSED) from None
        except discord.PrivilegedIntentsRequired:
            raise StartupError(
                ExitCode.INTENT_OFF,
                "The Message Content intent was switched off. Start the bot again to run without "
                "it, or first switch it on under Bot in the Developer Portal.",
            ) from None
        except discord.ConnectionClosed as error:
            _raise_if_lasting(error.code)
            cause = f"the gateway closed with code {error.code}"
        except StorageError:
            message = f"Cannot write to {settings.data_dir}. Free some space, then run `--check`."
            raise StartupError(ExitCode.DATA_UNUSABLE, message) from None
        except (*NETWORK_FAULTS, discord.GatewayNotFound) as error:
            cause = describe(error)
        delay = 1 + backoff.delay()
        log.warning("Cannot reach Discord (%s). Trying again in %.0f s.", cause, delay)
        await asyncio.sleep(delay)


def _raise_if_lasting(close_code: int) -> None:
    if close_code == 4004:
        raise StartupError(ExitCode.BAD_TOKEN, _TOKEN_REFUSED) from None
    if close_code in (4010, 4011):
        raise StartupError(
            ExitCode.BAD_SETTING,
            "Discord refused the shards. Raise MARKOV_SHARD_COUNT, or unset it to have it chosen.",
        ) from None


async def _wait_for_spare_logins(client: MarkovClient) -> None:
    limits = await client.fetch_session_start_limits()
    if limits.remaining < _LOGINS_IN_RESERVE:
        log.warning(
            "Only %d of today's gateway logins are left: is the bot being restarted in a loop? "
            "Waiting %d minutes for more.",
            limits.remaining,
            limits.reset_after / 60_000,
        )
        await asyncio.sleep(limits.reset_after / 1000)
