import pytest

from markov.text import is_unspaced, is_word_character, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'tis o'clock, dogs' x86_64 well-read", "tis o'clock dogs x86 64 well read"),
        ("é 'tis o'clock, dogs' x86_64 well-read", "é tis o'clock dogs x86 64 well read"),
        ("l’été cafe\u0301’s", "l’été cafe\u0301’s"),
        ("किताब पढ़ो। हिन्दी", "किताब पढ़ो हिन्दी"),
        ("می\u200cخواهم بروم۔", "می\u200cخواهم بروم"),
        ("私はcatが好き。", "私 は cat が 好 き"),
        ("น้ำดี", "น้ำ ดี"),
        ("안녕 하세요", "안녕 하세요"),
        ("❤️ok👍🏽 \ue000", "ok"),
    ],
)
def test_words(text, expected):
    assert [match[0] for match in words(text)] == expected.split()


def test_word_characters():
    assert all(map(is_word_character, "aÉ9я猫ि्\u0301"))
    assert not any(map(is_word_character, " _'-👍\ufe0f\ue000\0।"))


def test_unspaced_scripts():
    assert all(map(is_unspaced, "猫ねネｶก𠮷"))
    assert not any(map(is_unspaced, "aяक한👍 "))
