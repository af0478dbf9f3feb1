"""/markov-admin use: choose what a channel speaks from."""

from bot.framework.command import Command, Request
from bot.framework.sources import choose, corpus_option
from bot.reply import Reply, say


async def _use(request: Request, *, corpus: str) -> Reply:
    place, choice = request.here, choose(request, corpus)
    await request.app.store.guilds.use_corpus(place, choice.name)
    return Reply(say("Here I now speak from {}. Try `/markov generate`.", choice.label))


COMMANDS = (
    Command(
        "markov-admin use",
        "Choose what the bot speaks from in this channel",
        _use,
        (corpus_option("corpus", 'A corpus, or "channel" for its history', required=True),),
        example="corpus:hamlet",
    ),
)
