"""The one reader that turns a file's bytes into text."""

from corpora.errors import CorpusError
from corpora.normalization import normalize_text

MAX_FILE_BYTES = 250_000_000

_SAVE_AS_TEXT = "Save its text as a UTF-8 .txt file."
_EXPORT_JSON = "If it is a chat export, export the channel again as JSON."
_UNSUPPORTED_BYTES = {
    b"%PDF-": f"is a PDF. {_SAVE_AS_TEXT}",
    b"PK\x03\x04": (
        "is a ZIP archive or an office document. Save a document as a UTF-8 .txt file; "
        "from Discord's data package, take a single messages.json."
    ),
    b"{\\rtf": f"is a rich text document. {_SAVE_AS_TEXT}",
}
_UNSUPPORTED_TEXT = {
    ("<!doctype html", "<html"): f"is a web page. {_SAVE_AS_TEXT} {_EXPORT_JSON}",
    ("=" * 62 + "\nguild:",): (
        "is a chat export in TXT, where messages cannot be told from names and dates. "
        "Export the channel again as JSON."
    ),
}


def read_text(data: bytes, name: str) -> str:
    """The text in `data`, with `\\n` line ends, composed accents (NFC) and no byte order mark.

    Nothing else is changed. Raises CorpusError, which calls the file `name`, if it is blank,
    binary, of an unsupported format or over MAX_FILE_BYTES.
    """
    check_size(data, name)
    for signature, refusal in _UNSUPPORTED_BYTES.items():
        if data.startswith(signature):
            raise CorpusError(f"{name} {refusal}")
    text = normalize_text(_decode(data, name))
    if not text or text.isspace():
        raise CorpusError(f"{name} is empty. It needs some text.")
    opening = text[:1000].lstrip().lower()
    for openings, refusal in _UNSUPPORTED_TEXT.items():
        if opening.startswith(openings):
            raise CorpusError(f"{name} {refusal}")
    return text


def check_size(data: bytes, name: str) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise CorpusError(f"{name} is over {MAX_FILE_BYTES // 10**6} MB. Split it into parts.")


def _decode(data: bytes, name: str) -> str:
    import chardet

    # All of the file is examined, since its first accent may come after megabytes.
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise CorpusError(f"{name} is a binary file, not text. {_SAVE_AS_TEXT}")
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        raise CorpusError(f"{name} is cut short or mixes encodings. {_SAVE_AS_TEXT}") from error
    if "\0" in text:
        raise CorpusError(f"{name} holds NUL bytes, so it is binary or damaged. {_SAVE_AS_TEXT}")
    return text
