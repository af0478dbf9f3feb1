"""Noticing that the bot can read a channel again. While it could not, it missed what happened."""

from collections.abc import Iterable

from bot.chat import VIEW_CHANNEL, Chat, Place


class VisibilityTracker:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._unreadable: dict[int, set[int]] = {}

    def regained(self, guild_id: int, channel_ids: Iterable[int]) -> set[int]:
        """Those of a server's learned channels that are readable, and were not when last asked."""
        learned = set(channel_ids)
        unreadable = {each for each in learned if self._is_unreadable(Place(guild_id, each, each))}
        before = self._unreadable.pop(guild_id, set())
        if unreadable:
            self._unreadable[guild_id] = unreadable
        return before & (learned - unreadable)

    def _is_unreadable(self, place: Place) -> bool:
        # `may_read` gives the benefit of the doubt to a private thread that the bot is not told of.
        missing = self._chat.missing_permissions(place)
        return VIEW_CHANNEL in missing or not self._chat.may_read(place)
