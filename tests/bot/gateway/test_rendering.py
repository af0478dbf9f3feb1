import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.gateway.rendering import MOST_CONTENT, escape, render, render_short
from bot.reply import Button, Reply, Span, Style, say


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("he~~o wor~~", r"he\~\~o wor\~\~"),
        ("[x](y) ~~z~~ (w)", r"\[x](y) \~\~z\~\~ (w)"),
        ("<@1> <#2> <t:3> </a:4> @everyone", r"\<@1> \<#2> \<t:3> \</a:4> \@everyone"),
        ("https://a.com/b discord.gg/abc", r"https\://a\.com/b discord\.gg/abc"),
        ("# a\n  - b\n> c\n-# d\n12. e", "\\# a\n  \\- b\n\\> c\n\\-# d\n12\\. e"),
        (":smile: ||x|| `y` \\", r"\:smile: \|\|x\|\| \`y\` \\"),
        ("<:a_b:12> HAMLET: well-met, 3.5 #1", "<:a_b:12> HAMLET: well-met, 3.5 #1"),
    ],
)
def test_escape(text, escaped):
    assert escape(text) == escaped


@given(st.text("\\*_~`|<>[]#-:/.@1 a\n"))
def test_escaping_loses_nothing_and_at_most_doubles(text):
    assert re.sub(r"\\(.)", r"\1", escape(text)) == text
    assert len(escape(text)) <= 2 * len(text)


def test_text_cannot_break_out_of_code():
    assert render(Reply(say("`{}`", "a`*b*"))).content == r"a\`\*b\*"
    assert render(Reply((Span("````` x", Style.BLOCK),))).content.count("```") == 2


async def test_longer_text_moves_to_an_embed_then_a_file():
    assert render(Reply((Span("a" * 2000),))).content == "a" * 2000
    (embed,) = render(Reply((Span("*" * 2000),), "note")).embeds
    assert (embed.description, embed.footer.text) == (r"\*" * 2000, "note")
    (file,) = render(Reply((Span("*" * 3000),))).files
    assert file.fp.read() == b"*" * 3000


async def test_without_embeds_text_goes_in_a_file_unless_buttons_need_it():
    spans = (Span("a" * 3000),)
    assert render(Reply(spans), may_embed=False).files
    cut = render(Reply(spans, "note", (Button("Again", "again"),)), may_embed=False)
    assert not cut.files and not cut.embeds
    assert cut.content.endswith("a\n-# note · Cut short: I need Embed Links here")
    assert len(cut.content) == MOST_CONTENT


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("lead", ["a", "ab"])
async def test_a_cut_leaves_no_style_open_and_no_escape_halved(style, lead):
    reply = Reply((Span(lead), Span("*" * 5000, style)))
    content = render(reply, may_attach=False).content
    assert len(content) <= MOST_CONTENT
    assert re.fullmatch(rf"{lead}(\\\*)+\n-# Cut short: I need Attach Files here", content)


IDS = {"markov fix": 1, "markov privacy show": 1}


@pytest.mark.parametrize(
    ("spans", "content"),
    [
        (say("Try `/markov privacy show`."), "Try </markov privacy show:1>."),
        (say("`/markov fix text:{}`", "<@2>"), "</markov fix:1> `text:<@2>`"),
        (say("`/markov fixes` `/other`"), "`/markov fixes` `/other`"),
        (say("`{}` {}", "/markov fix", "</markov fix:1>"), r"`/markov fix` \</markov fix:1>"),
    ],
)
def test_only_the_bots_own_wording_makes_a_command_clickable(spans, content):
    assert render(Reply(spans), IDS).content == render_short(Reply(spans), IDS) == content


async def test_commands_are_left_plain_rather_than_cut():
    reply = Reply(say("`/markov fix` " * 140))
    plain = "`/markov fix` " * 140
    assert render_short(reply, IDS) == render(reply, IDS, may_embed=False).content == plain
    assert render(reply, IDS).embeds[0].description == "</markov fix:1> " * 140
