import pytest

from tests.table import markup_of


@pytest.fixture(params=["cards", "plain"])
async def either_look(request, table):
    await table.gm("game start")
    if request.param == "plain":
        await table.plain()
    return table


@pytest.mark.parametrize(
    ("name", "sent"),
    [("# Big", r"\# Big"), ("-# tiny", r"\-# tiny"), ("> Q", r"\> Q"), ("- Al", r"\- Al"), ("2. Al", r"2\. Al")],
)
async def test_a_name_opens_no_block_in_a_numbered_list(table, name, sent):
    await table.gm("game start", system="skill")
    await table.plain()  # a card has no numbered lists
    await table.gm("foe add", name="Imp")
    await table.ana("char set", name=name)
    await table.gm("fight start")
    await table.ana("attack")
    seen = await table.gm("round roll")
    assert any(f"\n1. {sent}, " in markup_of(message) for message in seen.messages), seen


async def test_a_negative_number_among_the_dice_is_left_alone(either_look):
    (message,) = (await either_look.ana("attack", damage="-3+d6", rolled="2 5")).messages
    assert "(-3+d6): -3 + 5" in markup_of(message)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("discord.com/invite/x", "discord\u200b.com/invite/x"),
        ("DiscordApp.com/invite/x", "DiscordApp\u200b.com/invite/x"),
        ("discord.gg/x", "discord\u200b.gg/x"),
        ("discord.gift/x", "discord\u200b.gift/x"),
        ("https://a.co", "https:\u200b//a.co"),
        ("<a@b.co>", r"\<a@b.co>"),
        ("<<a@b.co>", r"\<\<a@b.co>"),
        ("<a.b:/c>", r"\<a.b:/c>"),
        ("<+1 555 0100>", "<\u200b+1 555 0100>"),
        ("2 < 3 and 5 > 4 in Discord.", "2 < 3 and 5 > 4 in Discord."),
    ],
)
async def test_text_never_becomes_a_link(either_look, typed, sent):
    seen = await either_look.ana("roll", expression="d6", label=typed)
    assert sent in markup_of(seen.messages[0])
    assert typed in seen.public
