"""Counters, named fights, and the list of past fights."""

import json
from dataclasses import replace

import pytest

from bot.store import codec
from bot.store.records import JournalEntry
from bot.store.tables import journal
from rules.core.game import Counter, Game
from rules.errors import RuleError
from rules.validation import check_game


@pytest.fixture
async def people(table):
    gm, ana, bryn = (table.person(name) for name in ("Mara", "Ana", "Bryn"))
    await gm("game start")
    await ana("char set", name="Ana")
    await bryn("char set", name="Bryn")
    return gm, ana, bryn


async def test_counters_are_changed_listed_undone_and_removed(table, people):
    gm, ana, bryn = people
    assert "The party's Gold: 1,000" in await gm("counter", name="Gold", change="+1,000")
    assert "The party's Gold: 950 (-50)" in await ana("counter", name=" gold", change="− 50")
    assert "has only 950" in await ana("counter", name="gold", change="-951")
    assert "not a change" in await ana("counter", name="gold", change="+1,5")
    await ana("counter", name="gold", change="5")
    assert "955" in await ana.press("Add 5")
    await ana("undo")
    assert "Ana's arrows: 20" in await ana("counter", name="arrows", change="20")
    assert not (await bryn("counter", name="arrows", change="-1", who="Ana")).public
    assert "Bryn's XP: 100" in await gm("counter", name="XP", change="+100", who="each")
    await table.restart()
    assert "Counters: arrows 20; XP 100" in await ana("char show")
    assert "The party: Gold 950" in await bryn("counter")
    await ana("counter", name="arrows", change="remove")
    assert (await table.combatant("Ana")).counters == (Counter("XP", 100),)
    check_game(await table.game())


async def test_rests_refill_counters(table, people):
    gm, ana, _ = people
    assert "so it needs one" in await ana("counter", name="ki", reset="short")
    for name, reset in (("ki", "short"), ("slots", "extended"), ("arrows", "never")):
        assert ": 2/3" in await ana("counter", name=name, change="-1", max=3, reset=reset)
    for kind, values in (("short", [3, 2, 2]), ("extended", [3, 3, 2])):
        await gm("fight rest", kind=kind)
        assert [counter.value for counter in (await table.combatant("Ana")).counters] == values
    assert "4 did not fit" in await ana("counter", name="arrows", change="+5")


@pytest.mark.parametrize(
    "counters", [[Counter("a", -1)], [Counter("a", 4, 3)], [Counter("a", reset="short")], [Counter("a"), Counter("A")]]
)
def test_an_import_refuses_unsound_counters(counters):
    with pytest.raises(RuleError):
        check_game(Game(counters=tuple(counters)))


async def test_past_fights_are_listed_without_secrets_or_undone_ends(table, people):
    gm, ana, _ = people
    await gm("foe add", name="Imp", hp=5)
    await gm("foe add", name="Lich", hp=50, stats="hidden")
    assert "Fight 1 begins: The Crypt" in await gm("fight start", name="The Crypt")
    assert "The Crypt" in await ana("board")
    await gm("fight end")
    await gm("undo")
    assert "No fight has ended yet" in await ana("log", campaign=True)
    await gm("hp", change="-5", who="Imp")
    assert "The Crypt" in (await gm("fight end")).public
    for _ in range(10):
        await gm("fight start")
        await gm("fight end")
    recap = await ana("log", campaign=True)
    assert "11 fights since" in recap
    assert "1 won and 0 lost, in 11 rounds, with 1 foe down" in recap
    assert (await ana("log", campaign=True, fight=1)).menus == {"Get a fight's log": ["Fight 1: The Crypt"]}
    await ana("log", campaign=True)
    assert "1 round, won" in await ana.press("Older fights")
    log = (await (await ana.choose("Get a fight's log", "Fight 1: The Crypt")).files())["fight-1.txt"].decode()
    assert log.startswith("Fight 1: The Crypt")
    assert "Lich" not in log


async def test_an_import_carries_counters_and_lists_no_replaced_fight(table, people):
    gm, ana, _ = people
    await gm("counter", name="gold", change="=7")
    await gm("fight start", name="Kept")
    (data,) = (await (await gm("game export")).files()).values()
    await gm("fight end")
    await gm("fight start", name="Replaced")
    await gm("fight end")
    await gm("game import", file=("game.json", data))
    await gm.press("Replace")
    assert "Past fights" not in await ana("log", campaign=True)
    await gm("fight end")
    recap = await ana("log", campaign=True)
    assert recap.menus == {"Get a fight's log": ["Fight 1: Kept"]}
    assert "They share: gold 7" in recap


async def test_a_fight_that_ended_with_no_record_is_listed_with_its_date(table, people):
    """Release 0.1.0 kept nothing of how a fight went."""
    gm, ana, _ = people
    await gm("fight start")
    await gm("fight end")
    (row,) = await table.store.journal.steps(table.channel.id, most=1)
    entry = codec.encode("entry", JournalEntry, replace(row.entry, at=86_400, ended=None))
    async with table.store.database.engine.begin() as connection:
        await connection.execute(journal.update().where(journal.c.interaction == row.interaction).values(entry=entry))
    assert "Fight 1 (1970-01-02)" in await ana("log", campaign=True)


async def test_the_fights_of_a_game_that_an_import_replaced_stay_out_of_the_recap_after_a_move(table, people):
    gm = people[0]

    async def fight(name):
        await gm("fight start", name=name)
        await gm("fight end")

    async def move(log):
        (data,) = (await (await gm("game export")).files()).values()
        document = json.loads(data)
        if not log:
            del document["export"]["log"]
        await gm.press("Replace", on=await gm("game import", file=("game.json", json.dumps(document).encode())))
        return await gm("log", campaign=True)

    await fight("Old one")
    await move(log=False)
    await fight("New one")
    recap = await move(log=True)
    assert "New one" in recap and "Old one" not in recap
