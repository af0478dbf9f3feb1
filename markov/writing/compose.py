"""Text for people to read."""

from collections.abc import Iterable, Sequence
from random import Random

from markov.blocklist import Blocklist
from markov.language.trigrams import TrigramModel
from markov.source import Source, require_source
from markov.text import is_unspaced
from markov.writing.drawing import suitable_order
from markov.writing.errors import CannotComposeError, TooLittleTextError
from markov.writing.options import Options
from markov.writing.passages import Composer
from markov.writing.topic import echoes, leads_up_to, topics

_ENOUGH_TEXT = 150
_ENOUGH_LINES = 4
_MOST_PASSAGES = 20
# With fewer messages, each splice shows which two it came from.
_FEWEST_MESSAGES = 5
_ATTEMPTS_PER_PART = 3


def compose(
    source: Source | Sequence[Source],
    *,
    k: int | None = None,
    length: int | None = None,
    count: int | None = None,
    start: str = "",
    after: str = "",
    blend: Source | None = None,
    weights: Sequence[float] | None = None,
    temperature: float = 1.0,
    words: bool | None = None,
    blocklist: Blocklist | Iterable[str] | None = None,
    word_model: TrigramModel | None = None,
    rng: Random | None = None,
) -> str:
    """One message of a chat source, or a short passage of any other; or `count` of them.

    Without `k`, contexts reach back over whole words and the best of several drafts is taken,
    with the help of `word_model` if the drafts are English. With `k` it is the exact character
    model, and a chat source gives a few messages. `words` keeps to words that a source contains:
    by default, only without `k`. A `temperature` below 1 favours likely characters.

    The result has exactly `length` code points, if that is given. It begins with `start`, and
    carries on from `after` without repeating it. Several sources, or `source` and `blend`, take
    turns, each writing a share in proportion to its weight.

    The result holds no blocked word, no whole long message and no part of an emoji; where order
    k leaves no other way, a lower one is used. Raises `CannotComposeError` if nothing can be said.
    """
    if length is not None and length < len(start):
        raise ValueError("length is shorter than start")
    if count is not None and (count < 1 or length is not None):
        raise ValueError("count must be 1 or more, and cannot be given with length")
    require_source(source)
    sources = [*source] if isinstance(source, Sequence) else [source]
    sources += [] if blend is None else [blend]
    for each in sources:
        require_source(each)
    is_chat = all(each.boundary for each in sources)
    as_message = is_chat and (k is None or count is not None)
    if k is None and words is False and all(map(len, sources)):
        _require_messages(sources)
        k = min(map(suitable_order, sources))
    options = Options(
        sources=sources,
        weights=[1] * len(sources) if weights is None else weights,
        k=k,
        words=bool(words),
        temperature=temperature,
        blocklist=_as_blocklist(blocklist),
        word_model=word_model,
    )
    if k is None:
        _require_messages(sources)
    rng = rng or Random()
    if length is not None:
        return _exactly(length, Composer(options, rng, start=start, after=after, length=length))
    if k is None and not is_chat and sum(map(len, sources)) < _ENOUGH_TEXT:
        # A passage would have to go round the text and start again.
        raise TooLittleTextError(f"the source has fewer than {_ENOUGH_TEXT} characters")
    parts: list[str] = []
    separator = "\n" if is_chat else "\n\n"
    for _ in range(_ATTEMPTS_PER_PART * (count or 1)):
        composer = Composer(options, rng, start=start, after="" if parts else after)
        part = _one_message(composer) if as_message else _short_passage(composer)
        part = part if start else part.lstrip()
        # A blocked phrase could span two parts.
        if part not in parts and not options.blocklist.find(separator.join([*parts[-1:], part])):
            parts.append(part)
        if len(parts) == (count or 1):
            break
    if not parts:
        raise CannotComposeError("everything it can say is blocked")
    return separator.join(parts)


def compose_reply(
    source: Source,
    said: str,
    *,
    k: int | None = None,
    temperature: float = 1.0,
    blocklist: Blocklist | Iterable[str] | None = None,
    word_model: TrigramModel | None = None,
    rng: Random | None = None,
) -> str:
    """One message or sentence that picks up a word of `said`, if it can, and does not echo it.

    The options and errors are those of `compose`.
    """
    require_source(source)
    options = Options(
        sources=[source],
        weights=[1],
        k=k,
        words=False,
        temperature=temperature,
        blocklist=_as_blocklist(blocklist),
        word_model=word_model,
    )
    if k is None:
        _require_messages([source])
    rng, is_echo = rng or Random(), echoes(said)
    for topic in topics(source, said, blocklist=options.blocklist, word_model=word_model):
        composer = Composer(options, rng)
        leads = [
            lead
            for lead in (leads_up_to(source, topic, rng=rng) if k is None else ())
            if lead == topic or not (options.blocklist.find(lead) or is_echo(lead))
        ]
        try:
            composer.add_passage(leads=leads or [topic], refuses=is_echo)
        except CannotComposeError:
            continue
        return composer.text.strip()
    composer = Composer(options, rng)
    composer.add_passage(refuses=is_echo)
    return composer.text.strip()


def _as_blocklist(blocklist: Blocklist | Iterable[str] | None) -> Blocklist:
    return blocklist if isinstance(blocklist, Blocklist) else Blocklist(blocklist or ())


def _require_messages(sources: Sequence[Source]) -> None:
    if all(source.boundary for source in sources) and (
        sum(source.count(source.boundary) for source in sources) < _FEWEST_MESSAGES
    ):
        raise TooLittleTextError(f"the source has fewer than {_FEWEST_MESSAGES} messages")


def _exactly(length: int, composer: Composer) -> str:
    while len(composer.text) < length:
        composer.add_passage()
    return composer.text


def _one_message(composer: Composer) -> str:
    composer.add_passage()
    return composer.text.rstrip()


def _short_passage(composer: Composer) -> str:
    composer.add_passage()
    for _ in range(_MOST_PASSAGES):
        has_lines = composer.writes_lines and composer.text.count("\n") >= _ENOUGH_LINES
        # A character of an unspaced script says about twice as much as a letter.
        if has_lines or len(composer.text) + sum(map(is_unspaced, composer.text)) >= _ENOUGH_TEXT:
            break
        try:
            composer.add_passage()
        except TooLittleTextError:
            break
    return composer.text.rstrip()
