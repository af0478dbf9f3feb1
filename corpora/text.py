"""The one reader that turns a file's bytes into text."""

import unicodedata

from corpora.errors import CorpusError

MAX_FILE_BYTES = 250_000_000

# Each code page added here is one more way to misread a short text.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932"]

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
    if len(data) > MAX_FILE_BYTES:
        raise CorpusError(f"{name} is over {MAX_FILE_BYTES // 10**6} MB. Split it into parts.")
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


def normalize_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def _decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise CorpusError(f"{name} is binary, or text in an unknown encoding. {_SAVE_AS_TEXT}")
    return str(match)
