import json

import pytest

from corpora import CorpusError
from tests.corpora.reading import document, words


def message(text, **more):
    return {"id": 1, "type": "message", "from": "Ann", "from_id": "user12", "text": text} | more


def part(kind, text):
    return {"type": kind, "text": text}


MESSAGES = [
    message("Trip", type="service", action="create_group"),
    message("hello"),
    message("", photo="(File not included.)"),
    message([part("mention_name", "Jo Park"), " it is ", part("bold", "late"), "!"]),
    message(["call ", part("phone", "+1 202 555 0143"), part("spoiler", "he dies")]),
    message([part("bot_command", "/roll"), " 2d6"]),
    message("a result", via_bot="@gif"),
]
CHAT = json.dumps({"name": "Trip", "type": "private_group", "id": 5, "messages": MESSAGES})


def test_only_the_messages_are_kept_and_no_author_is_taken_for_a_member():
    chat = document(CHAT, "result.json")
    assert list(chat.messages) == [(None, "hello"), (None, "it is late!"), (None, "call")]
    assert chat.kind == "a Telegram chat"


def test_a_whole_account_is_refused():
    account = {"about": "", "chats": {"list": [json.loads(CHAT)]}}
    with pytest.raises(CorpusError, match="private chats included"):
        words(json.dumps(account), "result.json")
