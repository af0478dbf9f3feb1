"""Live events: new, edited and deleted messages, and deleted places."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from bot.chat import Message, Place
from bot.learning.filter import MessageFilter, Verdict, learnable
from bot.storage.erasure import erase_channel, erase_thread
from bot.storage.messages import Change
from bot.storage.store import Store

Overtaken = dict[int, Message | None]
"""Messages as live events left them, by id. None stands for deleted."""


class Listener:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._filter = MessageFilter()
        self._watches: list[tuple[int, Overtaken]] = []

    @contextmanager
    def watching(self, place_id: int) -> Iterator[Overtaken]:
        """Collect the events that overtake a page of history while it is being fetched."""
        watch: tuple[int, Overtaken] = (place_id, {})
        self._watches.append(watch)
        try:
            yield watch[1]
        finally:
            self._watches = [other for other in self._watches if other is not watch]

    def said(self, place: Place, message: Message) -> None:
        guild = self._store.guilds.get(place.guild_id)
        if guild.channel(place.channel_id).learning:
            self._overtake(place.id, {message.id: message}, is_new=True)
            verdict, text = self._filter.judge(message, guild, place.channel_id)
            if verdict is Verdict.LEARNED:
                self._store.messages.record(
                    place.guild_id, [Change(message.id, text, place, message.author_id)]
                )

    def edited(self, guild_id: int, place_id: int, message: Message) -> None:
        if message.by_person and message.text is not None and self._holds_history(guild_id):
            self._overtake(place_id, {message.id: message})
            self._store.messages.record(guild_id, [Change(message.id, edited_text(message))])

    def deleted(self, guild_id: int, place_id: int, message_ids: Iterable[int]) -> None:
        if self._holds_history(guild_id):
            gone: Overtaken = dict.fromkeys(message_ids)
            self._overtake(place_id, gone)
            self._store.messages.record(guild_id, [Change(message_id, "") for message_id in gone])

    async def place_deleted(self, guild_id: int, place_id: int, parent_id: int | None) -> None:
        guild = self._store.guilds.get(guild_id)
        if place_id in guild.channels:
            await erase_channel(self._store.guilds, guild_id, place_id)
        elif parent_id is not None and guild.channel(parent_id).has_history:
            await erase_thread(self._store.guilds, guild_id, parent_id, place_id)

    def _holds_history(self, guild_id: int) -> bool:
        channels = self._store.guilds.get(guild_id).channels.values()
        return any(channel.has_history for channel in channels)

    def _overtake(self, place_id: int, events: Overtaken, *, is_new: bool = False) -> None:
        for watched, overtaken in self._watches:
            for message_id, message in events.items() if watched == place_id else ():
                # Discord may send a message after its own edit, and either after its deletion.
                if message_id not in overtaken or (overtaken[message_id] and not is_new):
                    overtaken[message_id] = message


def edited_text(message: Message | None) -> str:
    """What may stay of a stored message that now stands like this."""
    return learnable(message.text or "") if message and not message.addressed else ""
