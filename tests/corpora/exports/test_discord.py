import csv
import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import CorpusError, read_corpus
from corpora.exports import read_file

FIRST, SECOND = 123456789012345678, 987654321098765000
SAID = [(FIRST, 'Meet at the café; bring "cake", please'), (SECOND, "two\nlines 😀")]
ANONYMOUS = [(None, text) for _, text in SAID]


def read(data, name="export"):
    return list(read_file(io.BytesIO(data), name))


def record(author_id, text, kind="Default", is_bot=False):
    author = {"id": str(author_id), "isBot": is_bot, "roles": [{"id": "1"}]}
    return {"type": kind, "content": text, "author": author, "embeds": [{"content": "embed"}]}


def exporter_json(records=None):
    records = [record(*each) for each in SAID] if records is None else records
    document = {"guild": {"messages": []}, "messages": records, "messageCount": len(records)}
    return json.dumps(document, indent=2, ensure_ascii=False)


def table(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def exporter_csv(said=SAID, delimiter=","):
    header = ["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"]
    return table([header, *([who, "name", "date", text, "", ""] for who, text in said)], delimiter)


PACKAGE_COLUMNS = ["ID", "Timestamp", "Contents", "Attachments"]
PACKAGE_ROWS = [[1, "date", "", "link"], *([2, "date", text, ""] for _, text in SAID)]
EXPORTS = {
    "exporter json": (exporter_json(), SAID),
    "exporter csv": (exporter_csv(), SAID),
    "semicolons": ("sep=;\n" + exporter_csv(delimiter=";") + ";;;;;\n", SAID),
    "tabs": (exporter_csv(delimiter="\t"), SAID),
    "package json": (
        json.dumps([dict(zip(PACKAGE_COLUMNS, row, strict=True)) for row in PACKAGE_ROWS]),
        ANONYMOUS,
    ),
    "package csv": (table([PACKAGE_COLUMNS, *PACKAGE_ROWS]), ANONYMOUS),
    "markbot": (json.dumps([{"message": text} for _, text in SAID]), ANONYMOUS),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("kind", EXPORTS)
def test_every_export_survives_being_saved_on_windows(kind, encoding):
    text, expected = EXPORTS[kind]
    assert read(text.replace("\n", "\r\n").encode(encoding)) == expected


def test_only_what_people_wrote_is_kept():
    records = [
        record(1, "beep", is_bot=True),
        record(2, "Joined the server.", kind="GuildMemberJoin"),
        record(3, " "),
        record(4, "cafe\u0301 <@1>", kind="Reply"),
    ]
    assert read(exporter_json(records).encode()) == [(4, "café <@1>")]


def test_escapes_cannot_smuggle_in_what_is_not_text():
    [(_, text)] = read(rb'[{"message": "a\u0000b \ud83d c"}]')
    assert text.encode().startswith(b"ab ")


@pytest.mark.parametrize("text", ["[Verse 1]\nla la", "{braces} first", "Content, and more\n"])
def test_plain_text_is_not_taken_for_an_export(text):
    assert read_file(io.BytesIO(text.encode()), "song.txt") == text


def test_an_export_as_a_corpus_is_a_message_a_line():
    assert read_corpus(exporter_json().encode(), "stdin") == f"{SAID[0][1]}\ntwo lines 😀\n"


@pytest.mark.parametrize("written", ["1.23457E+17", "1,23457E+17", 123456789012345000, "", 2**63])
def test_ids_that_a_spreadsheet_damaged_are_refused(written):
    with pytest.raises(CorpusError, match=r"author id .* is damaged"):
        read(exporter_csv([(written, "hello")]).encode())


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.json", b"", "empty"),
        ("a.csv", b"", "empty"),
        ("a.json", b"[]", "no messages"),
        ("a.json", b'{"id": "1"}', "no list of messages"),
        ("a.json", b'["hello"]', "message 1: not a chat message"),
        ("a.json", b'[{"message": "a"}][{"message": "b"}]', "not valid JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b"[" + b"9" * 9000 + b"]", "not valid JSON"),
        ("a.json", '[{"message": "café au lait"}]'.encode("cp1252"), "save it as UTF-8"),
        ("a.csv", b"name,age\na,1\n", "not a chat export"),
        ("a.csv", b"AuthorID,Content\n1,a\n1,b,c\n", "line 3: the row does not fit"),
        ("a.csv", b'AuthorID,Content\n1,"cut sh', "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(name, data, cause):
    with pytest.raises(CorpusError, match=f"^{name}.*{cause}"):
        read(data, name)


def test_json_cut_short_anywhere_is_refused():
    data = exporter_json().encode()
    for length in range(len(data)):
        with pytest.raises(CorpusError):
            read(data[:length], "a.json")


def test_json_is_streamed():
    stream = io.BytesIO(exporter_json([record(FIRST, "x" * 4000)] * 2500).encode())
    read(exporter_json().encode())  # Loads the parser, whose memory is not at issue.
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_file(stream, "a.json"))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == 2500
    assert peak < stream.tell() / 5


def assert_text_or_refusal(data, name):
    try:
        text = read_corpus(data, name)
    except CorpusError as error:
        assert str(error).startswith(name)
    else:
        assert text.strip()
        assert b"\0" not in text.encode()


@given(st.sampled_from(sorted(EXPORTS)), st.integers(0, 600), st.integers(0, 9), st.binary())
def test_a_damaged_export_gives_text_or_a_refusal(kind, start, length, patch):
    data = EXPORTS[kind][0].encode()
    assert_text_or_refusal(data[:start] + patch + data[start + length :], "export")


KEYS = st.sampled_from(["messages", "message", "Contents", "content", "author", "id", "type"])
JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.just("Default") | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=12,
)


@given(JSON_VALUES)
def test_json_of_any_shape_gives_text_or_a_refusal(value):
    assert_text_or_refusal(json.dumps(value).encode(), "a.json")
