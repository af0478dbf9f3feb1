import io
import tracemalloc
from random import Random

import pytest

from bot.learning.importing import import_file, memory_to_import
from bot.storage.guilds import GuildSettings
from corpora import CorpusError
from markov.checkpoints import checking
from tests.corpora.exports.test_discord import exporter_csv


def imported(data):
    return import_file(io.BytesIO(data), "file", GuildSettings(), on_text=len)


def test_the_summary_counts_and_names_what_was_skipped():
    said = [(1, "hello there"), (1, "!play jazz"), (2, "https://example.org"), (2, "good night")]
    result = imported(exporter_csv(said).encode())
    assert result.upload.by_author == {1: "hello there\n", 2: "good night\n"}
    assert result.summary == (
        "Read as a DiscordChatExporter export: 2 messages, 2 skipped. Left out: bots' commands."
    )


def unrelated_messages():
    rng = Random(0)
    said = (" ".join("".join(rng.choices("abcdefgh", k=3)) for _ in range(8)) for _ in range(2000))
    return exporter_csv([(10**17 + n, text + "😀") for n, text in enumerate(said)])


@pytest.mark.parametrize(
    "content", [lambda: ("😀" + "word " * 200 + "\n") * 500, unrelated_messages]
)
def test_the_reservation_covers_the_peak(content):
    data = content().encode()
    imported(data[:2000].rpartition(b"\n")[0])  # Loads the libraries, which is done once.
    tracemalloc.start()
    try:
        imported(data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(data) < peak < memory_to_import(len(data))


def test_more_authors_than_a_real_export_has_room_for_are_refused():
    rows = "".join(f"{n},hi\n" for n in range(1, 3000))
    with pytest.raises(CorpusError, match="too many authors"):
        imported(f"AuthorID,Content\n{rows}".encode())


def test_the_bots_deadline_ends_an_import():
    def overdue():
        raise TimeoutError

    with checking(overdue), pytest.raises(TimeoutError):
        imported(b"some words")
