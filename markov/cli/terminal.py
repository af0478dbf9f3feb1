"""Output for the command line: exact through a pipe, and safe to show on a terminal."""

import io
import sys
import threading
import time
from typing import TextIO

_QUIET_SECONDS = 0.5

_BIDIRECTIONAL_CONTROLS = [0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_SYMBOLS = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"},
    0x7F: ord("␡"),
    **dict.fromkeys([*range(0x80, 0xA0), *_BIDIRECTIONAL_CONTROLS], 0xFFFD),
}


def show_controls(text: str) -> str:
    """`text` with a symbol for each character that could recolour, reorder or move a display.

    Tabs and line breaks stay.
    """
    return text.translate(_SYMBOLS)


def complain(message: str) -> None:
    print("markov:", show_controls(message).replace("\n", " "), file=sys.stderr)


class Output:
    """Standard output in UTF-8, and a line of progress if standard error is a terminal.

    Set `status` to say what is being done. The line appears only if the work takes a while.
    """

    def __init__(self) -> None:
        self.status = ""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
        self._on_terminal = is_terminal(sys.stdout)
        self._progress: _ProgressLine | None = None

    def start_progress(self) -> None:
        if is_terminal(sys.stderr) and not self._progress:
            self._progress = _ProgressLine(self)

    def stop_progress(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None

    def write(self, text: str) -> None:
        if self._on_terminal:
            self.stop_progress()
            text = show_controls(text)
        sys.stdout.write(text)

    def write_line(self, text: str) -> None:
        """On a terminal, line breaks inside `text` become symbols, so that it stays one line."""
        self.write((text.replace("\n", "␊") if self._on_terminal else text) + "\n")


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


class _ProgressLine:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _show(self) -> None:
        began, width = time.monotonic(), 0
        while not self._stopped.wait(_QUIET_SECONDS):
            line = f"{self._output.status} ({time.monotonic() - began:.0f} s)"
            width = max(width, len(line))
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
