import struct
from random import Random

import pytest

from markov import IndexFileError, MessageIndex, TextIndex, generate
from tests.markov.index.test_text import Stop, assert_agrees, pickle_and_back, prose, stop_after


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.markov"


@pytest.mark.parametrize(
    "text",
    ["", "a", prose(9000), prose(90) * 100 + "!", "\ud83d\ude00é😀\0" * 300],
    ids=["empty", "one character", "prose", "long repeats", "edges of Unicode"],
)
def test_a_loaded_index_answers_as_the_text_does_and_leaves_the_file_alone(path, text):
    TextIndex(text).save(path)
    saved = path.read_bytes()
    for index in TextIndex.load(str(path)), pickle_and_back(TextIndex.load(path)):
        assert index.text == text
        for size in 0, 1, 2, 5, 31, 32, 300:
            assert_agrees(index, text, text[size : 2 * size])
    assert path.read_bytes() == saved


@pytest.mark.parametrize(("k", "length"), [(2, 50), (7, 50), (7, 3000), (40, 3000)])
def test_a_seed_gives_the_same_text_from_a_loaded_index(path, k, length):
    text = prose(9000)
    TextIndex(text).save(path)
    loaded, raw = TextIndex.load(path), TextIndex(text)
    assert generate(loaded, k=k, length=length, rng=Random(1)) == generate(
        raw, k=k, length=length, rng=Random(1)
    )


def test_the_format_is_as_documented(path):
    TextIndex("b" + "a" * 256).save(path)
    header = struct.pack("=8sHHI4Q", b"\x89MARKOV\n", 0xFEFF, 1, 0, 257, 1, 2, 289)
    trie = struct.pack("=Q2I2I2I", 0, 0, 2, ord("a"), ord("b"), 256, 257)
    assert path.read_bytes().startswith(header + trie)
    positions = struct.unpack_from("=257I", path.read_bytes(), len(header + trie))
    assert positions[-33:] == (*range(225, 257), 0)
    assert path.read_bytes()[len(header + trie) + 4 * 257 :] == b"b" + b"a" * 256 + b"b" + b"a" * 31


def test_a_loaded_index_can_be_saved_again(path):
    TextIndex(prose(9000)).save(path)
    saved = path.read_bytes()
    TextIndex.load(path).save(path)
    assert path.read_bytes() == saved


def test_messages_are_saved_without_the_removed_and_can_change_again(path):
    MessageIndex(["one", "secret"]).changed(added=["two"], removed=["secret"]).save(path)
    assert b"secret" not in path.read_bytes()
    index = MessageIndex.load(path).changed(added=["three"], removed=["one"])
    assert index.followers(index.boundary) == {"t": 2}


def test_no_messages(path):
    MessageIndex().save(path)
    assert len(MessageIndex.load(path)) == 0


def test_a_file_cut_anywhere_is_refused_by_name(path):
    TextIndex("banana").save(path)
    saved = path.read_bytes()
    for size in range(1, len(saved)):
        path.write_bytes(saved[:size])
        with pytest.raises(IndexFileError, match=r"saved\.markov is cut short"):
            TextIndex.load(path)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda data: b"", "is not a saved index"),
        (lambda data: b"plain text " * 20, "is not a saved index"),
        (lambda data: data[:8] + data[9:7:-1] + data[10:], "another byte order"),
        (lambda data: data[:10] + struct.pack("=H", 2) + data[12:], "newer version"),
        (lambda data: data[:12] + struct.pack("=I", 1) + data[16:], "holds a MessageIndex"),
        (lambda data: data[:12] + struct.pack("=I", 7) + data[16:], "is damaged"),
        (lambda data: data + b"x", "is damaged"),
        (lambda data: data[:-1] + b"\xff", "is damaged"),
        (lambda data: data[:-2] + "é".encode(), "is damaged"),
    ],
)
def test_other_files_are_refused_by_name(path, change, complaint):
    TextIndex("banana").save(path)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(IndexFileError, match=rf"saved\.markov .*{complaint}"):
        TextIndex.load(path)


def test_a_save_that_is_ended_leaves_the_old_file_and_nothing_else(path):
    TextIndex("old").save(path)
    index = TextIndex("new")
    index.prepare(fully=True)
    with pytest.raises(Stop), stop_after(1):
        index.save(path)
    assert TextIndex.load(path).text == "old"
    assert list(path.parent.iterdir()) == [path]


def test_saving_over_a_file_does_not_disturb_its_readers(path):
    TextIndex("banana").save(path)
    reader = TextIndex.load(path)
    TextIndex("fig").save(path)
    assert (reader.followers("a"), TextIndex.load(path).text) == ({"b": 1, "n": 2}, "fig")
