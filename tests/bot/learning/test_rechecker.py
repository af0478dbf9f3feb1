from bot.chat import Place
from bot.storage.messages import Change
from bot.storage.reads import Read


async def test_channels_in_use_go_first_then_their_servers(channel):
    store = channel.app.store
    places = [Place(guild, 10 * guild + n, 10 * guild + n) for guild in (1, 2, 3) for n in range(3)]
    for place in places:
        read = Read(channel_id=place.id, request_id=1, report_to=place, limit=9)
        await store.reads.plan(place.guild_id, [read])
        await store.reads.begin(read)
        await store.messages.record(place.guild_id, [Change(place.id, "text", place, 1)])
    assert not await store.reads.next_rechecks(9, favour=[], skip=[])

    await store.reads.mark_gap([place.id for place in places])
    due = await store.reads.next_rechecks(1, favour=[places[4]], skip=[])
    assert due == {places[4]: places[4].id + 1}
    due = await store.reads.next_rechecks(2, favour=[places[4]], skip=[places[4].id])
    assert set(due) == {places[3], places[5]}
    # Those three have had their newest page.
    assert set(await store.reads.next_rechecks(6, favour=[], skip=[])) == {*places[:3], *places[6:]}
