import pytest

from tests.corpora.reading import words

SRT = """\
1
00:00:01,000 --> 00:00:02,000
<i>When the tide
goes out,</i>

2
00:00:02,000 --> 00:00:03,000
{\\an8}we walk to the <font color="red">café</font>.

3
00:00:03,000 --> 00:00:04,000

4
00:00:04,000 --> 00:00:05,000
[gulls crying]
- ANN: How many?
- Fish & chips for

5
00:00:05,000 --> 00:00:06,000
42
"""
VTT = """\
WEBVTT - A walk

STYLE
::cue { color: white }

opening
00:01.000 --> 00:02.000 align:start
<v Ann>When<00:01.200><c> the</c><00:01.400><c> tide</c>
goes out,

NOTE Check this line.

00:02.000 --> 00:03.000
goes out,
we walk to the café.

question
00:00:04.000 --> 00:00:05.000
(gulls crying)
- How many?
- Fish &amp; chips for

00:05.000 --> 00:06.000
42
"""
LINES = "When the tide goes out, we walk to the café.\nHow many?\nFish & chips for\n42\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("subtitles", [SRT, VTT], ids=["SRT", "VTT"])
def test_each_thing_said_is_a_line(subtitles, encoding, line_end):
    assert words(subtitles.replace("\n", line_end).encode(encoding)) == LINES


def test_a_cue_of_any_length_is_cut():
    assert len(words("1\n00:00:01,000 --> 00:00:02,000\nhi " + "<a " * 100_000)) < 2001
