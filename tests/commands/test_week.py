"""A week on a role-play server of twenty characters, in each system."""

import pytest

from bot.store.checking import game_damage
from rules.core.scenes import fighters
from rules.systems import SYSTEMS

NAMES = "Cato Edda Fen Gil Hana Ivo Juno Kit Lio Mira Nox Orla Pim Quin Rua Sef".split()  # noqa: SIM905


class Week:
    def __init__(self, table, system):
        self.table, self.gm, self.system = table, table.gm, system
        self.people = {"Ana": table.ana, "Bryn": table.bryn, "Dov": table.dov, "Elvae": table.elvae}
        self.people |= {name: table.person(name) for name in NAMES}

    async def here(self, place):
        return (await self.table.stored(place)).here

    async def lost(self, place, name):
        return next(one for one in (await self.here(place)).combatants.values() if one.name == name).health.lost

    async def strike_and_fix(self, place, name, wrong, right):
        """A sure hit by this system's rules, which the GM moves to another target."""
        person, gm = self.people[name].at(place), self.gm.at(place)
        if self.system == "skill":
            await person("attack", target=wrong)
            await gm("round roll", rolled="19")
            assert "Correction" in await gm("fix", who=name, target=right)
            await gm("round resolve")
        else:
            sure = {"rolled": "5 2 2 2"} if self.system == "strikes" else {"rolled": "19", "traits": "ranged"}
            assert (await person("attack", target=wrong, **sure)).harm.keys() == {wrong}
            assert "Correction" in await gm("fix", target=right)

    async def undo_and_fix(self, place, name, wrong, right):
        """A blow that is undone, and then one at the wrong target that is fixed. No other scene notices."""
        gm, number, whole = self.gm.at(place), (await self.table.stored(place)).scene, await self.table.game()
        before = await self.lost(place, wrong), await self.lost(place, right)
        await gm("hp", who=wrong, change="-1")
        assert "Undone" in await gm("undo")
        assert await self.table.game() == whole
        await self.strike_and_fix(place, name, wrong, right)
        assert await self.lost(place, wrong) == before[0] and await self.lost(place, right) > before[1]
        others = [
            {key: one for key, one in game.scenes.items() if key != number} for game in (whole, await self.table.game())
        ]
        assert others[0] == others[1]


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_week(table, system):
    week, gm, ana = Week(table, system), table.gm, table.ana

    # Monday: characters, and three fights at once.
    await gm("game start", system=system)
    await gm("game settings", name="turn_reminder", value="12h")
    for person in week.people.values():
        await person("char set", hp=40)
    crypt, tavern = await table.thread("Crypt"), await table.thread("Tavern")
    road = await table.post(table.guild.create_forum_channel("quests"), "Road")
    await gm("scene start", channel=road, of=table.channel)
    casts = {crypt: ("Ana", "Bryn", "Cato"), tavern: ("Dov", "Edda", "Fen"), road: ("Gil", "Hana")}
    for place, cast in casts.items():
        for name in cast:
            await week.people[name]("roll", channel=place, expression="d20")
        await gm("foe add", channel=place, name="Imp", count=2, hp=60, rank="elite")
        assert {one.name for one in (await gm("fight start", channel=place)).after.here.party} == set(cast)

    # Tuesday: a private scene, and a friendly duel in the channel.
    await table.restart(hours=20)
    lair = await table.thread("Zzyx lair", [gm, table.elvae])
    await gm("foe add", channel=lair, name="Zzyx", count=2, hp=60, rank="elite")
    await gm.at(lair).press("A scene of its own")
    await gm("fight start", channel=lair, with_="Elvae")
    await gm("fight start", with_="Ivo", against="Juno, Kit", friendly=True)
    assert len(dict(fighters(await table.game()))) == 5

    # Wednesday: an undo and a fix in each.
    await table.wait(hours=11)
    for place, cast in casts.items():
        await week.undo_and_fix(place, cast[0], "Imp 1", "Imp 2")
    await week.undo_and_fix(lair, "Elvae", "Zzyx 1", "Zzyx 2")
    await week.undo_and_fix(table.channel, "Ivo", "Juno", "Kit")

    # Thursday: Ana is wounded in the crypt, and goes to the road.
    await table.restart(days=1)
    wounded = (await gm("hp", channel=crypt, who="Ana", change="-2")).health("Ana")
    await ana("fight join", channel=road)
    await ana.at(road).press("Take Ana out of it")
    moved = await ana.at(road).press("Bring Ana here")
    assert moved.health("Ana").lost >= wounded.lost > 0 and moved.health("Ana").unit == wounded.unit
    assert [one.name for one in (await week.here(crypt)).party] == ["Bryn", "Cato"]
    listed = (await ana("scene list")).private
    assert all(name in listed for name in ("Crypt", "Tavern", "Road")) and "Zzyx" not in listed

    # Friday: XP for all, wherever they are.
    await gm("counter", name="XP", change="+250", who="everyone")
    assert [one.counters[0].value for one in (await table.game()).party] == [250] * 20

    # Sunday: every fight ends.
    await table.restart(days=2)
    for place in (*casts, lair, table.channel):
        if "End it" in (await gm("fight end", channel=place)).buttons:
            await gm.at(place).press("End it")
    game = await table.game()
    assert not dict(fighters(game)) and sorted(one.name for one in game.party) == sorted(week.people)
    assert {one.name for one in game.party if one.health.lost} == {"Ana"}
    assert all(one.side == "party" and one.counters[0].value == 250 for one in game.party)
    assert "4 fights" in await ana("log", campaign=True) and "5 fights" in await table.elvae("log", campaign=True)
    assert [damage async for damage in game_damage(table.store, table.channel.id)] == []
