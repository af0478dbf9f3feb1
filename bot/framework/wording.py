"""Settings in words, for the command that changes each and for `status`."""

from bot.storage.guilds import ChannelSettings, ChatterSettings


def chatter_summary(chatter: ChatterSettings) -> str:
    """What the bot answers."""
    if not chatter.chance:
        return "only commands and mentions" if chatter.mentions else "only commands"
    unasked = f"{chatter.chance:g}% of messages ({chatter.cooldown} s apart at least)"
    return f"mentions and {unasked}" if chatter.mentions else f"{unasked}, but not mentions"


def style_summary(channel: ChannelSettings) -> str:
    """To follow the name of a source. Empty if the channel has the default style."""
    facts = [] if channel.k is None else [f"k={channel.k}"]
    facts += [] if channel.temperature is None else [f"temperature {channel.temperature:g}"]
    return f", at {' and '.join(facts)}" if facts else ""
