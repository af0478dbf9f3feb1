from random import Random
from statistics import fmean

from markov import Blocklist, MessageIndex, compose
from markov.writing.drafts import Drafter
from markov.writing.options import MESSAGE, Options
from markov.writing.ranking import best, copied_words
from markov.writing.turns import Turn
from tests.markov.writing.chat import CHAT, ENGLISH, MESSAGES


def drafts_of(texts, source, word_model=None):
    options = Options(
        sources=[source],
        weights=[1],
        k=None,
        words=True,
        temperature=1,
        blocklist=Blocklist(),
        word_model=word_model,
    )
    drafter, turn = Drafter(options, MESSAGE, Random(0)), Turn.first([1], Random(0))
    return [drafter.begin("\n", turn, lead=text + "\n") for text in texts], options


def chosen(texts, source, word_model=None):
    return best(*drafts_of(texts, source, word_model), MESSAGE, start=1).text.strip()


def test_the_longest_copied_run_is_counted_in_words():
    (draft,), _ = drafts_of(["we should order pizza before the weekend"], CHAT)
    assert (copied_words(draft), draft.words) == (6, 7)


def test_runs_that_share_more_words_win_in_any_language():
    source = MessageIndex(["je vais à la gare", "il dort à la maison", "on voit la mer"])
    texts = ["je vais à la mer", "je vais à la maison"]
    assert chosen(texts, source) == chosen(texts[::-1], source) == "je vais à la maison"


def test_the_word_model_picks_more_fluent_messages():
    def fluency(model):
        written = [compose(CHAT, word_model=model, rng=Random(seed)) for seed in range(30)]
        return fmean(fmean(ENGLISH.gains(text.split())) for text in written)

    assert fluency(ENGLISH) > fluency(None) + 0.1


def test_a_servers_own_word_beats_a_typo():
    texts = ["we have to feed the blorp", "we have to feed the blrop"]
    source = MessageIndex([*texts, *["the blorp is here"] * 3])
    assert chosen(texts, source, ENGLISH) == chosen(texts[::-1], source, ENGLISH) == texts[0]


def test_a_few_english_drafts_do_not_win_in_a_french_channel():
    french = ["personne ne veut manger ce soir", "demain nous irons chercher les billets"]
    texts = [*french, "i think the new map is way"]
    source = MessageIndex([*french, "personne ne veut manger ce soir avec moi", *MESSAGES])
    assert chosen(texts, source, ENGLISH) == chosen(texts, source)
    texts[2] = "i think the new york"
    assert chosen(texts, source, ENGLISH) in french
