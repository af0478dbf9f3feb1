from tests.bot.simulated import answer, refusal, said


async def keep_out(server, member):
    question = answer(await server.admin("forget", member=member))
    return await server.manager.click(question, label="Erase")


async def test_it_erases_only_that_member_and_only_once_confirmed(learning):
    await learning.seed("spam", "more spam")
    await learning.seed("ham", by=learning.other)
    asked = await learning.admin("forget", member=learning.member)
    assert "2 messages that I hold from member" in refusal(asked)
    await learning.manager.click(answer(asked), label="Cancel")
    assert await learning.count("spam") == 2

    assert "Erased 2 messages" in said(await keep_out(learning, learning.member))
    await learning.seed("live spam")
    await learning.admin("learn")
    assert (await learning.count("spam"), await learning.count("ham")) == (0, 1)


async def test_only_a_manager_can_undo_it_and_only_for_new_messages(learning):
    await keep_out(learning, learning.member)
    for command in ("privacy show", "privacy resume"):
        assert "A manager is keeping" in said(await learning.ask(command))
    await learning.member.click(answer(await learning.ask("privacy forget")), label="Forget me")
    assert "A manager is keeping" in said(await learning.ask("privacy resume"))
    await learning.seed("unheard")
    await learning.admin("readmit", member=learning.member)
    await learning.seed("welcome")
    await learning.admin("learn")
    assert (await learning.count("unheard"), await learning.count("welcome")) == (0, 1)


async def test_readmitting_leaves_an_opt_out_in_force(learning):
    await learning.member.click(answer(await learning.ask("privacy forget")), label="Forget me")
    assert "No manager" in refusal(await learning.admin("readmit", member=learning.member))
    await keep_out(learning, learning.member)
    await learning.admin("readmit", member=learning.member)
    await learning.seed("unheard")
    await learning.seed("heard", by=learning.other)
    assert await learning.count("unheard") == 0
    assert "You have opted out" in said(await learning.ask("privacy show"))
