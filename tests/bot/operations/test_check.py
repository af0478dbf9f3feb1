from dataclasses import replace

import pytest

from bot.errors import ExitCode, StartupError
from bot.operations.check import check
from bot.storage.folder import open_store
from bot.storage.uploads import Upload
from tests.bot.storage.helpers import GUILD, damage, learn, say


@pytest.mark.parametrize(
    ("table", "named"),
    [("messages", "1 message of channel 5"), ("upload_parts", "the upload lore of server 1")],
)
async def test_damaged_text_is_found(settings, table, named):
    settings = replace(settings, token=".".join(["x" * 24] * 3))
    async with open_store(settings) as store:
        await learn(store, 5)
        await say(store, 1, "words", channel=5)
        await store.uploads.save(GUILD, "lore", Upload({None: "lore"}, is_chat=False))
    assert "sound, with 1 learned message and 1 upload" in "".join(check(settings))
    damage(settings, table, "true")
    with pytest.raises(StartupError, match=f"damaged: {named}\\.") as raised:
        list(check(settings))
    assert raised.value.code is ExitCode.DATA_UNUSABLE
