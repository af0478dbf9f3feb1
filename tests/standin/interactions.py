"""One use of a command or button, and all that the bot answered."""

import re
from dataclasses import dataclass, field
from time import perf_counter
from typing import Self

from discord import MessageFlags

from tests.standin.waiting import PATIENCE_SECONDS, until
from tests.standin.world import Channel, Json, Message, User, new_id


@dataclass(frozen=True)
class Upload:
    """The value of an attachment option."""

    filename: str
    data: bytes


@dataclass(eq=False)
class Interaction:
    user: User
    channel: Channel
    id: int = field(default_factory=new_id)
    started: float = field(default_factory=perf_counter)
    # From the event to the first callback, and to the latest answer.
    acknowledgement_seconds: float | None = None
    answer_seconds: float | None = None
    # Set this to make the token fail as it does after 15 minutes.
    expired: bool = False
    # Every accepted request body, in order.
    bodies: list[Json] = field(default_factory=list)
    # The replies as they now stand, by id.
    messages: dict[int, Message] = field(default_factory=dict)
    original_id: int | None = None
    choices: list[str] = field(default_factory=list)
    # The message whose button was pressed.
    pressed: Message | None = None

    @property
    def token(self) -> str:
        return f"token-{self.id}"

    @property
    def text(self) -> str:
        """All the text that the replies now show, embeds included."""
        return "\n".join(part for each in self.messages.values() for part in _texts(each) if part)

    @property
    def private(self) -> bool:
        return bool(self.messages) and all(map(is_private, self.messages.values()))

    def button(self, label: str) -> tuple[Message, Json]:
        """The first button whose label has `label` in it, in any case, after its message."""
        for message in self.messages.values():
            for row in message.extra.get("components", []):
                for button in row["components"]:
                    if label.lower() in button.get("label", "").lower():
                        return message, button
        raise LookupError(f"No button {label!r} in {self.messages}")

    def note_answer(self) -> None:
        self.answer_seconds = perf_counter() - self.started

    async def answered(self, *, seconds: float = PATIENCE_SECONDS) -> Self:
        """Waits for the first answer that is more than a deferral."""
        await until(lambda: self.answer_seconds is not None, "an answer", seconds=seconds)
        return self

    async def wait_for(self, pattern: str, *, seconds: float = PATIENCE_SECONDS) -> Self:
        """Waits until `pattern` is found in `text`."""
        try:
            await until(lambda: re.search(pattern, self.text), repr(pattern), seconds=seconds)
        except TimeoutError as error:
            error.add_note(f"The reply is {self.text!r}")
            raise
        return self


def is_private(message: Message) -> bool:
    return bool(message.extra.get("flags", 0) & MessageFlags.ephemeral.flag)


def _texts(message: Message) -> list[str | None]:
    texts: list[str | None] = [message.content]
    for embed in message.extra.get("embeds", []):
        texts += [embed.get("title"), embed.get("description")]
        texts += [each[part] for each in embed.get("fields", []) for part in ("name", "value")]
        texts.append(embed.get("footer", {}).get("text"))
    return texts
