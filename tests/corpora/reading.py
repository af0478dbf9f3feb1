import io
import zipfile

from corpora.exports import Chat, read_document


def document(content, name="file.txt", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_document(io.BytesIO(data), name, **options)


def words(content, name="file.txt", **options):
    """A chat's messages as a list, or any other file's text."""
    found = document(content, name, **options)
    if isinstance(found, Chat):
        return [text for _, text in found.messages]
    return "".join(found.pieces)


def left_out(content):
    found = document(content)
    list(found.messages if isinstance(found, Chat) else found.pieces)
    return found.left_out


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
