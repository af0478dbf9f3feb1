async def test_a_channel_keeps_its_k_and_temperature_until_the_next_use(channel):
    await channel.run("markov-admin use", corpus="hamlet")
    reply = await channel.run("markov-admin use", k=2, temperature=1.5)
    assert "hamlet, at k=2 and temperature 1.5" in reply
    written = await channel.run("markov generate")
    assert "k=2" in written and "temperature 1.5" in written
    assert "k=5" in await channel.run("markov generate", k=5)
    await channel.run("markov-admin use", corpus="hamlet")
    assert "k=2" not in await channel.run("markov generate")
    assert "Say what to use" in await channel.run("markov-admin use")
