"""Damage in typed parts, wards and weakness, and powers that may be heals."""

import pytest

MIXED = "1d8[cold]+1d6[fire]"


async def lost(table, name):
    return (await table.combatant(name)).health.lost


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
async def test_a_bracket_types_its_own_dice(cards, damage, rolled, stats, dealt):
    await cards.gm("foe add", name="Imp", hp=90, stats=stats)
    await cards.ana("attack", damage=damage, rolled=rolled)
    assert await lost(cards, "Imp") == dealt


async def test_a_saved_power_and_a_sheet_keep_their_parts(cards):
    await cards.gm("foe add", name="Imp", hp=90, stats="immune fire")
    await cards.ana("char set", damage=MIXED)
    assert MIXED in await cards.bryn("power set", name="Frostfire", damage=MIXED)
    await cards.restart()
    for player in (cards.ana, cards.bryn):
        assert MIXED in await player("attack", rolled="2 8 6")
    assert await lost(cards, "Imp") == 16


async def test_odds_count_each_part(cards):
    await cards.gm("foe add", name="Imp", hp=90, stats="immune fire")
    await cards.ana("char set")
    assert "15.2" in await cards.gm("odds", as_="Ana", target="Imp", damage=MIXED)  # 3.38125 strikes of a d8
    assert "27.05" in await cards.ana("odds", target="Imp", damage=MIXED)  # who knows of no immunity


@pytest.mark.parametrize("damage", ["(1d8[cold]+1d6[fire])x2", "1d8[cold]-1d4[fire]"])
async def test_types_that_cannot_be_parted_are_refused(cards, damage):
    assert "type" in (await cards.ana("attack", damage=damage)).private
    assert not (await cards.game()).combatants


async def test_damage_by_hand_has_parts_too(cards):
    await cards.gm("foe add", name="Imp", hp=90, stats="immune fire")
    await cards.gm("hp", who="Imp", change="-8[cold]+1d6[fire]")
    assert await lost(cards, "Imp") == 8


@pytest.mark.parametrize(
    ("stats", "halves"), [("immune fire", 2), ("resist fire", 2), ("vulnerable fire", 4), ("immune fire and cold", 0)]
)
async def test_hits_count_as_the_part_that_the_target_is_weakest_against(cards, stats, halves):
    await cards.gm("game start", system="boxes")
    await cards.gm("foe add", name="Imp", stats=stats)
    await cards.ana("attack", damage=MIXED, rolled="15")
    assert await lost(cards, "Imp") == halves


@pytest.mark.parametrize(("stats", "dealt"), [("vulnerable 5 cold", 10), ("resist 5 cold", 5)])
async def test_weakness_halves_last(cards, stats, dealt):
    await cards.gm("foe add", name="Imp", hp=90, stats=stats)
    await cards.ana("char set")
    await cards.gm("effect add", who="Ana", name="weakened")
    await cards.ana("attack", damage="16 cold", rolled="2")
    assert await lost(cards, "Imp") == dealt


async def test_weakness_halves_last_in_skill_combat(cards):
    await cards.gm("game start", system="skill")
    await cards.gm("foe add", name="Imp", rank="solo", stats="vulnerable 10 cold")
    await cards.ana("char set")
    await cards.gm("fight start")
    await cards.gm("effect add", who="Ana", name="weakened")
    await cards.ana("attack", damage="1d8+4 cold")
    await cards.gm("round roll", rolled="15")
    await cards.gm("round resolve")
    assert await lost(cards, "Imp") == 2  # half of 2 + 2


@pytest.mark.parametrize(("answer", "deed"), [("It heals", "heal"), ("It attacks", "attack")])
async def test_a_power_that_sounds_like_a_heal_asks_once(cards, answer, deed):
    await cards.ana("char set", hp=30)
    await cards.ana("power set", name="Heal", damage="2d8")
    assert (await cards.combatant("Ana")).sheet.powers == ()
    await cards.ana.press(answer)
    await cards.ana("power set", name="Heal", damage="3d8")
    (power,) = (await cards.combatant("Ana")).sheet.powers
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
async def test_a_power_that_is_clear_is_saved_at_once_and_new_dice_keep_what_it_does(cards, options, deed):
    await cards.ana("power set", **options)
    await cards.ana("power set", name=options["name"], damage="d12")
    assert [power.deed for power in (await cards.combatant("Ana")).sheet.powers] == [deed]


async def test_target_suggestions_look_at_the_powers_once(cards, monkeypatch):
    await cards.gm("foe add", name="Imp", count=40)
    looks = []
    monkeypatch.setattr("bot.commands.suggest._helps", looks.append)
    assert len(await cards.gm.suggest("attack", "target", "imp")) == 25
    assert len(looks) == 1


@pytest.mark.parametrize(("more", "rolled"), [("10 fire", "2 8"), ("1d6 fire", "2 8 6")])
async def test_a_pasted_attack_keeps_the_type_of_its_added_damage(cards, more, rolled):
    block = f"Cinder Hog Level 3 Brute HP 50 AC 15 Tusk (standard; at-will) +6 vs. AC; 1d8+4 damage plus {more} damage"
    await cards.gm("game start")
    await cards.ana("char set", hp=90, stats="immune fire")
    await cards.gm.submit(await cards.gm("foe paste"), text=block)
    await cards.gm.press("Save and bring it in")
    await cards.gm("attack", as_="Cinder Hog", rolled=rolled)
    assert await lost(cards, "Ana") == 12


async def test_a_heal_spends_no_surge_of_someone_who_is_unhurt(cards):
    await cards.ana("char set", hp=40)
    await cards.bryn("char set", hp=40)
    await cards.ana("hp", change="-20")
    await cards.ana("power set", name="Rally", traits="surge, close")
    await cards.ana("use", power="Rally", target="party")
    assert [(one.health.left, one.surges_spent) for one in (await cards.game()).party] == [(30, 1), (40, 0)]
