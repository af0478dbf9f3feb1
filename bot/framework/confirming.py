"""Asking before something is erased."""

from bot.framework.command import Action
from bot.reply import Button, Reply, Span, notice


def confirmation(question: tuple[Span, ...], label: str, action: str, payload: str = "") -> Reply:
    buttons = (Button(label, action, payload, dangerous=True), Button("Cancel", CANCEL.name))
    return Reply(question, buttons=buttons, private=True)


async def _cancel() -> Reply:
    return notice("Nothing was erased.")


CANCEL = Action("cancel", _cancel, replaces=True)
