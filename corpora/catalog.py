"""The texts that can be asked for by name."""

import os
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

from corpora.errors import CorpusError
from corpora.exports import Document, Text, read_corpus, read_document
from corpora.names import nearest_name, normalize_name
from corpora.normalization import Checkpoint, no_checkpoint
from corpora.text import MAX_FILE_BYTES

_PACKAGE_DIR = Path(__file__).parent
_BUNDLED_DIR = _PACKAGE_DIR / "bundled"
_PACKAGE_SUFFIXES = (".py", ".pyc", ".typed")
_RESERVED_NAMES = ("", "channel")


class Catalog:
    """The bundled texts, and the files in this package's folder and in `extra_dir`.

    A file is named by its stem. Of two with one name, `extra_dir` wins over the package's folder,
    and that over a bundled text. The folders are listed on each call, so a new file counts at once.
    """

    def __init__(self, extra_dir: Path | None = None) -> None:
        self._user_dirs = [_PACKAGE_DIR] if extra_dir is None else [_PACKAGE_DIR, extra_dir]
        plays = _files_in(_BUNDLED_DIR / "plays")
        self._bundled = {path.stem: [path] for path in [*plays, *_BUNDLED_DIR.glob("*.txt")]}
        if plays:
            self._bundled["shakespeare"] = plays

    def names(self) -> list[str]:
        """Every name that `read` knows, sorted."""
        return sorted(self._bundled.keys() | self._user_files().keys())

    def read(self, name: str) -> str:
        """The exact text called `name`, in any letter case. A chat gives a message a line."""
        paths = self._paths(name)
        with _reading(paths[0]):
            if paths[0].is_relative_to(_BUNDLED_DIR):
                return "\n".join(path.read_bytes().decode("ascii") for path in paths)
            with paths[0].open("rb") as file:
                return read_corpus(file.read(MAX_FILE_BYTES + 1), paths[0].name)

    @contextmanager
    def open(self, name: str, *, checkpoint: Checkpoint = no_checkpoint) -> Iterator[Document]:
        """The corpus as `read_document` gives it: prepared text, or a chat's messages."""
        path = self._paths(name)[0]
        if path.is_relative_to(_BUNDLED_DIR):
            yield Text("a bundled text", iter([self.read(name)]), set())
            return
        with _reading(path), path.open("rb") as file:
            yield read_document(file, path.name, checkpoint=checkpoint)

    def is_bundled(self, name: str) -> bool:
        """False for a text of the operator's, also where it replaces a bundled one."""
        return self._paths(name)[0].is_relative_to(_BUNDLED_DIR)

    def version(self, name: str) -> Hashable:
        """A value that changes when the text called `name` does."""
        path = self._paths(name)[0]
        with _reading(path):
            status = path.stat()
        return str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _paths(self, name: str) -> list[Path]:
        known = self._bundled | self._user_files()
        wanted = normalize_name(name)
        if wanted in known:
            return known[wanted]
        if nearest := nearest_name(wanted, known):
            advice = f'Did you mean "{nearest}"?'
        elif self._bundled:
            advice = 'Try "shakespeare", a play such as "hamlet", or "state-of-the-union".'
        else:
            advice = "The bundled texts are missing: run `pip install -e .` in the project."
        raise CorpusError(f'There is no corpus named "{name[:100]}". {advice}')

    def _user_files(self) -> dict[str, list[Path]]:
        return {
            name: [path]
            for folder in self._user_dirs
            for path in _files_in(folder)
            if path.suffix not in _PACKAGE_SUFFIXES
            and (name := normalize_name(path.stem)) not in _RESERVED_NAMES
        }


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CorpusError(f"{path.name} cannot be read: {error.strerror}.") from error


def _files_in(folder: Path) -> list[Path]:
    """The visible files, sorted. A folder that is gone must not take the other texts with it."""
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if entry.is_file()]
    except OSError:
        return []
    return [folder / name for name in sorted(names) if not name.startswith((".", "~$"))]
