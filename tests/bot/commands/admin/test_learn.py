import pytest

from tests.bot.simulated import Server, answer, refusal, said, simulation


async def test_nothing_is_stored_until_learn(server):
    await server.seed("secret")
    assert "hold 0 messages" in said(await server.ask("privacy show"))


async def test_learn_announces_itself_and_reports_skips(server):
    await server.seed("a human line", "https://example.com/a")
    await server.seed("beep", by=server.guild.add_member(server.env.create_user("b", bot=True)))
    await server.guild.create_webhook(server.general).send("hook")
    result = await server.admin("learn")
    assert not answer(result).ephemeral
    assert "/markov privacy forget" in said(result)
    # The third of those is the announcement itself.
    assert "Learned 1 message. Skipped 3 from bots, webhooks or Discord, 1 with no" in said(result)
    assert [await server.count(word) for word in ("human", "beep", "example")] == [1, 0, 0]


async def test_learning_twice_stores_nothing_twice(server):
    await server.seed(*[f"line {n}" for n in range(250)])
    await server.admin("learn")
    await server.admin("learn")
    assert await server.count("line") == 250


async def test_limit_takes_the_newest(server):
    await server.seed(*[f"line {n};" for n in range(150)])
    assert "the limit" in said(await server.admin("learn", limit=120))
    assert [await server.count(each) for each in ("line", " 29;", " 30;")] == [120, 0, 1]


async def test_only_the_newest_are_kept(tmp_path):
    async with simulation(tmp_path, max_messages=5) as server:
        await server.admin("learn")
        await server.seed("first")
        assert await server.count("first") == 1
        await server.seed(*[f"line {n}" for n in range(7)])
        assert [await server.count(each) for each in ("first", "line", "line 1")] == [0, 5, 0]


async def test_new_edited_and_deleted_messages_count_at_once(learning):
    message = await learning.member.send(learning.general, "apples")
    assert await learning.count("apples") == 1
    await learning.member.edit(message, "pears")
    assert (await learning.count("apples"), await learning.count("pears")) == (0, 1)
    await learning.member.delete(message)
    assert await learning.count("pears") == 0

    plums = await learning.seed("plum 1", "plum 2", "plum 3")
    learning.backend.bulk_delete_messages(learning.general.id, [each.id for each in plums[:2]])
    await learning.env.settle()
    assert await learning.count("plum") == 1
    await learning.bot.restart()
    assert (await learning.count("pears"), await learning.count("plum")) == (0, 1)


async def test_stop_pauses_but_still_forgets(learning):
    message = await learning.member.send(learning.general, "before")
    await learning.admin("stop")
    await learning.seed("after")
    await learning.bot.restart()
    assert (await learning.count("before"), await learning.count("after")) == (1, 0)
    assert "paused" in said(await learning.ask("status"))
    await learning.member.delete(message)
    assert await learning.count("before") == 0


async def test_reset_needs_confirming(learning):
    await learning.seed("words")
    await learning.manager.click(answer(await learning.admin("reset")), label="Cancel")
    assert await learning.count("words") == 1
    done = await learning.manager.click(answer(await learning.admin("reset")), label="Erase")
    assert "Erased 1 message" in said(done)
    await learning.seed("more words")
    assert "not learned" in refusal(await learning.ask("freq", kgram="words", corpus="channel"))


@pytest.mark.parametrize(
    ("permission", "name"),
    [("read_message_history", "Read Message History"), ("send_messages", "Send Messages")],
)
async def test_a_missing_permission_is_named(server, permission, name):
    await server.deny(server.guild.me, **{permission: True})
    assert name in refusal(await server.admin("learn"))


async def test_a_missing_intent_or_key_is_named(tmp_path):
    async with simulation(tmp_path / "a", content_intent=False) as server:
        assert "Message Content intent" in refusal(await server.admin("learn"))
    async with simulation(tmp_path / "b", secret_key="") as server:
        assert "MARKOV_SECRET_KEY" in refusal(await server.admin("learn"))
        assert "MARKOV_SECRET_KEY" in refusal(await server.upload("text"))
        assert await server.count("Hamlet", corpus="hamlet") > 0


async def test_history_stays_where_it_was_said(learning):
    staff = learning.guild.create_text_channel("staff")
    public, private = await learning.thread(), await learning.thread(private=True)
    await learning.admin("learn", where=staff)
    await learning.seed("hush", where=private)
    assert "hold 0 messages" in said(await learning.ask("privacy show"))
    await learning.admin("learn", where=private)
    await learning.seed("salaries", where=staff)
    await learning.seed("open", where=public)

    async def counts(where):
        words = ("salaries", "hush", "open")
        return [await learning.count(word, where=where, by=learning.manager) for word in words]

    assert await counts(learning.general) == await counts(public) == [0, 0, 1]
    assert await counts(private) == [0, 1, 0]
    assert await counts(staff) == [1, 0, 0]


async def test_history_is_for_those_who_may_read_it(learning):
    await learning.deny(learning.member, read_message_history=True)
    assert "Read Message History" in refusal(await learning.ask("freq", kgram="a"))
    assert "Read Message History" in refusal(await learning.ask("generate"))
    assert "Read Message History" in refusal(
        await learning.ask("generate", corpus="hamlet", blend="channel")
    )


async def test_forum_posts_feed_their_forum(server):
    forum = server.guild.create_forum_channel("help")
    first, second = await server.thread(forum), await server.thread(forum)
    await server.seed("question", where=first)
    await server.admin("learn", where=second)
    assert await server.count("question", where=second) == 1


async def test_deleting_a_thread_channel_or_the_bot_erases(learning):
    store = learning.env.bot.app.store
    thread, second = await learning.thread(), learning.guild.create_text_channel("second")
    await learning.admin("learn", where=second)
    for where in (learning.general, thread, second):
        await learning.seed(f"word {where.id % 1000}", where=where)
    await learning.upload("text")
    stored = []
    for delete, doomed in (
        (learning.backend.delete_channel, thread),
        (learning.backend.delete_channel, second),
        (learning.backend.remove_guild, learning.guild),
    ):
        delete(doomed.id)
        await learning.env.settle()
        stored.append(await store.messages.count_by(learning.guild.id, learning.member.id))
    assert stored == [2, 1, 0]
    assert not store.guilds.get(learning.guild.id).corpora


async def test_downtime_is_caught_up_on(learning):
    deleted, edited, _ = await learning.seed("deleted", "unedited", "kept")
    thread, second = await learning.thread(), learning.guild.create_text_channel("second")
    elsewhere = Server(learning.env, "elsewhere")
    await elsewhere.admin("learn")
    await elsewhere.seed("far away")
    await learning.admin("learn", where=second)
    await learning.seed("threaded", where=thread)
    await learning.seed("second", where=second)
    backend, general = learning.backend, learning.general.id
    async with learning.bot.down():
        backend.delete_message(general, deleted.id)
        backend.edit_message(general, edited.id, {"content": "rewritten"})
        backend.delete_channel(thread.id)
        backend.delete_channel(second.id)
        backend.remove_guild(elsewhere.guild.id)
        await learning.seed(*[f"missed {n}" for n in range(450)])
    words = ("deleted", "unedited", "threaded", "rewritten", "kept", "missed")
    assert [await learning.count(word) for word in words] == [0, 0, 0, 1, 1, 450]
    messages = learning.env.bot.app.store.messages
    assert await messages.count(second.id) == await messages.count(elsewhere.general.id) == 0


async def test_an_old_deletion_is_found_by_the_slow_recheck(learning):
    oldest, *_ = await learning.seed("ancient", *[f"line {n}" for n in range(600)])
    async with learning.bot.down():
        learning.backend.delete_message(learning.general.id, oldest.id)
    assert await learning.count("ancient") == 1
    await learning.env.advance_time(8 * learning.bot.settings.recheck_seconds)
    assert (await learning.count("ancient"), await learning.count("line")) == (0, 600)


@pytest.mark.parametrize("blind", ["permission", "intent"])
async def test_being_unable_to_read_erases_nothing(learning, blind):
    await learning.seed("precious")
    async with learning.bot.down(content_intent=blind != "intent"):
        if blind == "permission":
            await learning.deny(learning.guild.me, read_message_history=True)
    await learning.env.advance_time(3 * learning.bot.settings.recheck_seconds)
    assert await learning.count("precious") == 1


async def test_spam_does_not_swamp(learning):
    await learning.seed(*["BUY GOLD!", "buy gold"] * 20, "spam " * 300)
    assert await learning.count("BUY") + await learning.count("buy") == 3
    assert await learning.count("spam") == 3
