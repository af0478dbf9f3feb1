"""The routes that answer an interaction, with its token."""

from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING

from discord import InteractionResponseType as Callback
from discord import MessageFlags

from tests.standin import limits, payloads
from tests.standin.errors import INVALID_FORM_BODY, ApiError
from tests.standin.interactions import Interaction, is_private
from tests.standin.rest import Request, RouteTable
from tests.standin.routes import shown_fields
from tests.standin.world import Json, Message, new_id

if TYPE_CHECKING:
    from tests.standin.server import StandIn

_ACKNOWLEDGEMENT_SECONDS = 3
_TOKEN_SECONDS = 15 * 60
_PRIVATE = MessageFlags.ephemeral.flag
_THINKING = MessageFlags.loading.flag


class ReplyRoutes:
    def __init__(self, discord: StandIn) -> None:
        self._discord = discord

    def table(self) -> RouteTable:
        reply = "/webhooks/{application}/{token}/messages/{message}"
        return {
            "POST /interactions/{interaction}/{token}/callback": self._callback,
            "POST /webhooks/{application}/{token}": self._follow_up,
            f"GET {reply}": lambda request: self._payload(*self._reply(request)),
            f"PATCH {reply}": self._edit,
            f"DELETE {reply}": self._delete,
        }

    def _callback(self, request: Request) -> Json:
        interaction = self._discord.interactions[request.parts["token"]]
        if interaction.acknowledgement_seconds is not None:
            raise ApiError(400, 40060, "Interaction has already been acknowledged")
        elapsed = request.arrived - interaction.started
        if elapsed > _ACKNOWLEDGEMENT_SECONDS:
            raise ApiError(404, 10062, f"Unknown interaction: acknowledged after {elapsed:.1f} s")
        kind, body = Callback(request.body["type"]), request.body.get("data") or {}
        message = self._acknowledge(interaction, kind, body)
        interaction.acknowledgement_seconds = elapsed
        interaction.bodies.append(request.body)
        response: Json = {"interaction": {"id": str(interaction.id)}}
        if message:
            interaction.messages[message.id], interaction.original_id = message, message.id
            response["interaction"] |= {
                "response_message_id": str(message.id),
                "response_message_loading": kind is Callback.deferred_channel_message,
                "response_message_ephemeral": is_private(message),
            }
            if kind in (Callback.channel_message, Callback.message_update):
                shown = self._payload(interaction, message)
                response["resource"] = {"type": kind.value, "message": shown}
        return response

    def _acknowledge(self, interaction: Interaction, kind: Callback, body: Json) -> Message | None:
        """Carries out a callback, and gives the message that is now `@original`."""
        match kind:
            case Callback.channel_message:
                return self._answer(interaction, body)
            case Callback.deferred_channel_message:
                return self._create(interaction, {"flags": body.get("flags", 0) | _THINKING})
            case Callback.deferred_message_update if interaction.pressed:
                return interaction.pressed
            case Callback.message_update if interaction.pressed:
                return self._change(interaction, interaction.pressed, body)
            case Callback.autocomplete_result:
                limits.check_choices(body["choices"])
                interaction.choices = [choice["value"] for choice in body["choices"]]
                interaction.note_answer()
                return None
        raise ApiError(400, INVALID_FORM_BODY, f"{kind} does not fit this interaction")

    def _follow_up(self, request: Request) -> Json:
        interaction = self._acknowledged(request)
        original = interaction.messages.get(interaction.original_id or 0)
        # The first follow-up takes the place of "thinking", and so its privacy too.
        if original and original.extra.get("flags", 0) & _THINKING:
            message = self._change(interaction, original, request.body)
        else:
            message = self._answer(interaction, request.body)
        interaction.bodies.append(request.body)
        return self._payload(interaction, message)

    def _edit(self, request: Request) -> Json:
        interaction, message = self._reply(request)
        self._change(interaction, message, request.body)
        interaction.bodies.append(request.body)
        return self._payload(interaction, message)

    def _delete(self, request: Request) -> None:
        interaction, message = self._reply(request)
        del interaction.messages[message.id]
        # A private reply is in no history.
        with suppress(KeyError):
            self._discord.delete(interaction.channel, message.id)

    def _answer(self, interaction: Interaction, body: Json) -> Message:
        limits.check_message(body)
        interaction.note_answer()
        return self._create(interaction, body)

    def _create(self, interaction: Interaction, body: Json) -> Message:
        bot = self._discord.bot
        origin = {"id": str(interaction.id), "type": 2, "user": payloads.user(interaction.user)}
        extra = {"type": 20, "webhook_id": str(bot.id), "interaction_metadata": origin}
        message = Message(new_id(), bot, body.get("content") or "", extra | shown_fields(body))
        if not is_private(message):
            message = self._discord.send(bot, interaction.channel, message.content, **message.extra)
        interaction.messages[message.id] = message
        return message

    def _change(self, interaction: Interaction, message: Message, changes: Json) -> Message:
        """Edits in place, so that the interaction that made the message shows the change too."""
        body: Json = {"content": message.content} | message.extra | changes
        limits.check_message(body)
        # Whether a reply is private is fixed when it is made.
        privacy = _PRIVATE if is_private(message) else 0
        body["flags"] = (body.get("flags") or 0) & ~(_PRIVATE | _THINKING) | privacy
        message.content = body["content"] or ""
        message.extra = message.extra | shown_fields(body)
        if not privacy:
            try:
                self._discord.edit(
                    interaction.channel, message.id, message.content, **message.extra
                )
            except KeyError:
                raise ApiError(404, 10008, "Unknown Message") from None
        interaction.note_answer()
        return message

    def _payload(self, interaction: Interaction, message: Message) -> Json:
        return payloads.message(interaction.channel, message, self._discord.bot)

    def _acknowledged(self, request: Request) -> Interaction:
        interaction = self._discord.interactions[request.parts["token"]]
        if interaction.expired or perf_counter() - interaction.started > _TOKEN_SECONDS:
            raise ApiError(401, 50027, "Invalid Webhook Token")
        if interaction.acknowledgement_seconds is None:
            raise ApiError(404, 10015, "Unknown Webhook")
        return interaction

    def _reply(self, request: Request) -> tuple[Interaction, Message]:
        interaction, wanted = self._acknowledged(request), request.parts["message"]
        message_id = interaction.original_id if wanted == "@original" else int(wanted)
        if message_id not in interaction.messages:
            raise ApiError(404, 10008, "Unknown Message")
        return interaction, interaction.messages[message_id]
