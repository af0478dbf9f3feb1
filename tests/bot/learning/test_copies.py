import pytest

from bot.learning.copies import CopyCounter

NAMES = [a + b for a in ("ann", "bo", "cy", "di", "ed") for b in "abcdefgh"]


def admitted(texts, **options):
    counter = CopyCounter()
    return sum(not counter.is_excess(text, **options) for text in texts)


@pytest.mark.parametrize(
    "advert",
    [
        "Get free nitro at our giveaway {number}",
        "join now for cheap gold, code X{number}q, best prices anywhere",
        "hey {name} we are giving away free skins to everyone today {name}x",
        "the best server for {name} and all your friends is open now",
        "купите дешёвое золото прямо сейчас {number}",
        "加入我们的服务器免费领取游戏皮肤和礼品卡数量有限{number}",
    ],
)
def test_forty_near_copies_count_as_three(advert):
    counter = CopyCounter()
    excess = [
        counter.is_excess(advert.format(number=number * 37, name=name), author_id=number)
        for number, name in enumerate(NAMES)
    ]
    assert excess == [False] * 3 + [True] * 37


def test_messages_that_only_open_alike_are_no_copies():
    endings = ["fix my sound", "bake good bread", "get there early", "beat this boss", "tie a knot"]
    assert admitted(f"does anyone know how to {ending}" for ending in endings) == 5


def test_a_short_message_is_a_copy_only_of_its_authors_own():
    assert admitted(["Thanks!", "thanks"] * 5, author_id=1) == 3
    assert admitted(map(str, range(10)), author_id=1) == 10
    counter = CopyCounter()
    assert not any(counter.is_excess("thanks", author_id=author) for author in range(10))


def test_channels_are_counted_apart():
    counter = CopyCounter()
    text = "the very same long announcement"
    assert not any(counter.is_excess(text, channel_id=channel) for channel in range(10))
