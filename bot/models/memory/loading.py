"""Turning stored text into an index, reserving memory before each step takes it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from functools import partial
from itertools import compress
from operator import not_
from pathlib import Path

from bot.learning.filter import screen_stored
from bot.learning.importing import read_shared
from bot.models.keys import History, Shared, Uploaded
from bot.models.memory.budget import Model
from bot.models.memory.sizes import TextSize
from bot.models.workers import AbandonedError, Workers
from bot.storage.store import Store
from corpora import Catalog
from markov import IndexFileError, MessageIndex, TextIndex
from markov.checkpoints import checkpoint

Reserve = Callable[[int], Awaitable[None]]
"""Waits until the model may take so many bytes in all."""

_SORTED_AHEAD_FROM = 1_000_000
_CHUNK_LENGTH = 500_000
_LONGEST_EMOJI = 64


class Loader:
    """One build."""

    def __init__(self, model: Model, reserve: Reserve, workers: Workers) -> None:
        self._model, self._reserve, self._workers = model, reserve, workers
        self._chunks: list[str] = []
        self._size = TextSize()

    async def history(self, store: Store, key: History, most_bytes: int) -> MessageIndex:
        """The newest messages that fit."""
        model, batch = self._model, dict[int, str]()

        def receive(texts: Mapping[int, str], lowest_id: int) -> None:
            batch.update(texts)
            model.oldest_id = lowest_id

        while model.oldest_id:
            batch.clear()
            await store.messages.load(key.channel_ids, key.author_id, model.oldest_id, receive)
            left_out = await self._run(partial(self._add_messages, batch, most_bytes))
            await self._reserve(self._peak_bytes(self._size))
            if left_out:
                model.oldest_id = left_out + 1
                break
        return await self._run(self._message_index)

    async def upload(self, store: Store, key: Uploaded) -> TextIndex | MessageIndex:
        is_chat = store.guilds.get(key.guild_id).corpora.get(key.name, False)
        parts = store.uploads.parts(key.guild_id, key.name)
        async for chunk in _rejoined(parts, is_chat=is_chat):
            await self._take(chunk, is_chat=is_chat)
        return await self._index(is_chat=is_chat)

    async def saved(self, path: Path) -> TextIndex | None:
        """A sorted index from its file, if that is there and sound."""
        try:
            # A character takes five bytes in the file, and under eight in memory.
            await self._reserve(2 * path.stat().st_size)  # noqa: ASYNC240 - it takes no time
            return await self._run(lambda: TextIndex.load(path))
        except OSError, IndexFileError:
            return None

    async def shared(self, catalog: Catalog, key: Shared) -> TextIndex | MessageIndex:
        chunks, is_chat = read_shared(catalog, key.name), False
        while step := await self._run(lambda: next(chunks, None)):
            is_chat, chunk = step
            await self._take(chunk, is_chat=is_chat)
        return await self._index(is_chat=is_chat)

    async def _take(self, chunk: str, *, is_chat: bool) -> None:
        await self._run(partial(self._add_export if is_chat else self._add, chunk))
        await self._reserve(self._peak_bytes(self._size))

    async def _index(self, *, is_chat: bool) -> TextIndex | MessageIndex:
        return await self._run(self._message_index if is_chat else self._text_index)

    async def _run[T](self, work: Callable[[], T]) -> T:
        result = await self._workers.build(work, wanted=lambda: not self._model.dropped)
        if self._model.dropped:
            raise AbandonedError
        return result

    def _peak_bytes(self, size: TextSize) -> int:
        return size.peak_bytes + self._model.side_bytes

    def _add(self, chunk: str) -> None:
        self._chunks.append(self._model.emoji.encode(chunk))
        self._size = self._size.plus(self._chunks[-1])

    def _add_export(self, lines: str) -> None:
        self._add("\n".join(screen_stored(lines.split("\n"), exported=True)))

    def _add_messages(self, texts: Mapping[int, str], most_bytes: int) -> int | None:
        """Gives the id of the newest message that does not fit, if there is one."""
        ids = sorted(texts, reverse=True)
        screened = list(screen_stored(texts[each] for each in ids))
        self._model.hidden_ids.update(compress(ids, map(not_, screened)))
        lines = [text and self._model.emoji.encode(text) + "\n" for text in screened]
        fitting, size = len(lines), self._size.plus("".join(lines))
        if self._peak_bytes(size) > most_bytes:
            fitting, size = 0, self._size
            for line in lines:
                if self._peak_bytes(larger := size.plus(line)) > most_bytes:
                    break
                fitting, size = fitting + 1, larger
        self._chunks.append("".join(lines[:fitting]))
        self._size = size
        return ids[fitting] if fitting < len(ids) else None

    def _message_index(self) -> MessageIndex:
        def messages() -> Iterator[str]:
            while self._chunks:
                checkpoint()
                yield from self._chunks.pop().split("\n")

        return self._prepared(MessageIndex(messages()))

    def _text_index(self) -> TextIndex:
        # The index is circular: without a line break the last word would run into the first.
        if self._size.length and not self._chunks[-1].endswith("\n"):
            self._chunks.append("\n")
        text = "".join(self._chunks)
        self._chunks.clear()
        index = TextIndex(text)
        del text
        return self._prepared(index)

    def _prepared[Index: (TextIndex, MessageIndex)](self, index: Index) -> Index:
        index.prepare()
        self._model.built_length = len(index)
        if len(index) > _SORTED_AHEAD_FROM:
            self._model.sort_bytes = max(1, self._size.peak_bytes - index.nbytes)
        return index


async def _rejoined(parts: AsyncIterator[str], *, is_chat: bool) -> AsyncIterator[str]:
    """Stored parts are cut anywhere. These chunks end between messages, and outside any emoji."""
    waiting: list[str] = []
    length = 0
    async for part in parts:
        waiting.append(part)
        length += len(part)
        if length >= _CHUNK_LENGTH:
            text = "".join(waiting)
            cut = text.rfind("\n") + 1 if is_chat else text.rfind("<", -_LONGEST_EMOJI)
            cut = len(text) if cut < 0 else cut
            waiting, length = [text[cut:]], len(text) - cut
            yield text[:cut]
    if length:
        yield "".join(waiting)
