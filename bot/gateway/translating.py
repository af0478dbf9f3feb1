"""discord.py's objects as the plain values that features work with."""

import discord

from bot.chat import Member, Message, Place
from bot.errors import RefusalError
from bot.framework.request import Attachment
from bot.gateway.responding import NETWORK_FAULTS, describe

_SAID_BY_PEOPLE = (discord.MessageType.default, discord.MessageType.reply)


def place_of(guild_id: int, channel_id: int, channel: object) -> Place:
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return Place(guild_id, channel.parent_id, channel_id)
    return Place(guild_id, channel_id, channel_id)


def member_of(user: discord.User | discord.Member) -> Member:
    roles = user.roles if isinstance(user, discord.Member) else ()
    return Member(user.id, user.display_name, frozenset(role.id for role in roles if role))


def message_of(message: discord.Message, *, reads_content: bool, known_until: float) -> Message:
    """`known_until` is the time up to which edits came with their text."""
    author = message.author
    by_person = message.type in _SAID_BY_PEOPLE and not (
        author.bot or author.system or message.webhook_id
    )
    # Nobody can send a message with nothing in it, so Discord has held the content back.
    withheld = not (
        message.content
        or message.attachments
        or message.embeds
        or message.poll
        # These show even without the intent, so then they say nothing about the text beside them.
        or (reads_content and (message.stickers or message.message_snapshots))
    )
    # After a later edit the old text is void, though the new cannot be seen. An earlier one is no
    # news: a pin sends the whole message again.
    is_void = message.edited_at is not None and message.edited_at.timestamp() >= known_until
    text = None if withheld and not is_void else message.content
    return Message(message.id, author.id, text, by_person, _is_addressed(message))


def text_in(message: discord.Message) -> str:
    """A forwarded message has no content of its own."""
    return message.content or "\n".join(each.content for each in message.message_snapshots)


def _is_addressed(message: discord.Message) -> bool:
    if message.guild is None or (me := message.guild.me) is None:
        return False
    replied_to = message.reference and message.reference.resolved
    if isinstance(replied_to, discord.Message) and replied_to.author.id == me.id:
        return True
    # Typing the bot's name often picks the role that Discord made for it.
    own_role = message.role_mentions and message.guild.self_role
    return any(each.id == me.id for each in message.mentions) or own_role in message.role_mentions


def value_of(value: object) -> object:
    if isinstance(value, discord.User | discord.Member):
        return member_of(value)
    if isinstance(value, discord.Attachment):
        return _attachment_of(value)
    return value


def _attachment_of(attachment: discord.Attachment) -> Attachment:
    async def read() -> bytes:
        try:
            return await attachment.read()
        except NETWORK_FAULTS as error:
            raise RefusalError(
                "I could not download {} ({}). Please send it again.",
                attachment.filename,
                describe(error),
            ) from None

    return Attachment(attachment.filename, attachment.size, read)
