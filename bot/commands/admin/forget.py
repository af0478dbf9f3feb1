"""/markov-admin forget and readmit: keeping one member's messages out."""

from bot.chat import Member
from bot.errors import RefusalError
from bot.framework.command import Action, Command, Option
from bot.framework.confirming import confirmation
from bot.framework.request import Press, Request
from bot.reply import Reply, counted, notice, say
from bot.storage.erasure import keep_member_out
from bot.storage.guilds import GuildStore
from bot.storage.messages import MessageStore


async def _ask_to_forget(request: Request, messages: MessageStore, *, member: Member) -> Reply:
    stored = await messages.count_by(request.here.guild_id, member.id)
    question = say(
        "Erase the {} that I hold from {} in this server, and any of theirs in imported chat, and "
        "keep them out from now on? The erasure cannot be undone. Their messages on Discord stay "
        "as they are.",
        counted(stored, "message"),
        member.name,
    )
    return confirmation(question, "Erase", "keep-out", str(member.id))


async def _forget(request: Request, press: Press, guilds: GuildStore) -> Reply:
    messages, corpora = await keep_member_out(guilds, request.here.guild_id, int(press.payload))
    return notice(
        "Erased {}{}. I will learn nothing of theirs in this server unless a manager uses "
        "`/markov-admin readmit`.",
        counted(messages, "message"),
        f", and their part of {counted(corpora, 'imported chat')}" if corpora else "",
    )


async def _readmit(request: Request, guilds: GuildStore, *, member: Member) -> Reply:
    # Neither reply tells a manager whether the member has opted out.
    if not await guilds.readmit(request.here.guild_id, member.id, request.id):
        raise RefusalError(
            "No manager is keeping {} out. A member's own opt-out is for them to undo, with "
            "`/markov privacy resume`.",
            member.name,
        )
    return notice(
        "I will learn what {} says from now on, unless they have opted out; nothing earlier.",
        member.name,
    )


COMMANDS = (
    Command(
        "markov-admin forget",
        "Erase one member's messages and keep them out, after a confirmation",
        _ask_to_forget,
        (
            Option(
                "member", Member, "Whose. For someone who has left, paste their id", required=True
            ),
        ),
        example="member:@name",
        private=True,
    ),
    Command(
        "markov-admin readmit",
        "Stop keeping a member out. Their own opt-out still holds",
        _readmit,
        (Option("member", Member, "Whom", required=True),),
        example="member:@name",
        private=True,
    ),
)
ACTIONS = (Action("keep-out", _forget, replaces=True),)
