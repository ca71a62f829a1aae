"""Damage in typed parts, wards and weakness, and powers that may be heals."""

import pytest

MIXED = "1d8[cold]+1d6[fire]"


@pytest.mark.parametrize(
    ("damage", "rolled", "stats", "dealt"),
    [
        (MIXED, "2 8 6", "immune fire", 8),
        (MIXED, "2 8 6", "resist 5 fire", 9),
        (MIXED, "2 8 1", "resist 5 fire", 8),
        (MIXED, "2 8 6", "resist 5 fire, resist 2 cold", 7),
        (MIXED, "2 3 6", "resist 5 all", 4),
        (MIXED, "2 8 6", "resist 5 all, resist 10 fire", 3),
        (MIXED, "2 8 6", "vulnerable 5 all", 19),
        (MIXED, "2 8 6", "immune fire and cold", 0),
        (MIXED, "3 8 6 1 2", "immune cold", 8),
        (MIXED, "10 1 2 1 1 1 1 1 1 1 1 1", "immune cold", 12),
        ("1d8[slashing]+1d6[fire]", "2 8 1", "immune fire", 8),
        ("1d8+1d6[fire]", "2 8 1", "immune fire", 8),
        ("1d8 [Slashing] + 1d6 Fire", "2 8 1", "immune fire", 8),
        ("1d8+3[slashing]+1d6[fire]+1", "2 8 1", "immune fire", 11),
        ("1d8[slashing]+5[fire]", "2 8", "immune fire", 8),
        ("1d8+3[fire]", "2 8", "immune fire", 0),
        ("1d8+1d6 fire", "2 8 1", "immune fire", 0),
        ("2d6 fire and cold", "2 3 4", "immune fire", 7),
        ("2d6 fire and cold", "2 3 4", "resist 5 fire, resist 2 cold", 2),
    ],
)
async def test_a_bracket_types_its_own_dice(table, damage, rolled, stats, dealt):
    await table.gm("foe add", name="Imp", hp=90, stats=stats)
    await table.ana("attack", damage=damage, rolled=rolled)
    assert await table.lost("Imp") == [dealt]


async def test_a_saved_power_and_a_sheet_keep_their_parts(table):
    await table.gm("foe add", name="Imp", hp=90, stats="immune fire")
    await table.ana("char set", damage=MIXED)
    assert MIXED in await table.bryn("power set", name="Frostfire", damage=MIXED)
    await table.restart()
    for player in (table.ana, table.bryn):
        assert MIXED in await player("attack", rolled="2 8 6")
    assert await table.lost("Imp") == [16]


async def test_odds_count_each_part(table):
    await table.gm("foe add", name="Imp", hp=90, stats="immune fire")
    await table.ana("char set")
    assert "15.2" in await table.gm("odds", as_="Ana", target="Imp", damage=MIXED)  # 3.38125 strikes of a d8
    assert "27.05" in await table.ana("odds", target="Imp", damage=MIXED)  # who knows of no immunity


@pytest.mark.parametrize("damage", ["(1d8[cold]+1d6[fire])x2", "1d8[cold]-1d4[fire]"])
async def test_types_that_cannot_be_parted_are_refused(table, damage):
    assert (await table.ana("attack", damage=damage)).refused("type")
    assert not (await table.game()).combatants


async def test_damage_by_hand_has_parts_too(table):
    await table.gm("foe add", name="Imp", hp=90, stats="immune fire")
    await table.gm("hp", who="Imp", change="-8[cold]+1d6[fire]")
    assert await table.lost("Imp") == [8]


@pytest.mark.parametrize(
    ("stats", "hits"), [("immune fire", 1), ("resist fire", 1), ("vulnerable fire", 2), ("immune fire and cold", 0)]
)
async def test_hits_count_as_the_part_that_the_target_is_weakest_against(table, stats, hits):
    await table.gm("game start", system="boxes")
    await table.gm("foe add", name="Imp", stats=stats)
    await table.ana("attack", damage=MIXED, rolled="15")
    assert await table.lost("Imp") == [hits]


@pytest.mark.parametrize(("stats", "dealt"), [("vulnerable 5 cold", 10), ("resist 5 cold", 5)])
async def test_weakness_halves_last(table, stats, dealt):
    await table.gm("foe add", name="Imp", hp=90, stats=stats)
    await table.ana("char set")
    await table.gm("effect add", who="Ana", name="weakened")
    await table.ana("attack", damage="16 cold", rolled="2")
    assert await table.lost("Imp") == [dealt]


async def test_weakness_halves_last_in_skill_combat(table):
    await table.gm("game start", system="skill")
    await table.gm("foe add", name="Imp", rank="solo", stats="vulnerable 10 cold")
    await table.ana("char set")
    await table.gm("fight start")
    await table.gm("effect add", who="Ana", name="weakened")
    await table.ana("attack", damage="1d8+4 cold")
    await table.gm("round roll", rolled="15")
    await table.gm("round resolve")
    assert await table.lost("Imp") == [2]  # half of 2 + 2


@pytest.mark.parametrize(("answer", "deed"), [("It heals", "heal"), ("It attacks", "attack")])
async def test_a_power_that_sounds_like_a_heal_asks_once(table, answer, deed):
    await table.ana("char set", hp=30)
    await table.ana("power set", name="Heal", damage="2d8")
    assert (await table.combatant("Ana")).sheet.powers == ()
    await table.ana.press(answer)
    await table.ana("power set", name="Heal", damage="3d8")
    (power,) = (await table.combatant("Ana")).sheet.powers
    assert (power.deed, str(power.damage)) == (deed, "3d8")


@pytest.mark.parametrize(
    ("options", "deed"),
    [
        ({"name": "Curse", "damage": "d8"}, "attack"),
        ({"name": "Healing Strike", "damage": "d8 radiant"}, "attack"),
        ({"name": "Cure Wounds", "damage": "d8", "traits": "heal"}, "heal"),
        ({"name": "Mend", "damage": "2d6 healing"}, "heal"),
    ],
)
async def test_a_power_that_is_clear_is_saved_at_once_and_new_dice_keep_what_it_does(table, options, deed):
    await table.ana("power set", **options)
    await table.ana("power set", name=options["name"], damage="d12")
    assert [power.deed for power in (await table.combatant("Ana")).sheet.powers] == [deed]


async def test_target_suggestions_look_at_the_powers_once(table, monkeypatch):
    await table.gm("foe add", name="Imp", count=40)
    looks = []
    monkeypatch.setattr("bot.commands.suggest._helps", looks.append)
    assert len(await table.gm.suggest("attack", "target", "imp")) == 25
    assert len(looks) == 1


@pytest.mark.parametrize(("more", "rolled"), [("10 fire", "2 8"), ("1d6 fire", "2 8 6")])
async def test_a_pasted_attack_keeps_the_type_of_its_added_damage(table, more, rolled):
    block = f"Cinder Hog Level 3 Brute HP 50 AC 15 Tusk (standard; at-will) +6 vs. AC; 1d8+4 damage plus {more} damage"
    await table.gm("game start")
    await table.ana("char set", hp=90, stats="immune fire")
    await table.gm.submit(await table.gm("foe paste"), text=block)
    await table.gm.press("Save and bring it in")
    await table.gm("attack", as_="Cinder Hog", rolled=rolled)
    assert await table.lost("Ana") == [12]


async def test_a_heal_spends_no_surge_of_someone_who_is_unhurt(table):
    await table.ana("char set", hp=40)
    await table.bryn("char set", hp=40)
    await table.ana("hp", change="-20")
    await table.ana("power set", name="Rally", traits="surge, close")
    await table.ana("use", power="Rally", target="party")
    assert [(one.health.left, one.surges_spent) for one in (await table.game()).party] == [(30, 1), (40, 0)]
