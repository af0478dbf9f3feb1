"""Choosing the draft that reads best. docs/fluency.md has the measurements behind the weights."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from markov.language.trigrams import TrigramModel
from markov.source import Source
from markov.text import words
from markov.writing.drafts import Draft
from markov.writing.options import Form, Options

# A seam is where two copied runs meet. It costs this for each shared word short of three.
_SEAM_COST = 0.15
_SAFE_OVERLAP = 3
_LETTER_BONUS = 0.3
_LONG_WORD = 9
# In nats. One fixed phrase should not make up for a clumsy sentence.
_GREATEST_GAIN = 5.0
# Means are taken over this many words more, since a short draft scores well by luck.
_PRIOR_WORDS = 3
# About the log probability of the thousandth commonest word.
_UNCOMMON = -9.3
# A word that the word model lacks is the source's own, not a typo, if it occurs this often.
_OWN_WORD_COUNT = 3
_ENGLISH_SHARE = 0.75


def best(drafts: Sequence[Draft], options: Options, form: Form, *, start: int) -> Draft:
    """The draft whose text from `start` on has the best seams and the best wording."""
    if len(drafts) == 1:
        return drafts[0]
    wordings = [spelled_for_model(draft.text[start:]) for draft in drafts]
    scores = [
        _substance(wording) + form.word_bonus * draft.words - _seam_cost(draft)
        for wording, draft in zip(wordings, drafts, strict=True)
    ]
    model = options.word_model
    # Most drafts must be English, or a French channel's few English lines would always win.
    if model and median(_known_share(wording, model) for wording in wordings) >= _ENGLISH_SHARE:
        for index, wording in enumerate(wordings):
            scores[index] += _english_merit(wording, model, options.sources, form)
    return drafts[scores.index(max(scores))]


def copied_words(draft: Draft) -> float:
    """The length of the longest run that is copied from the source in one piece."""
    return max(step.words - draft.steps[step.run_start].words for step in draft.steps)


def spelled_for_model(text: str) -> list[str]:
    return [word[0] for word in words(text.lower().replace("’", "'"))]


def _seam_cost(draft: Draft) -> float:
    """The source's own evidence: the more words two runs share, the likelier they fit together."""
    steps = draft.steps
    overlaps = [
        before.words - steps[after.run_start].words
        for before, after in pairwise(steps[draft.first :])
        if after.run_start != before.run_start
    ]
    return _SEAM_COST * sum(max(0, _SAFE_OVERLAP - overlap) for overlap in overlaps)


def _known_share(wording: list[str], model: TrigramModel) -> float:
    """The share of letters that are in known words. Short words are shared by many languages."""
    return sum(len(word) for word in wording if word in model) / max(sum(map(len, wording)), 1)


def _substance(wording: list[str]) -> float:
    """Seams are safest between a language's commonest words, so longer words get a bonus."""
    letters = sum(min(len(word), _LONG_WORD) for word in wording if not word[-1].isdigit())
    return _LETTER_BONUS * letters / (len(wording) + _PRIOR_WORDS)


def _english_merit(
    wording: list[str], model: TrigramModel, sources: Sequence[Source], form: Form
) -> float:
    """How much likelier each word is for the two before it, and a bonus for uncommon words."""
    fluency = sum(min(gain, _GREATEST_GAIN) for gain in model.gains(wording))
    uncommon = sum(
        model.log_probability(word) < _UNCOMMON
        if word in model
        else word.isalpha() and any(s.count(f" {word} ") >= _OWN_WORD_COUNT for s in sources)
        for word in set(wording)
    )
    return (fluency + form.uncommon_bonus * uncommon) / (len(wording) + _PRIOR_WORDS)
