"""Keeping discord.py's own log lines short, and free of text and tokens."""

import logging

from bot.gateway.responding import NETWORK_FAULTS, describe

_LOGGERS = ("discord.app_commands.tree", "discord.shard")


def shorten_network_faults() -> None:
    """discord.py logs a traceback for a failed reconnection or autocomplete, which are routine."""
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_without_traceback)


def _without_traceback(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(error := record.exc_info[1], NETWORK_FAULTS):
        record.msg, record.args = f"{record.getMessage()} ({describe(error)})", None
        record.exc_info = None
    return True
