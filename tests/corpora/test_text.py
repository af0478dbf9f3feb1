import io
import subprocess
import sys
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import CorpusError, read_text

ENGLISH = "We walked down to the café “x” and sat by the window until the rain had stopped.\n" * 3
RUSSIAN = "Вечером мы вышли к реке и долго смотрели, как по воде идут лодки.\n"
JAPANESE = "今日は晴れ。明日は雨。わたしは駅まで歩いて、友だちを待ちました。\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(ENGLISH, each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")],
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "utf-16"),
    ],
)
def test_every_encoding_gives_the_same_text(text, encoding):
    assert read_text(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    "text",
    ["gagggagaggcgagaaa", "a", "😀", "can´t", "u1→ ok", "it w~s th~", " a \n\n", "+/v8 ~{<:~}"],
)
def test_short_texts_are_exact(text):
    assert read_text(text.encode(), "a.txt") == text


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")))
def test_any_utf8_text_survives(text):
    text = "." + text  # Never blank, and never the opening of a format that is refused.
    assert read_text(text.encode(), "a.txt") == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_after_megabytes(encoding):
    text = "Nothing but plain letters here.\n" * 100_000 + ENGLISH
    assert read_text(text.encode(encoding), "a.txt").endswith(ENGLISH)


def test_line_ends_and_accents_are_made_uniform():
    assert read_text("a\r\nb\rcafe\u0301\n".encode(), "a.txt") == "a\nb\ncafé\n"


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("word/document.xml", "words")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (ENGLISH.encode() + b"\0", "NUL"),
        (ENGLISH.encode("utf-16")[:-1], "cut short"),
        (b"%PDF-1.7\nwords", "PDF"),
        (zipped(), "ZIP"),
        ("<!DOCTYPE html>\n<p>words".encode("utf-16"), "as JSON"),
        (b"=" * 62 + b"\r\nGuild: a\r\nChannel: b\r\n", "as JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(CorpusError, match=f"^notes .*{cause}"):
        read_text(data, "notes")


def test_the_size_limit(monkeypatch):
    monkeypatch.setattr("corpora.text.MAX_FILE_BYTES", 3)
    assert read_text(b"abc", "notes") == "abc"
    with pytest.raises(CorpusError, match="notes is over"):
        read_text(b"abcd", "notes")


@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\x1b$B"]), st.binary())
def test_any_bytes_give_clean_text_or_a_refusal(prefix, data):
    try:
        text = read_text(prefix + data, "notes")
    except CorpusError as error:
        assert str(error).startswith("notes ")
    else:
        assert text.strip()
        assert not any(c in "\0\r" or unicodedata.category(c) == "Cs" for c in text)


def test_a_bundled_text_loads_no_parser():
    code = "import corpora, sys; corpora.Catalog().read('hamlet'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "csv", "difflib", "ijson", "json"} & set(loaded)
