"""One member in one channel: slash commands, /press for buttons, and plain lines as messages."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import count

from bot.app import App
from bot.chat import NEWEST, PAGE_SIZE, Channel, Member, Message, Place
from bot.console.parsing import YOU, parse
from bot.errors import RefusalError
from bot.framework.explaining import explained
from bot.framework.request import Request
from bot.models.workers import Workers
from bot.registry import ACTIONS
from bot.reply import Reply, notice
from bot.settings import Settings
from bot.storage.store import Store

MENTION = "@markov"
_HERE = Place(1, 1, 1)


class ConsoleChat:
    reads_content = True
    invite_url = ""

    def __init__(self, output: Callable[[Reply], None]) -> None:
        self.messages: list[Message] = []
        self._output = output

    def audible(self, place: Place) -> frozenset[int]:
        return frozenset([place.channel_id])

    def channels_seen_by(self, guild_id: int, member: Member) -> Sequence[Channel]:
        return [Channel(_HERE.id, "console")]

    def missing_permissions(self, place: Place) -> Sequence[str]:
        return ()

    def may_read(self, place: Place) -> bool:
        return True

    async def places(self, guild_id: int, channel_id: int) -> dict[int, int]:
        return {channel_id: NEWEST}

    async def check_exists(self, place_id: int) -> None:
        """The console's one channel cannot be deleted."""

    async def page(self, place: Place, before: int) -> Sequence[Message]:
        end = bisect_left(self.messages, before, key=lambda message: message.id)
        return self.messages[max(0, end - PAGE_SIZE) : end][::-1]

    async def member(self, place: Place, member_id: int) -> Member:
        return YOU

    async def announce(self, place: Place, reply: Reply) -> bool:
        self._output(reply)
        return True

    async def rewrite_answer(self, place: Place, request_id: int, reply: Reply) -> None:
        """What was printed stays."""

    async def post(self, place: Place, reply: Reply, *, reply_to: int | None = None) -> None:
        self._output(reply)


class Session:
    def __init__(self, settings: Settings, output: Callable[[Reply], None]) -> None:
        self._output = output
        self._chat = ConsoleChat(output)
        # There is nobody else to leave time for.
        workers = Workers(allowed_seconds=math.inf)
        self.app = App(settings, Store.in_memory(settings), self._chat, workers)
        self._ids = count(1)
        self._with_buttons = Reply(())

    async def enter(self, line: str) -> None:
        drafts: list[Reply] = []

        async def show(reply: Reply) -> bool:
            drafts.append(reply)  # Each rewrites the last, so only the last is printed.
            return True

        request = self.app.request(
            next(self._ids),
            YOU,
            _HERE,
            may_read_history=True,
            may_moderate=True,
            may_manage=True,
            show=show,
        )
        reply = await explained(self._handle(request, line.strip()), "reading a line")
        if reply := reply or (drafts[-1] if drafts else None):
            self._with_buttons = reply if reply.buttons else self._with_buttons
            self._output(reply)

    async def close(self) -> None:
        await self.app.close()
        await self.app.store.close()

    async def _handle(self, request: Request, line: str) -> Reply | None:
        if line.lower().split()[:1] == ["/press"]:
            return await self._press(request, line[len("/press") :].strip().lower())
        if line.startswith("/"):
            command, values = parse(line)
            return await self.app.run(command, request, values)
        if line:
            text, addressed = line.replace(MENTION, "").strip(), MENTION in line
            self._chat.messages.append(Message(request.id, YOU.id, text, addressed=addressed))
            self.app.learning.listener.said(_HERE, self._chat.messages[-1])
            await self.app.replier.hear(request, text, addressed=addressed)
        return None

    async def _press(self, request: Request, label: str) -> Reply:
        shown = self._with_buttons
        for button in shown.buttons:
            if label and button.label.lower().startswith(label):
                action = ACTIONS[button.action]
                self._with_buttons = Reply(()) if action.replaces else shown
                text = "".join(span.text for span in shown.spans)
                return await self.app.press(action, request, button.payload, text) or notice(
                    "Removed."
                )
        labels = ", ".join(button.label.lower() for button in shown.buttons)
        if not labels:
            raise RefusalError("There is no button to press just now.")
        raise RefusalError("The buttons to press are: {}.", labels)
