"""/markov-admin upload and remove: a server's own corpora."""

import io
import random
from collections.abc import Collection
from functools import partial

from bot.errors import RefusalError
from bot.framework.command import Command, Option
from bot.framework.explaining import NoKeyError
from bot.framework.request import Attachment, Request
from bot.framework.sources import SERVER, Choice, Sources
from bot.learning.importing import import_file, memory_to_import
from bot.models.errors import ModelError
from bot.models.keys import Uploaded
from bot.models.memory.admission import Admission
from bot.models.runner import ModelRunner
from bot.models.tasks.write import WriteOptions, write
from bot.reply import Reply, notice, say
from bot.settings import MEGABYTE, Settings
from bot.storage.guilds import HISTORY
from bot.storage.store import Store
from corpora import Catalog, normalize_name
from markov import CannotComposeError

LONGEST_NAME = 40
_NOT_ARCHIVES = (".txt", ".md", ".json", ".csv", ".tsv", ".srt", ".vtt")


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
    sources: Sources,
    *,
    name: str,
    file: Attachment,
    raw: bool = False,
) -> Reply:
    guild_id = request.here.guild_id
    if not store.holds_text:
        raise NoKeyError
    name = new_corpus_name(name, catalog.names())
    store.uploads.check_room(guild_id, name)
    most_bytes = settings.max_upload_mb * MEGABYTE
    if file.size > most_bytes:
        raise RefusalError(
            "{} is over the limit of {} MB. Whoever runs this bot can load a larger file with "
            "`python -m bot import`.",
            file.name,
            settings.max_upload_mb,
        )
    guild, admission = request.guild, Admission(file.name, settings.memory_mb * MEGABYTE)
    # Memory is reserved before the download, when only the name can show that it is no archive.
    unpacked = file.size if file.name.lower().endswith(_NOT_ARCHIVES) else most_bytes
    async with runner.building(request.asker, file.size + memory_to_import(unpacked)) as run:
        with io.BytesIO(await file.read()) as stream:
            read = partial(import_file, stream, file.name, guild, on_text=admission.add)
            imported = await run(partial(read, raw=raw, most_unpacked=unpacked))
        if guild.joined_at not in (None, request.guild.joined_at):
            raise RefusalError("I was removed from this server meanwhile, so I stored nothing.")
        await store.uploads.save(guild_id, name, imported.upload)
        summary = imported.summary
        del imported  # Its reservation ends here.
    verb = "Replaced" if name in guild.corpora else "Added"
    spans = say("{} `{}`. {}\n", verb, name, summary)
    if line := await _sample_line(request, sources, Choice(name, name, Uploaded(guild_id, name))):
        spans += say("It sounds like this: {}\n", line)
    spans += say(
        "Anyone in this server can use it, in any channel: `/markov generate corpus:{}`", name
    )
    return Reply(spans, private=True)


async def _sample_line(request: Request, sources: Sources, choice: Choice) -> str:
    """Empty if none can be written just now, which must not hide that the upload worked."""
    work = partial(write, options=WriteOptions(), seed=random.getrandbits(32))
    try:
        written = await sources.ask(request, [choice], work)
    except CannotComposeError, ModelError, RefusalError:
        return ""
    return max(written.split("\n"), key=len).strip()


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
                "file",
                Attachment,
                "Text, subtitles, or a Discord, WhatsApp or Telegram export",
                required=True,
            ),
            Option("raw", bool, "Keep plain text exactly as it is, links and line breaks included"),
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
