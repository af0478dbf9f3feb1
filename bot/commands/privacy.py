"""/markov privacy: what is stored about a member, and their say in it."""

from bot.errors import RefusalError
from bot.framework.command import Action, Command, Option
from bot.framework.confirming import confirmation
from bot.framework.request import Request
from bot.reply import Reply, counted, notice, say
from bot.storage.erasure import forget_member
from bot.storage.guilds import GuildStore
from bot.storage.messages import MessageStore


async def _show(request: Request, messages: MessageStore) -> Reply:
    guild, member_id = request.guild, request.member.id
    stored = await messages.count_by(request.here.guild_id, member_id)
    if guild.has_opted_out(member_id):
        choice = "You have opted out. `/markov privacy resume` lets me learn your new messages."
    else:
        choice = (
            "`/markov privacy forget` erases them, and any of yours in imported chat, and keeps "
            "you out from then on."
        )
    return notice(
        "I hold {} of yours from this server, encrypted, each with your id and its channel. A "
        "message is used only in its own channel, and is erased when you delete it.\n"
        "Others {} have me imitate you (`/markov privacy mimic`).\n" + choice,
        counted(stored, "message"),
        "may" if member_id in guild.mimic_allowed else "may not",
    )


async def _ask_to_forget(request: Request, messages: MessageStore) -> Reply:
    stored = await messages.count_by(request.here.guild_id, request.member.id)
    question = say(
        "Erase your {} in this server, and any of yours in imported chat, and keep you out from "
        "now on? This cannot be undone. Your messages on Discord stay as they are.",
        counted(stored, "message"),
    )
    return confirmation(question, "Forget me", "forget")


async def _forget(request: Request, guilds: GuildStore) -> Reply:
    messages, corpora = await forget_member(guilds, request.here.guild_id, request.member.id)
    return notice(
        "Erased {}{}. I will learn nothing of yours in this server unless you use "
        "`/markov privacy resume`.",
        counted(messages, "message"),
        f", and your part of {counted(corpora, 'imported chat')}" if corpora else "",
    )


async def _resume(request: Request, guilds: GuildStore) -> Reply:
    if not await guilds.opt_in(request.here.guild_id, request.member.id, request.id):
        raise RefusalError("You have not opted out. `/markov privacy show` says what I hold.")
    return notice("I will learn what you say from now on, where learning is on; nothing earlier.")


async def _mimic(request: Request, guilds: GuildStore, *, allow: bool) -> Reply:
    await guilds.allow_mimic(request.here.guild_id, request.member.id, allow)
    return notice(
        "Others in this server {} have me imitate you.", "may now" if allow else "may not"
    )


COMMANDS = (
    Command("markov privacy show", "See what the bot stores about you", _show, private=True),
    Command(
        "markov privacy forget",
        "Erase your messages in this server, and keep them out",
        _ask_to_forget,
        private=True,
    ),
    Command(
        "markov privacy resume", "Let the bot learn your new messages again", _resume, private=True
    ),
    Command(
        "markov privacy mimic",
        "Choose whether others may have the bot imitate you",
        _mimic,
        (Option("allow", bool, "True to allow it", required=True),),
        example="allow:true",
        private=True,
    ),
)
ACTIONS = (Action("forget", _forget, replaces=True),)
