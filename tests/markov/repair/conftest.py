from functools import cache

import pytest

from corpora import LANGUAGES
from markov import WordModels


@pytest.fixture(scope="package")
def words_of():
    return cache(lambda code: WordModels(next(each for each in LANGUAGES if each.code == code)))
