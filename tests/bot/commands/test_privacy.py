import json
import sqlite3
from contextlib import closing

import discord

from bot.storage.guilds import set_member
from tests.bot.simulated import answer, said, simulation


def export(*messages):
    return json.dumps(
        {
            "guild": {},
            "channel": {},
            "messages": [
                {"id": str(n), "type": "Default", "content": text, "author": {"id": str(who.id)}}
                for n, (who, text) in enumerate(messages)
            ],
        }
    )


async def forget(server):
    return await server.member.click(answer(await server.ask("privacy forget")), label="Forget me")


async def test_forget_confirms_in_red_then_erases_everywhere(learning):
    await learning.seed("mine")
    await learning.seed("theirs", by=learning.other)
    await learning.upload(
        export((learning.member, "mine"), (learning.other, "theirs")), "old", "json"
    )
    assert await learning.count("mine") == await learning.count("mine", corpus="old") == 1

    question = answer(await learning.ask("privacy forget"))
    assert question.ephemeral
    assert question.components[0]["components"][0]["style"] == discord.ButtonStyle.danger.value
    assert await learning.count("mine") == 1
    done = await learning.member.click(question, label="Forget me")
    assert "Erased 1 message, and your part of 1 imported chat" in said(done)
    for corpus in ("channel", "old"):
        assert await learning.count("mine", corpus=corpus) == 0
        assert await learning.count("theirs", corpus=corpus) == 1


async def test_an_opt_out_holds_against_every_way_in(learning):
    await learning.seed("mine before")
    await forget(learning)
    await learning.seed("mine live")
    assert "2 from members who opted out" in said(await learning.admin("learn"))
    async with learning.bot.down():
        await learning.seed("mine while down")
    await learning.upload(export((learning.member, "mine"), (learning.other, "x")), "old", "json")
    assert await learning.count("mine") == await learning.count("mine", corpus="old") == 0


async def test_resume_lets_in_only_what_comes_after(learning):
    await forget(learning)
    await learning.seed("unheard")
    await learning.ask("privacy resume")
    await learning.seed("welcome")
    await learning.admin("learn")
    assert (await learning.count("unheard"), await learning.count("welcome")) == (0, 1)


async def test_text_is_encrypted_and_erased_text_leaves_the_files(learning):
    for batch in range(8):
        await learning.seed(*[f"marmalade {batch} {n} {'xyz' * (n % 5)}" for n in range(60)])
        await learning.seed(*[f"other {batch} {n}" for n in range(60)], by=learning.other)
    await learning.upload("marmalade in a corpus")
    single = await learning.other.send(learning.general, "a single message")
    with closing(sqlite3.connect(learning.bot.settings.data_dir / "markov.sqlite3")) as sql:
        query = """SELECT padded FROM messages JOIN slots ON slots.id = slot
            WHERE author_id = ? OR messages.id = ? ORDER BY messages.id"""
        sealed = [row[0] for row in sql.execute(query, (learning.member.id, single.id))]
    files = learning.bot.files()
    assert len(sealed) == 481
    assert all(each in files for each in sealed)
    assert b"marmalade" not in files

    await learning.other.delete(single)
    assert await learning.count("a single message") == 0
    await learning.bot.store.database.scrubbed()
    assert sealed[-1] not in learning.bot.files()
    await forget(learning)
    files = learning.bot.files()
    assert not [each for each in sealed if each in files]


async def test_show_says_how_wide_the_consent_to_be_imitated_is(learning):
    assert "may not have me imitate" in said(await learning.ask("privacy show"))
    guilds, guild_id = learning.bot.store.guilds, learning.guild.id
    await guilds.change(
        guild_id, lambda sql: set_member(sql, guild_id, learning.member.id, allows_mimic=True)
    )
    assert "only from the channel where they ask" in said(await learning.ask("privacy show"))
    assert "shared history" in said(await learning.ask("privacy mimic", allow=True))
    assert "or from the server's shared history" in said(await learning.ask("privacy show"))
    await learning.ask("privacy mimic", allow=False)
    assert "may not have me imitate" in said(await learning.ask("privacy show"))


async def test_show_links_to_the_operators_policy(tmp_path):
    url = "https://example.org/markov_bot/privacy_policy"
    async with simulation(tmp_path / "data", privacy_url=url) as server:
        assert url in said(await server.ask("privacy show"))
