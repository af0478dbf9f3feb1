import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import CorpusError
from tests.corpora.exports.test_whatsapp import ANDROID, IOS, SAID
from tests.corpora.reading import words, zipped


@pytest.mark.parametrize(("name", "chat"), [("_chat.txt", IOS), ("WhatsApp Chat.txt", ANDROID)])
def test_the_chat_is_found_among_its_attachments(name, chat):
    files = {"notes.txt": "sent in it", f"__MACOSX/._{name}": b"\0", name: chat, "a.jpg": b"\xff"}
    assert words(zipped(files), "chat") == SAID


def patched(archive, offset, layout, value):
    """With one field of its first entry changed, in the list at the archive's end."""
    data = bytearray(archive)
    struct.pack_into(layout, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


LARGE = zipped({"_chat.txt": ANDROID * 2000})


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (LARGE, "limit is 100,000"),
        (patched(LARGE, 24, "<I", 50_000), "damaged"),
        (patched(LARGE, 8, "<H", 1), "password"),
        (LARGE[:-30], "damaged"),
        (zipped({"_chat.txt": ANDROID}, zipfile.ZIP_BZIP2), "unusual"),
        (zipped({"README.txt": "Your data", "c1/messages.json": "[]"}), "no WhatsApp chat"),
        (zipped({"_chat.txt": zipped({"_chat.txt": ANDROID})}), "no WhatsApp chat"),
        (zipped(dict.fromkeys(map(str, range(10_100)), ""), zipfile.ZIP_STORED), "too many"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(archive, cause):
    with pytest.raises(CorpusError, match=rf"^chat\.zip .*{cause}"):
        words(archive, "chat.zip", most_unpacked=100_000)


@given(st.integers(4, 600), st.binary(min_size=1, max_size=4))
def test_damage_gives_the_chat_or_a_refusal(start, patch):
    data = zipped({"_chat.txt": ANDROID})
    try:
        assert words(data[:start] + patch + data[start + len(patch) :], "chat.zip") == SAID
    except CorpusError as error:
        assert str(error).startswith("chat.zip")
