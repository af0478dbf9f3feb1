"""/markov status."""

from collections.abc import Mapping

from bot.chat import Chat
from bot.errors import RefusalError
from bot.framework.command import Command
from bot.framework.request import Request
from bot.framework.sources import Sources, name_as_typed
from bot.framework.wording import chatter_summary, style_summary
from bot.learning.supervisor import Progress, Supervisor
from bot.models.errors import ModelError
from bot.models.tasks.measure import measure
from bot.reply import Reply, Span, counted, say
from bot.settings import Settings
from bot.storage.guilds import ChannelSettings
from bot.storage.store import Store

_NAMES_IN_A_LIST = 30


async def _status(
    request: Request,
    sources: Sources,
    settings: Settings,
    store: Store,
    chat: Chat,
    learning: Supervisor,
) -> Reply:
    spans = await _source(request, sources)
    if place := request.place:
        stored = await store.messages.counts(place.guild_id)
        reads = await learning.progress(place.guild_id)
        states = {
            channel_id: _learning_state(channel, reads.get(channel_id), chat)
            for channel_id, channel in request.guild.channels.items()
        }
        if request.channel.has_history:
            spans += say(
                "\nLearning: {}. {} stored; the newest {:,} are kept.",
                states[place.channel_id],
                counted(stored.get(place.channel_id, 0), "message"),
                settings.max_messages,
            )
        else:
            spans += say("\nLearning: off. A manager can start it with `/markov-admin learn`.")
        spans += say("\nAnswers: {}", chatter_summary(request.guild.chatter_in(place.channel_id)))
        if request.may_manage:
            spans += _every_channel(request, chat, states, stored)
    spans += say("\nCorpora: {}", ", ".join(sources.on_offer(request)))
    return Reply(spans, private=True)


async def _source(request: Request, sources: Sources) -> tuple[Span, ...]:
    try:
        choice = sources.choose(request, None)
    except RefusalError as refusal:
        return say("Source: history. ") + refusal.reply.spans
    spans = say("Source: {}", choice.label)
    try:
        size = await sources.ask(request, [choice], measure, quotes=lambda _: "")
    except ModelError:  # The rest is still worth showing.
        return spans
    spans += say(", {}{}", counted(size.characters, "character"), style_summary(request.channel))
    if not size.is_whole:
        spans += say(
            ". I speak from the newest {} only: more would not fit in `MARKOV_MEMORY_MB`.",
            counted(size.messages, "message"),
        )
    return spans


def _learning_state(channel: ChannelSettings, read: Progress | None, chat: Chat) -> str:
    if not channel.learning:
        return "paused"
    if not chat.reads_content:
        return "held up, as my Message Content intent is off"
    if read:
        doing = "reading history" if read.running else "reading was cut short"
        return f"on, {doing}, {read.messages_read:,} read so far"
    return "on"


def _every_channel(
    request: Request, chat: Chat, states: Mapping[int, str], stored: Mapping[int, int]
) -> tuple[Span, ...]:
    """A line for each channel that the manager can see and that has anything set."""
    guild, lines, untouched = request.guild, [], []
    for seen in chat.channels_seen_by(request.here.guild_id, request.member):
        channel, facts = guild.channel(seen.id), []
        if channel.has_history:
            reach = "shared" if channel.shared else "used only there"
            held = counted(stored.get(seen.id, 0), "message")
            facts.append(f"learning {states[seen.id]}, {held}, {reach}")
        elif channel.withdrawn:
            facts.append("kept out by a manager")
        if channel.corpus or style_summary(channel):
            source = name_as_typed(channel.corpus) if channel.corpus else "the default"
            facts.append(f"speaks from {source}{style_summary(channel)}")
        if channel.own_chatter:
            facts.append(f"answers {chatter_summary(channel.own_chatter)}")
        if facts:
            lines.append(f"\n#{seen.name} · {' · '.join(facts)}")
        elif not seen.is_voice:
            untouched.append(f"#{seen.name}")
    if untouched:
        more = len(untouched) - _NAMES_IN_A_LIST
        rest = f" and {more:,} more" if more > 0 else ""
        lines.append(f"\nNot learned: {', '.join(untouched[:_NAMES_IN_A_LIST])}{rest}")
    source = "the server's history" if guild.speaks_from_server else "their own history, if learned"
    heading = f"\n\nBy default, channels speak from {source}, and I answer "
    return (Span(f"{heading}{chatter_summary(guild.chatter)}.{''.join(lines)}\n"),)


COMMANDS = (
    Command(
        "markov status",
        "See this channel's source and what was learned; managers see every channel",
        _status,
        private=True,
    ),
)
