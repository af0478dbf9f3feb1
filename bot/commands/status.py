"""/markov status."""

from bot.commands.admin.learn import is_reading
from bot.errors import RefusalError
from bot.framework.command import Command, Request
from bot.framework.sources import choose, consult, corpora_on_offer
from bot.models.keys import History
from bot.reply import Reply, Span, counted, say


async def _status(request: Request) -> Reply:
    spans = await _source(request)
    if request.place:
        spans += await _learning(request)
        setting = request.guild.chatter_in(request.place.channel_id)
        chance, cooldown = setting.chance, setting.cooldown
        chatter = f"{chance:g}% of messages, {cooldown} s apart at least" if chance else "off"
        spans += say("\nChatter: {}", chatter)
    spans += say("\nCorpora: {}", ", ".join(corpora_on_offer(request)))
    return Reply(spans, private=True)


async def _source(request: Request) -> tuple[Span, ...]:
    try:
        choice = choose(request, None)
    except RefusalError as refusal:
        return say("Source: this channel. ") + refusal.reply.spans
    if isinstance(choice.key, History):  # Its size comes from storage, with no model to build.
        return say("Source: {}", choice.label)
    size = await consult(request, [choice], lambda snapshot: len(snapshot.sources[0]))
    return say("Source: {}, {}", choice.label, counted(size, "character"))


async def _learning(request: Request) -> tuple[Span, ...]:
    app, place, channel = request.app, request.here, request.channel
    if not channel.has_history:
        return say("\nLearning: off. A manager can start it with `/markov-admin learn`.")
    state = "on" if channel.learning else "paused"
    if channel.learning and not app.chat.reads_content:
        state = "held up, as my Message Content intent is off"
    elif read := await app.store.reads.unfinished(place.guild_id, place.channel_id):
        doing = "reading history" if is_reading(app, place.channel_id) else "reading was cut short"
        state = f"on, {doing}, {read.tally.total():,} read so far"
    stored = counted(await app.store.messages.count(place.channel_id), "message")
    return say(
        "\nLearning: {}. {} stored; the newest {:,} are kept.",
        state,
        stored,
        app.settings.max_messages,
    )


COMMANDS = (
    Command(
        "markov status",
        "See this channel's source, what was learned, and the corpora on offer",
        _status,
        private=True,
    ),
)
