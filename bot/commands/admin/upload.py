"""/markov-admin upload and remove: a server's own corpora."""

import io
from collections.abc import Collection

from bot.errors import RefusalError
from bot.framework.command import Command, Option
from bot.framework.explaining import NoKeyError
from bot.framework.request import Attachment, Request
from bot.framework.sources import SERVER
from bot.learning.importing import import_file
from bot.models.runner import ModelRunner
from bot.models.sizes import largest_text
from bot.reply import Reply, notice
from bot.settings import MEGABYTE, Settings
from bot.storage.guilds import HISTORY
from bot.storage.store import Store
from corpora import Catalog, normalize_name

LONGEST_NAME = 40
_BYTES_PER_FILE_BYTE = 10


def new_corpus_name(typed: str, shared_names: Collection[str]) -> str:
    name = normalize_name(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise RefusalError("A name needs 1 to {} letters, digits or hyphens.", LONGEST_NAME)
    if name in (HISTORY, SERVER) or name in shared_names:
        raise RefusalError("`{}` is taken. Try `name:our-{}`.", name, name)
    return name


async def _upload(
    request: Request,
    settings: Settings,
    store: Store,
    catalog: Catalog,
    runner: ModelRunner,
    *,
    name: str,
    file: Attachment,
) -> Reply:
    guild_id = request.here.guild_id
    if not store.holds_text:
        raise NoKeyError
    name = new_corpus_name(name, catalog.names())
    store.uploads.check_room(guild_id, name)
    if file.size > settings.max_upload_mb * MEGABYTE:
        raise RefusalError(
            "{} is over the limit of {} MB. Whoever runs this bot can load a larger file with "
            "`python -m bot import`.",
            file.name,
            settings.max_upload_mb,
        )
    guild, budget = request.guild, settings.memory_mb * MEGABYTE
    async with runner.building(request.asker, _BYTES_PER_FILE_BYTE * file.size) as run:
        stream = io.BytesIO(await file.read())
        imported = await run(lambda: import_file(stream, file.name, guild, largest_text(budget)))
        await store.uploads.save(guild_id, name, imported.upload)
    return notice(
        "{} `{}`: {}. Anyone in this server can use it, in any channel: "
        "`/markov generate corpus:{}`",
        "Replaced" if name in guild.corpora else "Added",
        name,
        imported.summary,
        name,
    )


async def _remove(request: Request, store: Store, *, name: str) -> Reply:
    guild_id, name = request.here.guild_id, normalize_name(name)
    if name not in request.guild.corpora:
        own = ", ".join(_own_corpora(request)) or "none"
        raise RefusalError('This server has no corpus "{}". Its uploads are: {}.', name, own)
    await store.uploads.remove(guild_id, name)
    return notice("Erased `{}`. Channels that spoke from it are back on the default.", name)


def _own_corpora(request: Request) -> list[str]:
    return sorted(request.guild.corpora)


COMMANDS = (
    Command(
        "markov-admin upload",
        "Add or replace one of this server's own corpora",
        _upload,
        (
            Option("name", str, "What to call it", required=True, bounds=(1, LONGEST_NAME)),
            Option(
                "file", Attachment, "Plain text, or a chat export as JSON or CSV", required=True
            ),
        ),
        example="name:lore file:lore.txt",
        private=True,
    ),
    Command(
        "markov-admin remove",
        "Erase one of this server's own corpora",
        _remove,
        (
            Option(
                "name",
                str,
                "Which one",
                required=True,
                bounds=(1, LONGEST_NAME),
                complete=_own_corpora,
            ),
        ),
        example="name:lore",
        private=True,
    ),
)
