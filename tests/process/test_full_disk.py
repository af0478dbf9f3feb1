import pytest

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")

# Room for this test's log, but not for one page of the database with its header.
_LARGEST_FILE = 4096


async def test_a_full_disk_is_reported_and_loses_no_deletion(stage):
    server, other = stage.server(), stage.server()
    bot = await stage.started()
    deleted, _ = server.seed("apple", 2)
    await server.learn()
    await server.upload("lore", "pear").wait_for("Added")
    assert await server.count("apple") == 2

    limits = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (_LARGEST_FILE, limits[1]))
    server.say("plum")
    await server.upload("lore", "lime").wait_for("My storage failed")
    assert "My storage failed" in (await server.forget(server.member)).text
    await other.admin("learn").wait_for("My storage failed")
    stage.discord.delete(server.channel, deleted)
    assert await server.count("apple") is None
    assert await server.count("rain", corpus="shakespeare") == 1

    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, limits)
    assert await server.count("apple") == 1
    assert await server.count("pear", corpus="lore") == 1
    await server.upload("lore", "lime").wait_for("Replaced")
    assert "Storage failed" in bot.log
    assert len(bot.log.encode()) < _LARGEST_FILE, "the log was cut short, so it proves nothing"
