"""SRT and WebVTT subtitles."""

import re
from collections.abc import Iterator
from itertools import islice
lazy import html

lazy from pysubs2 import SSAFile

from corpora.exports.document import Text
from corpora.references import without_references
from corpora.text import TextFile

_TIME = r"(?:(\d{1,2}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_SRT_TIMING = "{}:{}:{},{} --> {}:{}:{},{}\n"
_TITLE_LINES = 8
# pysubs2's patterns are quadratic in a cue's length. A real cue has about 80 characters.
_LONGEST_CUE = 1000
_CUES_AT_ONCE = 20
_LONGEST_LINE = 200

_WORD_TIME = re.compile(rf"<{_TIME}>")
_SOUND = re.compile(r"\[[^\[\]]*\]|^[^\w(]*\([^()]*\)\W*$|[♪♫]")
_SPEAKER = re.compile(r"^(?:[-–—]\s*|>>\s*|[A-Z][A-Z .]{1,20}:\s)+")


def read(file: TextFile) -> Text | None:
    lines = [line for line in file.opening.split("\n") if line.strip()][:_TITLE_LINES]
    if not (file.opening.lstrip().startswith("WEBVTT") or any(map(_TIMING.match, lines))):
        return None
    left_out = {"times"}
    return Text("subtitles", _utterances(file, left_out), left_out)


def _utterances(file: TextFile, left_out: set[str]) -> Iterator[str]:
    """A line for each thing said: the screen's width breaks sentences, within and across cues."""
    said, shown_before = "", ""
    for cue in _plain_cues(file):
        lines = [line for line in (" ".join(line.split()) for line in cue.split("\n")) if line]
        # Automatic captions scroll, so that each cue opens with the last line of the one before.
        new_lines = lines[1:] if lines[:1] == [shown_before] and _is_open(shown_before) else lines
        shown_before = lines[-1] if lines else shown_before
        for number, line in enumerate(new_lines):
            words = _SOUND.sub("", line).strip()
            if words != line:
                left_out.add("sound cues")
            words, turns = _SPEAKER.subn("", words)
            if not (words := " ".join(without_references(words, left_out).split())):
                continue
            continues = _is_open(said) and (number > 0 or words[0].islower())
            if continues and not turns and len(said) < _LONGEST_LINE and line[0] not in "♪♫":
                said += " " + words
                continue
            if said:
                yield said + "\n"
            said = words
    if said:
        yield said + "\n"


def _is_open(line: str) -> bool:
    return line[-1:].isalnum() or line.endswith((",", ";", ":"))


def _plain_cues(file: TextFile) -> Iterator[str]:
    cues = filter(None, _cues(file))
    while some := "".join(islice(cues, _CUES_AT_ONCE)):
        file.checkpoint()
        for event in SSAFile.from_string(some, format_="srt"):
            yield html.unescape(event.plaintext)


def _cues(file: TextFile) -> Iterator[str]:
    """Each cue as SRT, or "". pysubs2 would take WebVTT's notes and cue names for speech."""
    timing, words, after_blank = "", "", False
    for line in file.lines():
        is_blank, times = not line.strip(), _TIMING.match(line)
        if times or (is_blank and words):
            yield timing + words + "\n" if words else ""
            timing = _SRT_TIMING.format(*times.groups("0")) if times else ""
            words = ""
        elif after_blank and line.strip().isdigit():
            timing = ""  # The cue was empty, and this is the next one's number.
        elif timing and not is_blank and len(words) < _LONGEST_CUE:
            words += " ".join(_WORD_TIME.sub("", line).split())[:_LONGEST_CUE] + "\n"
        after_blank = is_blank
    yield timing + words if words else ""
