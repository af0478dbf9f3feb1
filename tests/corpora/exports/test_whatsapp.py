import pytest

from corpora import read_corpus
from tests.corpora.reading import left_out, words

ANDROID = """\
3/1/24, 4:25\u202fPM - Messages and calls are end-to-end encrypted. Tap to learn more.
3/1/24, 4:25\u202fPM - Ann changed the group name from "Trip" to "Trip: part two"
3/1/24, 4:26\u202fPM - Ann: are we meeting at 5:30 - or later?
3/1/24, 4:27\u202fPM - +1 202 555 0143: <Media omitted>
3/1/24, 4:28\u202fPM - +1 202 555 0143: later, @12025550199 is stuck
note: bring cake
3/1/24, 4:29\u202fPM - Jo "JJ" Park: IMG-20240301-WA0001.jpg (file attached)
my café
3/1/24, 4:30\u202fPM - Ann: This message was deleted
3/1/24, 4:30\u202fPM - Ann: null
3/1/24, 4:31\u202fPM - Ann: location: https://maps.google.com/?q=1.5,2.5
3/1/24, 4:32\u202fPM - Ann: POLL:
When?
OPTION: Now (1 vote)
3/1/24, 4:33\u202fPM - Ann: see you <This message was edited>
"""
IOS = """\
[01.03.24, 16:25:00] Trip: \u200eNachrichten und Anrufe sind verschlüsselt.
[01.03.24, 16:26:00] Ann: are we meeting at 5:30 - or later?
\u200e[01.03.24, 16:27:00] \u202a+1\xa0202\xa0555\xa00143\u202c: \u200eBild weggelassen
[01.03.24, 16:28:00] ~\u202fSam: later, @\u2068Jo Park\u2069 is stuck
note: bring cake
\u200e[01.03.24, 16:29:00] Jo: my café \u200e<Anhang: 00000012-PHOTO.jpg>
\u200e[01.03.24, 16:30:00] Jo: Tax return.pdf • \u200e3 Seiten \u200eDokument weggelassen
[01.03.24, 16:33:00] Ann: see you \u200e<Diese Nachricht wurde bearbeitet.>
"""
SAID = [
    "are we meeting at 5:30 - or later?",
    "later, is stuck\nnote: bring cake",
    "my café",
    "see you",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("chat", [ANDROID, IOS], ids=["Android", "iOS"])
def test_only_the_messages_are_kept(chat, encoding):
    assert words(chat.replace("\n", " \r\n").encode(encoding)) == SAID
    assert left_out(chat) >= {"senders", "times", "notices", "mentions"}


@pytest.mark.parametrize("layout", ["{} - ", "[{}] "])
@pytest.mark.parametrize(
    "stamp",
    [
        "01/03/2024 16:27",
        "2024-03-01, 4:27:05 p. m.",
        "01-03-2024 16:27",
        "1.3.2024 klo 16.27.05",
        "1. 3. 2024 16:27",
        "01/03/24 16.27",
        "2024. 3. 1. 오후 4:27",
        "2024/3/1 下午4:27",
        "2024年3月1日 16:27",
        "1.03.24 г., 16:27 ч.",
        "\u200f١\u200f/٣\u200f/٢٠٢٤، ٤:٢٧ م",
        "16:27, 1/3/24",
        "4:27 PM, 3/1/2024",
        "1 Mar 2024, 16:27",
        "Mar 1, 2024, 4:27 PM",
        "1/3/24, 4:27 de la tarde",
        "2024-03-01 16 h 27",
    ],
)
def test_any_date_format(stamp, layout):
    prefix = layout.format(stamp)
    chat = f"{prefix}Ann: hola\n{prefix}Bo: <Multimedia omitido>\n{prefix}Bo: 2 veces\n"
    assert words(chat) == ["hola", "2 veces"]


def test_a_group_that_opens_with_many_notices():
    joined = "3/1/24, 16:25 - +1 202 555 0143 joined using this group's invite link\n"
    assert words(joined * 1000 + "3/1/24, 16:26 - Ann: welcome\n") == ["welcome"]


@pytest.mark.parametrize(
    "text",
    [
        "3/1/24, 16:25 - Walked to the shore.\n4/1/24, 09:10 - Rain all day.\n",
        "[2024-03-01 16:25:00] INFO: started\n[2024-03-01 16:25:01] ERROR: stopped\n",
        "Genesis 1:1 - In the beginning: light\nGenesis 1:2 - And then: water\n",
        "She kept one message.\n" * 9 + "3/1/24, 16:25 - Ann: goodbye\n",
    ],
)
def test_other_dated_text_is_plain(text):
    assert words(text) == text


def test_raw_keeps_a_text_that_looks_like_a_chat():
    assert words(ANDROID, raw=True) == ANDROID


def test_a_chat_as_a_corpus_is_a_message_a_line():
    assert read_corpus(IOS.encode(), "a.txt").splitlines()[2:] == SAID[2:]
