"""/markov-admin chatter."""

from dataclasses import replace

from bot.chat import Chat, Place
from bot.errors import RefusalError
from bot.framework.command import Command, Option
from bot.framework.request import Request
from bot.framework.wording import chatter_summary
from bot.reply import Reply, counted, say
from bot.storage.guilds import ChatterSettings, GuildStore

_DEFAULT_COOLDOWN = 60


async def _chatter(
    request: Request,
    chat: Chat,
    guilds: GuildStore,
    *,
    chance: float | None = None,
    cooldown: int | None = None,
    mentions: bool | None = None,
    scope: str = "channel",
) -> Reply:
    place = request.here
    if (chance, cooldown, mentions) == (None, None, None):
        raise RefusalError("Say what to change: `chance:5` joins in, `mentions:false` is silence.")
    old = request.guild.chatter if scope == "server" else request.guild.chatter_in(place.channel_id)
    silences_chatter = chance == 0 or (chance is None and mentions is False)
    if chance is None:
        chance = 0 if silences_chatter else old.chance
        cooldown = old.cooldown if cooldown is None and old.chance else cooldown
    new = ChatterSettings(
        chance=chance,
        cooldown=_DEFAULT_COOLDOWN if cooldown is None else cooldown,
        mentions=old.mentions if mentions is None else mentions,
    )
    if scope == "server":
        return await _set_for_server(
            request,
            guilds,
            new,
            silences_chatter=silences_chatter,
            silences_mentions=mentions is False,
        )
    if chance and (missing := chat.missing_permissions(place)):
        raise RefusalError("To join in here I need: {}.", ", ".join(missing))
    await guilds.set_chatter(place, new)
    undo = say(" `/markov-admin chatter chance:0` turns that off.") if chance else ()
    return Reply(say("Here I will answer {}.", chatter_summary(new)) + undo)


async def _set_for_server(
    request: Request,
    guilds: GuildStore,
    new: ChatterSettings,
    *,
    silences_chatter: bool,
    silences_mentions: bool,
) -> Reply:
    """A channel keeps a setting of its own, except that turning something off holds everywhere."""
    guild_id, differing = request.here.guild_id, 0
    await guilds.set_server_chatter(guild_id, new)
    for channel_id, channel in request.guild.channels.items():
        if own := channel.own_chatter:
            quieter = replace(
                own,
                chance=0 if silences_chatter else own.chance,
                mentions=own.mentions and not silences_mentions,
            )
            if quieter != own:
                await guilds.set_chatter(Place(guild_id, channel_id, channel_id), quieter)
            differing += chatter_summary(quieter) != chatter_summary(new)
    spans = say("In this server I will answer {}.", chatter_summary(new))
    if differing:
        spans += say(" `/markov status` shows the {} set otherwise.", counted(differing, "channel"))
    if new.chance:
        spans += say(" `/markov-admin chatter chance:0 scope:server` turns that off.")
    return Reply(spans)


COMMANDS = (
    Command(
        "markov-admin chatter",
        "Choose how much the bot joins in: unasked, or when mentioned",
        _chatter,
        (
            Option(
                "chance", float, "The percentage of messages to answer; 0 is off", bounds=(0, 100)
            ),
            Option(
                "cooldown",
                int,
                f"Seconds of silence in a channel after it speaks. Default: {_DEFAULT_COOLDOWN}",
                bounds=(0, 86_400),
            ),
            Option("mentions", bool, "False silences answers to mentions and replies too"),
            Option(
                "scope", str, "Where it holds. Default: this channel", choices=("channel", "server")
            ),
        ),
        example="chance:5 scope:server",
    ),
)
