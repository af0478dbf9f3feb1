import pytest

from bot.models.blocklists import blocklist_of
from bot.storage.guilds import GuildSettings

GUILD = GuildSettings(blocked_words=("grue",), blocks_profanity=True)


@pytest.mark.parametrize("text", ["grue", "Bollocks", "assholes", "unfuckingreal", "sh!t", "🖕🏽"])
def test_profanity_joins_the_servers_own_words(text):
    assert blocklist_of(GUILD).find(text)


@pytest.mark.parametrize(
    "text",
    ["Scunthorpe", "a classic cocktail", "that sucks", "hardcore mode", "how to kill a process"],
)
def test_innocent_text_passes(text):
    assert not blocklist_of(GUILD).find(text)
