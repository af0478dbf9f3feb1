"""/markov names: new names that sound like a source's own."""

from functools import partial
from random import Random

from bot.errors import RefusalError
from bot.framework.command import Command, Option
from bot.framework.request import Request
from bot.framework.sources import DEFAULT_CORPUS, Sources, corpus_option
from bot.framework.whitespace import with_whitespace
from bot.models.tasks.names import names
from bot.reply import Reply, Span, counted
from markov import TooFewNamesError

_ADVICE = (
    "Try `corpus:{}`, or a list with one name a line, which a manager can add with "
    "`/markov-admin upload`."
)


async def _names(
    request: Request,
    sources: Sources,
    *,
    corpus: str | None = None,
    count: int = 10,
    start: str = "",
) -> Reply:
    choice = sources.choose(request, corpus)
    work = partial(names, count=count, start=with_whitespace(start), rng=Random())
    try:
        invented = await sources.ask(request, [choice], work, quotes="\n".join)
    except TooFewNamesError:
        raise RefusalError(
            "I found too few names in {} to learn from. " + _ADVICE, choice.label, DEFAULT_CORPUS
        ) from None
    if not invented:
        raise RefusalError(
            "I could invent no such name from {}. " + _ADVICE, choice.label, DEFAULT_CORPUS
        )
    footnote = f"{counted(len(invented), 'new name')} from {choice.label}"
    if len(invented) < count:
        footnote += ", which are all that I could find"
    return Reply((Span("\n".join(invented)),), footnote)


COMMANDS = (
    Command(
        "markov names",
        "Invent names like those in a list, or like a text's proper names",
        _names,
        (
            corpus_option("corpus", "What to learn from. Default: this channel's source"),
            Option("count", int, "How many. Default: 10", bounds=(1, 25)),
            Option("start", str, "How each name begins", bounds=(1, 20)),
        ),
        example="corpus:shakespeare start:Mal",
    ),
)
