"""Time, memory and the longest stall of reading each kind of file.

    python -m benchmarks.reading --megabytes 10 100

Each file is made from the bundled addresses and read in a process of its own. The stall is the
most CPU time between two checkpoints, so no single call held the interpreter lock for longer.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import textwrap
import time
import zipfile
from collections.abc import Callable
from itertools import count, cycle
from pathlib import Path

from bot.learning.importing import import_file
from bot.storage.guilds import GuildSettings
from corpora import Catalog
from corpora.exports import Chat, read_document
from markov.checkpoints import checking, checkpoint

_AUTHOR = 123456789012345678


def _exported(number: int, said: str) -> str:
    author = {"id": str(_AUTHOR + number % 50), "name": "ann", "nickname": "Annabel Lee"}
    author |= {"color": "#ffffff", "avatarUrl": "https://example.org/" + "a" * 80}
    record = {"id": str(number), "type": "Default", "timestamp": "2024-03-01T16:27:00.000+00:00"}
    content = said if number % 10 else f"@Annabel Lee {said}"
    lists: dict[str, list[str]] = {"attachments": [], "embeds": [], "reactions": [], "mentions": []}
    return json.dumps({**record, "content": content, "author": author, **lists}, indent=2) + ",\n"


def _telegram(number: int, said: str) -> str:
    record = {"id": number, "type": "message", "date": "2024-03-01T16:27:00", "from": "Ann"}
    parts = [{"type": "plain", "text": said}]
    return json.dumps({**record, "text": said, "text_entities": parts}, indent=1) + ",\n"


def _whatsapp(_: int, said: str) -> str:
    return f"3/1/24, 4:27\u202fPM - Ann: {said}\n"


# Each format's opening, one entry and ending.
_FORMATS: dict[str, tuple[str, Callable[[int, str], str], str]] = {
    "Wrapped prose": ("", lambda number, said: said + ("\n" if number % 8 else "\n\n"), ""),
    "Subtitles": ("", lambda n, said: f"{n}\n00:00:01,000 --> 00:00:02,000\n{said}\n\n", ""),
    "WhatsApp": ("", _whatsapp, ""),
    "WhatsApp ZIP": ("", _whatsapp, ""),
    "Telegram": ('{"messages": [', _telegram, '{"type": "service"}]}'),
    "Discord JSON": ('{"messages": [', _exported, '{"content": null, "author": {}}]}'),
    "Discord CSV": (
        "AuthorID,Author,Date,Content\n",
        lambda n, said: f'"{_AUTHOR + n % 50}","ann","2024-03-01T16:27:00+00:00","{said}"\n',
        "",
    ),
}


def _write(path: Path, kind: str, size: int, lines: list[str]) -> None:
    opening, entry, ending = _FORMATS[kind]
    with path.open("wb") as file:
        written = file.write(opening.encode())
        for number, said in zip(count(1), cycle(lines)):
            written += file.write(entry(number, said).encode())
            if written >= size:
                break
        file.write(ending.encode())
    if kind.endswith("ZIP"):
        with zipfile.ZipFile(path.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(path, "_chat.txt")
        path.with_suffix(".zip").replace(path)


def _peak_megabytes() -> float:
    """Linux only. `getrusage` would count the parent's peak too."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def _measure(path: Path, *, learn: bool) -> str:
    import chardet  # Loaded once in a process, whatever the files.

    chardet.detect("café au lait".encode("cp1252"))
    before, stall = _peak_megabytes(), 0.0
    started = last = time.process_time()

    def note() -> None:
        nonlocal last, stall
        now = time.process_time()
        last, stall = now, max(stall, now - last)

    with path.open("rb") as stream, checking(note):
        if learn:
            import_file(stream, path.name, GuildSettings(), on_text=len)
        else:
            document = read_document(stream, path.name, checkpoint=checkpoint)
            for _ in document.messages if isinstance(document, Chat) else document.pieces:
                pass
    note()
    return f"{last - started:.1f} | {_peak_megabytes() - before:.0f} | {stall * 1000:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[10, 100])
    parser.add_argument("--learn", action="store_true", help="filter and gather, as an upload does")
    parser.add_argument("--only", choices=_FORMATS, nargs="+", default=list(_FORMATS))
    parser.add_argument("--file", type=Path, help="measure this file alone")
    options = parser.parse_args()
    if options.file:
        print(_measure(options.file, learn=options.learn))
        return
    text = Catalog().read("state-of-the-union").replace('"', "")
    lines = [line for paragraph in text.split("\n") for line in textwrap.wrap(paragraph, 72)]
    print("| File | MB | CPU seconds | Peak MB | Stall, ms |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        for kind in options.only:
            for megabytes in options.megabytes:
                _write(path, kind, megabytes * 10**6, lines)
                command = [sys.executable, "-m", "benchmarks.reading", "--file", str(path)]
                row = subprocess.check_output(command + ["--learn"] * options.learn, text=True)
                print(f"| {kind} | {megabytes} | {row.strip()} |", flush=True)


if __name__ == "__main__":
    main()
