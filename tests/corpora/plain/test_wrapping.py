import textwrap

import pytest

from corpora import Catalog
from tests.corpora.reading import words

PROSE = (
    "When the tide went out, we walked across the sand to the old lighthouse, where Mrs. Penhale "
    "kept her bees. She had lived there since the winter of the great storm, and she knew every "
    'boat in the bay by the sound of its engine. "You are late," she said, without looking up '
    "from her work, and I could not think of any answer that would have satisfied her. We sat "
    "on the step until the light began to fail, and then we went home by the long road."
)
JAPANESE = "潮が引くと、私たちは砂浜を歩いて古い灯台へ向かった。そこでは蜂が飼われていた。" * 12
KEPT = {
    "verse": """\
The tide has drawn its silver from the long and level bay and
The herons stand, like sentries, at the closing of the day
And all the boats lie leaning where the water used to be
While I, who have no harbour, keep my face towards the sea
""",
    "lyrics": """\
i walked all night, i walked the whole way down to the water for you
and you never came
so i sang to the boats, to the rain, to the road
oh the long road home
and i'd do it again
""",
    "play": """\
ANN: We are late, and the tide will not wait for either one of us.
JO: Then let it go. I never asked the sea to wait for me before.
ANN: You never asked anyone, and that is the whole of the trouble.
""",
    "list": """\
- two loaves of the dark bread, if the baker has any left by then
- a jar of honey, the clear kind, from the stall beside the church
- enough string, and some wax, to mend the net before the weekend
""",
    "names": "ann\njo\nsam\n",
}


def wrapped(text, width=70, **options):
    return textwrap.fill(text, width, **options) + "\n"


@pytest.mark.parametrize("width", [40, 60, 72, 80, 120])
def test_prose_is_joined_at_any_width(width):
    assert words("\n".join([wrapped(PROSE, width)] * 3)) == "\n".join([PROSE + "\n"] * 3)


def test_indents_may_part_paragraphs():
    assert words(wrapped(PROSE, initial_indent="    ") * 3) == (PROSE + "\n") * 3


def test_trailing_and_no_break_spaces_make_no_difference():
    assert words(wrapped(PROSE).replace("\n", "  \n").replace(" ", "\xa0")) == PROSE + "\n"


def test_a_link_that_overran_the_width_does_not_break_its_paragraph():
    text = wrapped(PROSE).replace("Penhale", "Penhale https://example.org/a/very/long/way/to/her")
    assert words(text) == PROSE + "\n"


def test_scripts_without_spaces_gain_none():
    assert words(wrapped(JAPANESE, 35)) == JAPANESE + "\n"


@pytest.mark.parametrize("kind", KEPT)
def test_other_lines_stay_alone_and_among_prose(kind):
    assert words(KEPT[kind]) == KEPT[kind]
    assert words(f"{wrapped(PROSE)}\n{KEPT[kind]}") == f"{PROSE}\n\n{KEPT[kind]}"


def test_a_play_in_verse_keeps_every_line():
    play = Catalog().read("richard-ii")
    assert words(play) == play
