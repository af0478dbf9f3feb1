"""Noticing that the bot can see a channel again. No events came from it while it could not."""

from bot.chat import VIEW_CHANNEL, Place
from bot.commands.admin import learn


class VisibilityTracker:
    def __init__(self, app: learn.Learning) -> None:
        self._app = app
        self._hidden: dict[int, set[int]] = {}

    def look(self, guild_id: int) -> bool:
        """Note which learned channels are hidden. True if one that was no longer is."""
        channels = self._app.store.guilds.get(guild_id).channels
        learned = {channel_id for channel_id, each in channels.items() if each.has_history}
        missing = self._app.chat.missing_permissions
        hidden = {each for each in learned if VIEW_CHANNEL in missing(Place(guild_id, each, each))}
        before, self._hidden[guild_id] = self._hidden.get(guild_id, set()), hidden
        return bool(before & (learned - hidden))

    async def permissions_changed(self, guild_id: int) -> None:
        if self.look(guild_id):
            await learn.note_downtime(self._app, [guild_id])
            await learn.resume(self._app, guild_id)
