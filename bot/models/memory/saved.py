"""Indexes of the bundled corpora on disk, so that a start need not build them again.

The folder is safe to delete or to lack. No other text is ever saved here.
"""

import hashlib
import logging
from pathlib import Path

from bot.models.keys import Shared
from markov import TextIndex

log = logging.getLogger(__name__)


def path_of(key: Shared, folder: Path) -> Path:
    version = hashlib.sha256(ascii(key.version).encode()).hexdigest()[:16]
    return folder / f"{key.name}.{version}.index"


def save(index: TextIndex, path: Path) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        for outdated in path.parent.glob(path.name.partition(".")[0] + ".*"):
            outdated.unlink()
        index.save(path)
    except OSError as error:
        log.warning("Could not keep %s for the next start: %s", path.name, error.strerror)
