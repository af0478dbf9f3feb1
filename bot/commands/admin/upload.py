"""/markov-admin upload and remove: a server's own corpora."""

import io
from collections.abc import Collection

from bot.commands.admin.learn import require_key
from bot.errors import RefusalError
from bot.framework.command import Attachment, Command, Option, Request
from bot.learning.importing import import_file
from bot.models.cache import largest_text
from bot.reply import Reply, notice
from bot.settings import MEGABYTE
from bot.storage.guilds import HISTORY
from corpora import normalize_name

LONGEST_NAME = 40


def new_corpus_name(typed: str, shared_names: Collection[str]) -> str:
    name = normalize_name(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise RefusalError("A name needs 1 to {} letters, digits or hyphens.", LONGEST_NAME)
    if name == HISTORY or name in shared_names:
        raise RefusalError("`{}` is taken. Try `name:our-{}`.", name, name)
    return name


async def _upload(request: Request, *, name: str, file: Attachment) -> Reply:
    app, guild_id = request.app, request.here.guild_id
    require_key(request)
    name = new_corpus_name(name, app.catalog.names())
    app.store.uploads.check_room(guild_id, name)
    if file.size > app.settings.max_upload_mb * MEGABYTE:
        raise RefusalError(
            "{} is over the limit of {} MB. Whoever runs this bot can load a larger file with "
            "`python -m bot import`.",
            file.name,
            app.settings.max_upload_mb,
        )
    guild, room = request.guild, largest_text(app.settings.memory_mb * MEGABYTE)
    async with app.workers.turn(request.member.id):
        stream = io.BytesIO(await file.read())
        imported = await app.workers.run(
            lambda: import_file(stream, file.name, guild, room), charged_to=request.member.id
        )
        await app.store.uploads.save(guild_id, name, imported.upload)
    return notice(
        "{} `{}`: {}. Anyone in this server can use it, in any channel: "
        "`/markov generate corpus:{}`",
        "Replaced" if name in guild.corpora else "Added",
        name,
        imported.summary,
        name,
    )


async def _remove(request: Request, *, name: str) -> Reply:
    guild_id, name = request.here.guild_id, normalize_name(name)
    if name not in request.guild.corpora:
        own = ", ".join(_own_corpora(request)) or "none"
        raise RefusalError('This server has no corpus "{}". Its uploads are: {}.', name, own)
    await request.app.store.uploads.remove(guild_id, name)
    return notice("Erased `{}`. Channels that spoke from it are back on the default.", name)


def _own_corpora(request: Request) -> list[str]:
    return sorted(request.guild.corpora)


COMMANDS = (
    Command(
        "markov-admin upload",
        "Add or replace one of this server's own corpora",
        _upload,
        (
            Option("name", str, "What to call it", True, (1, LONGEST_NAME)),
            Option("file", Attachment, "Plain text, or a chat export as JSON or CSV", True),
        ),
        example="name:lore file:lore.txt",
        private=True,
    ),
    Command(
        "markov-admin remove",
        "Erase one of this server's own corpora",
        _remove,
        (Option("name", str, "Which one", True, (1, LONGEST_NAME), _own_corpora),),
        example="name:lore",
        private=True,
    ),
)
