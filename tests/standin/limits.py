"""Refuses the request bodies that Discord would refuse."""

import re
from collections.abc import Sized

from tests.standin.errors import EMPTY_MESSAGE, INVALID_FORM_BODY, ApiError
from tests.standin.world import Json

MAX_UPLOAD_BYTES = 10 * 2**20


def check_message(body: Json) -> None:
    content, embeds = body.get("content") or "", body.get("embeds") or []
    _length("content", content, 2000)
    _length("embeds", embeds, 10)
    _length("all embed text", "".join(map(_checked_embed_text, embeds)), 6000)
    rows = body.get("components") or []
    _length("component rows", rows, 5)
    for row in rows:
        _length("components in a row", row.get("components", []), 5)
        for component in row.get("components", []):
            _length("custom_id", component.get("custom_id", ""), 100)
            _length("label", component.get("label") or "", 80)
    if not (content.strip() or embeds or rows or body.get("attachments")):
        raise ApiError(400, EMPTY_MESSAGE, "Cannot send an empty message")


def check_choices(choices: list[Json]) -> None:
    _length("choices", choices, 25)
    for choice in choices:
        _length("choice name", choice["name"], 100, least=1)
        _length("choice value", str(choice["value"]), 100)


def check_commands(commands: list[Json]) -> None:
    _length("commands", commands, 100)
    for command in commands:
        if command.get("type", 1) == 1:
            _length("all command text", _checked_command_text(command), 8000)
        else:
            _length("context menu name", command["name"], 32, least=1)


def _checked_embed_text(embed: Json) -> str:
    fields = embed.get("fields", [])
    _length("embed fields", fields, 25)
    parts = [
        ("title", embed.get("title", ""), 256),
        ("description", embed.get("description", ""), 4096),
        ("footer", embed.get("footer", {}).get("text", ""), 2048),
        ("author", embed.get("author", {}).get("name", ""), 256),
        *(("field name", field["name"], 256) for field in fields),
        *(("field value", field["value"], 1024) for field in fields),
    ]
    for part, text, most in parts:
        _length(f"embed {part}", text, most)
    return "".join(text for _, text, _ in parts)


def _checked_command_text(command: Json) -> str:
    """Subcommands and options have a command's shape, and its limits."""
    name, options = command["name"], command.get("options", [])
    if not re.fullmatch(r"[-\w]{1,32}", name) or name != name.lower():
        raise ApiError(400, INVALID_FORM_BODY, f"Invalid command or option name {name!r}")
    _length(f"description of {name}", command["description"], 100, least=1)
    _length(f"options of {name}", options, 25)
    required = [option.get("required", False) for option in options]
    if required != sorted(required, reverse=True):
        raise ApiError(400, INVALID_FORM_BODY, f"Required options of {name} must come first")
    if command.get("max_length", 0) > 6000:
        raise ApiError(400, INVALID_FORM_BODY, f"max_length of {name} is over 6000")
    choices = command.get("choices", [])
    check_choices(choices)
    texts = [name, command["description"], *(f"{c['name']}{c['value']}" for c in choices)]
    return "".join([*texts, *map(_checked_command_text, options)])


def _length(what: str, value: Sized, most: int, *, least: int = 0) -> None:
    if not least <= len(value) <= most:
        message = f"Invalid Form Body: {what} has length {len(value)}, not {least} to {most}"
        raise ApiError(400, INVALID_FORM_BODY, message)
