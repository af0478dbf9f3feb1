"""/markov privacy: what is stored about a member, and their say in it."""

from bot.errors import RefusalError
from bot.framework.command import Action, Command, Option
from bot.framework.confirming import confirmation
from bot.framework.request import Request
from bot.reply import Reply, Span, Style, counted, notice, say
from bot.settings import Settings
from bot.storage.erasure import forget_member
from bot.storage.guilds import GuildSettings, GuildStore
from bot.storage.messages import MessageStore

_KEPT_OUT = "A manager is keeping your messages out, and only a manager can undo that."


async def _show(request: Request, messages: MessageStore, settings: Settings) -> Reply:
    stored = await messages.count_by(request.here.guild_id, request.member.id)
    guild, member_id = request.guild, request.member.id
    lines = [
        "I hold {} of yours from this server, encrypted, each with your id and its channel. I "
        "erase a message when you delete it.",
        _where_used(guild),
        _who_may_imitate(guild, member_id),
    ]
    if member_id in guild.kept_out:
        lines.append(_KEPT_OUT)
    if guild.has_opted_out(member_id):
        lines.append("You have opted out. `/markov privacy resume` undoes that, for new messages.")
    else:
        lines.append(
            "`/markov privacy forget` erases your messages, and any of yours in imported chat, and "
            "keeps you out from then on."
        )
    spans = say("\n".join(lines), counted(stored, "message"))
    if settings.privacy_url:
        spans += (Span("\nPrivacy policy: "), Span(settings.privacy_url, Style.LINK))
    return Reply(spans, private=True)


def _where_used(guild: GuildSettings) -> str:
    if any(channel.shared for channel in guild.channels.values()):
        return (
            "A message is used in its own channel. If I announced that there, it is also used in "
            "channels whose members can all read that one."
        )
    return "A message is used only in its own channel."


def _who_may_imitate(guild: GuildSettings, member_id: int) -> str:
    if guild.may_imitate(member_id, across_server=True):
        return (
            "Others may have me imitate you, from one channel or from the server's shared history "
            "(`/markov privacy mimic`)."
        )
    if guild.may_imitate(member_id, across_server=False):
        return (
            "Others may have me imitate you, only from the channel where they ask. "
            "`/markov privacy mimic allow:true` adds the server's shared history."
        )
    return "Others may not have me imitate you (`/markov privacy mimic`)."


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
    had_opted_out = await guilds.opt_in(request.here.guild_id, request.member.id, request.id)
    if request.member.id in request.guild.kept_out:
        return notice(("Your own opt-out is undone. " if had_opted_out else "") + _KEPT_OUT)
    if not had_opted_out:
        raise RefusalError("You have not opted out. `/markov privacy show` says what I hold.")
    return notice("I will learn what you say from now on, where learning is on; nothing earlier.")


async def _mimic(request: Request, guilds: GuildStore, *, allow: bool) -> Reply:
    await guilds.allow_mimic(request.here.guild_id, request.member.id, allow)
    if not allow:
        return notice("Others in this server may not have me imitate you.")
    return notice(
        "Others in this server may now have me imitate you, from the channel where they ask or "
        "from the server's shared history. Your words still reach only those who can read them. "
        "`/markov privacy mimic allow:false` undoes that."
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
        (
            Option(
                "allow",
                bool,
                "True allows it, from one channel or the server's shared history",
                required=True,
            ),
        ),
        example="allow:true",
        private=True,
    ),
)
ACTIONS = (Action("forget", _forget, replaces=True),)
