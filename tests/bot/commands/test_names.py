from tests.bot.simulated import refusal, said, written

NAMES = ["Marina", "Carlos", "Karin", "Darla", "Arnold", "Carmen", "Roland", "Linda", "Selina"]


async def test_it_works_with_nothing_set_up(server):
    result = await server.ask("names", start="ma")
    names = written(result).split("\n")
    assert len(set(names)) == 10
    assert all(name.startswith("Ma") for name in names)
    assert "10 new names from shakespeare" in said(result)


async def test_an_uploaded_list_gives_new_names_that_keep_to_the_blocklist(server):
    await server.upload("\r\n".join(NAMES))
    await server.admin("block", word="car*, *ina")
    names = written(await server.ask("names", corpus="own", count=25)).split("\n")
    assert len(names) == 25
    assert not set(names) & set(NAMES)
    assert not any(name.startswith("Car") or name.endswith("ina") for name in names)


async def test_a_source_without_names_says_what_would_work(learning):
    await learning.seed("nobody is named in this channel", "nor in this message")
    assert "corpus:shakespeare" in refusal(await learning.ask("names"))


async def test_a_list_that_allows_nothing_new_says_so(server):
    await server.upload("\n".join("ABCDE"))
    assert "no such name" in refusal(await server.ask("names", corpus="own"))
