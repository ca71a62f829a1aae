"""Three evenings of one campaign, with a restart between them."""

from tests.commands.test_link_access import private_channel
from tests.commands.test_links import link, thread_in
from tests.table import is_board, labels, text_of, without_times


async def tap(person, channel, label):
    """Press the newest button with this label in a channel other than the table's own."""
    message = [one for one in person.history(channel) if label in labels(one) and not is_board(one)][-1]
    return await person._watching(channel, person.actor.click(message, label=label))


def seen_by(person, *channels):
    return without_times("\n".join(text_of(message) for channel in channels for message in person.history(channel)))


async def test_a_campaign_of_three_evenings(table):
    table, gm, ana, bryn = table, table.gm, table.ana, table.bryn
    prep, dungeon = await private_channel(table, "prep", gm), table.guild.create_text_channel("dungeon")
    forum = table.guild.create_forum_channel("tales")
    await gm("game start")
    await ana("char set", name="Vex", hp=300)
    await bryn("char set", name="Tor", hp=300)
    await table.env.settle()
    post = await thread_in(table, forum)
    for place in (prep, dungeon, post):
        assert "now plays" in await link(table, place)

    before = await table.game()
    await gm("encounter add", prep, name="Road", foe="Bandit", count=2, hp=5)
    await gm("encounter add", prep, name="Crypt", foe="Skeleton", count=3, hp=5)
    await gm("encounter add", prep, name="Throne", foe="Lich", hp=977, level=8)
    await gm("power set", prep, name="Drain", damage="2d8", as_="Lich")
    assert await table.game() == before

    # The first evening, at the table
    await gm("encounter start", name="Road")
    await gm("fight start", rolled="20 1")
    assert "I swing low" in (await ana("attack", target="Bandit 1", say="I swing low", rolled="4 6 6")).public
    await gm("foe save", prep, name="Skeleton", hp=6)
    await gm("undo")
    assert not (await table.combatant("Bandit 1")).health.lost
    await gm("hp", who="foes", change="=0")
    await gm("fight end")
    await ana("counter", name="gold", change="+50", who="party")
    assert "Skeleton" not in seen_by(ana, table.channel)
    await table.restart()

    # The second, in #dungeon, with Tor lent to Ana
    blind = await ana("check", dungeon, skill="perception", show="blind")
    assert "d20" not in blind
    assert "d20" in (await tap(gm, dungeon, "Open")).private
    await bryn("char lend", dungeon, to=ana)
    await gm("encounter start", dungeon, name="Crypt")
    await tap(gm, dungeon, "Start, and show its name")
    assert (await table.combatant("Skeleton 1")).health.maximum == 6
    await gm("encounter start", prep, name="Road")
    assert len((await table.game()).foes) == 5
    assert "Tor" in (await ana("attack", dungeon, target="Bandit 2", as_="Tor")).public
    assert [any(map(is_board, place.history())) for place in (dungeon, prep)] == [True, False]
    await gm("fight end", dungeon)
    await bryn("char lend", dungeon)
    assert "Lich" not in seen_by(ana, table.channel, dungeon)
    await table.restart()

    # The third, by post
    await gm("game settings", post, name="turn_timeout", value="2 days")
    await gm("encounter start", post, name="Throne")
    await gm("order", post, names="Vex")
    await gm("fight start", post, rolled="20 1")
    assert [power.name for power in (await table.combatant("Lich")).sheet.powers] == ["Drain"]
    await table.restart()
    passed = await table.wait(days=2, minutes=1)
    assert passed.acting == ["Tor"]
    assert {message.channel.id for message in passed.messages} == {post.id}
    assert "Vex's turn" in (await gm("undo", post)).public
    await gm("fight end", post)

    recap = (await bryn("log", campaign=True)).private
    assert [name in recap for name in ("Road", "Crypt", "Throne")] == [False, True, False]
    assert "50" in await bryn("counter", post)
    assert "977" not in seen_by(ana, table.channel, dungeon, post)
