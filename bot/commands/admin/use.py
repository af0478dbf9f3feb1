"""/markov-admin use: choose what a channel speaks from, and how."""

from bot.errors import RefusalError
from bot.framework.command import LONGEST_CONTEXT, Command, Option
from bot.framework.request import Request
from bot.framework.sources import Sources, corpus_option
from bot.framework.wording import style_summary
from bot.reply import Reply, say
from bot.storage.guilds import GuildStore


async def _use(
    request: Request,
    sources: Sources,
    guilds: GuildStore,
    *,
    corpus: str | None = None,
    k: int | None = None,
    temperature: float | None = None,
) -> Reply:
    place = request.here
    if (corpus, k, temperature) == (None, None, None):
        raise RefusalError("Say what to use, as in `/markov-admin use corpus:hamlet`.")
    choice = sources.choose(request, corpus)
    name = request.channel.corpus if corpus is None else choice.name
    await guilds.use_corpus(place, name, k=k, temperature=temperature)
    style = style_summary(request.channel)
    return Reply(say("Here I now speak from {}{}. Try `/markov generate`.", choice.label, style))


COMMANDS = (
    Command(
        "markov-admin use",
        "Choose what the bot speaks from in this channel, and how wildly",
        _use,
        (
            corpus_option("corpus", 'A corpus, or "channel" or "server" for history'),
            Option(
                "k",
                int,
                "Characters of context here: low is nonsense. Default: whole words",
                bounds=(0, LONGEST_CONTEXT),
            ),
            Option(
                "temperature",
                float,
                "Below 1 is tamer, above 1 is wilder. Default: 1",
                bounds=(0.1, 5.0),
            ),
        ),
        example="corpus:hamlet",
    ),
)
