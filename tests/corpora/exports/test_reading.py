import io
import json
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import CorpusError
from corpora.exports import Chat, read_document
from tests.corpora.exports.test_discord import exporter_csv, exporter_json, record
from tests.corpora.exports.test_subtitles import SRT, VTT
from tests.corpora.exports.test_telegram import CHAT, message
from tests.corpora.exports.test_whatsapp import ANDROID, IOS
from tests.corpora.plain.test_gutenberg import OLDER
from tests.corpora.plain.test_wrapping import PROSE, wrapped
from tests.corpora.reading import words, zipped

SAID = "word " * 200
LARGE = {
    "prose": lambda: (wrapped(PROSE) + "\n") * 2000,
    "one line": lambda: SAID * 1000,
    "subtitles": lambda: f"1\n00:00:01,000 --> 00:00:02,000\nNow {SAID[:900]}.\n\n" * 1000,
    "WhatsApp": lambda: f"3/1/24, 16:25 - Ann: {SAID}\n" * 1000,
    "archive": lambda: zipped({"_chat.txt": f"3/1/24, 16:25 - Ann: {SAID}\n" * 1000}),
    "Telegram": lambda: json.dumps({"messages": [message(SAID)] * 1000}),
    "Discord JSON": lambda: exporter_json([record(1, SAID)] * 1000),
    "Discord CSV": lambda: exporter_csv([(1, SAID)] * 1000),
}


def content_of(data, **options):
    found = read_document(io.BytesIO(data), "file", **options)
    return found.messages if isinstance(found, Chat) else found.pieces


@pytest.fixture(params=LARGE)
def megabyte(request):
    content = LARGE[request.param]()
    return content.encode() if isinstance(content, str) else content


def test_a_checkpoint_ends_the_reading_at_any_point(megabyte):
    ended = False

    def checkpoint():
        if ended:
            raise TimeoutError

    content = content_of(megabyte, checkpoint=checkpoint)
    next(content)
    ended, characters = True, 0
    with pytest.raises(TimeoutError):
        for item in content:
            characters += len(str(item))
    assert characters < 150_000


def test_no_reader_holds_the_file(megabyte):
    content = content_of(megabyte)
    next(content)
    tracemalloc.start()
    try:
        assert sum(1 for _ in content) > 1
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 600_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: json.dumps([{"message": "a" * 600_000}]), "over 500 KB"),
        (lambda: json.dumps([message([{}] * 30_000)]), "too many parts"),
        (lambda: "AuthorID,Content\n1,a" + "," * 200_000, "line 2"),
    ],
)
def test_a_record_far_larger_than_any_message_is_refused(content, cause):
    with pytest.raises(CorpusError, match=cause):
        words(content())


@given(
    st.sampled_from([ANDROID, IOS, SRT, VTT, CHAT, OLDER[:600], wrapped(PROSE)]),
    st.integers(0, 600),
    st.integers(0, 40),
    st.text("\n \u200e\u3000<>[]{}:@.-a1", max_size=8),
)
def test_a_damaged_file_gives_words_or_a_refusal(content, start, length, patch):
    try:
        assert "".join(words(content[:start] + patch + content[start + length :])).strip()
    except CorpusError as error:
        assert str(error).startswith("file.txt")


def test_plain_text_loads_no_other_formats_library():
    code = "import corpora, sys; corpora.read_corpus(b'words', 'a'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"ijson", "pysubs2", "corpora.plain"} & set(loaded)
