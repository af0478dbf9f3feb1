import json

import pytest

from tests.corpora.exports.test_discord import FIRST, record, table
from tests.corpora.reading import left_out, words

HEADER = ["AuthorID", "Author", "Date", "Content"]


def as_json(text, names=()):
    mentions = [{"id": "2", "name": "user", "nickname": name} for name in names]
    return json.dumps({"messages": [record(FIRST, text) | {"mentions": mentions}]})


def as_csv(text, names=()):
    later = ([FIRST, f"{name}#0001", "", ""] for name in names)
    return table([HEADER, [FIRST, "someone", "", text], *later])


@pytest.mark.parametrize("export", [as_json, as_csv])
@pytest.mark.parametrize(
    ("text", "names", "kept"),
    [
        ("@Annabel Lee hello :blobwave: #mod-room", ["Annabel Lee"], "hello"),
        ("@Annabel Lee hello :blobwave: #mod-room", [], "hello"),
        ("@the real slim (he/him), Monday?", ["the real", "the real slim (he/him)"], "Monday?"),
        ("@Bob Thanks for that", ["Bob"], "Thanks for that"),
        ("@Bobby hi", ["Bob"], "hi"),
        ("@Bob I'm here", [], "I'm here"),
        ("ask @jo.ann. She knows", [], "ask. She knows"),
        ("@🌙 Luna@Bob hi", ["🌙 Luna", "Bob"], "hi"),
        ("join #Game Night [voice] or #💬・chat, ok", [], "join or, ok"),
        ("nice:pog::pog: one :100:", [], "nice one"),
    ],
)
def test_references_are_left_out(export, text, names, kept):
    assert words(export(text, names)) == [kept]


@pytest.mark.parametrize(
    "text",
    [
        "we are #1 in C# at 12:30:45 :) :D",
        "<@1> <#2> <:wave:3> <a:wave:3> <t:12345:R>",
        "me@example.org @ https://example.org/@me#top",
        "# Heading\nstd::vector::size",
    ],
)
def test_what_only_looks_like_one_stays(text):
    assert words(as_json(text)) == [text]


def test_roles_are_known_from_their_members():
    message = record(FIRST, "@night owls wake up")
    message["author"]["roles"] = [{"name": "night owls"}]
    assert words(json.dumps({"messages": [message]})) == ["wake up"]


def test_the_exporters_own_notices_leave_a_csv():
    rows = [[FIRST, "a", "", text] for text in ("Joined the server.", "Pinned a message.", "hi")]
    assert words(table([HEADER, *rows])) == ["hi"]


def test_only_what_was_found_is_reported():
    assert left_out(as_json("@Bob hi :wave:")) == {"mentions", "emoji shortcodes"}
