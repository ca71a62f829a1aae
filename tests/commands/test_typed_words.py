"""Names, durations and traits as people type them, and the advice when they cannot be read."""

import pytest

from rules.systems import SYSTEMS
from tests.powers import traits_of


@pytest.fixture
async def gm(table):
    await table.gm("game start", system="strikes")
    await table.ana("char set", hp=300)
    await table.bryn("char set", hp=300)
    await table.gm("foe add", name="Goblin Chief", hp=900)
    await table.gm("foe add", name="Goblins", count=12, hp=900)
    return table.gm


async def test_names_are_shortened_and_joined_with_and(table, gm):
    await gm("foe add", name="Salt and Pepper", hp=900)
    for typed, meant in {
        "the chief": "Goblin Chief",
        "gob 1": "Goblins 1",
        "goblin2": "Goblins 2",
        "gob 2 and the chief": "Goblins 2 and Goblin Chief",
        "gob 1, gob 2, and gob 3": "3 Goblins",
        "salt and pepper": "Salt and Pepper",
    }.items():
        assert f"Ana attacks {meant}:" in await table.ana("attack", target=typed, traits="area", rolled="2 1")
    assert "Which of them" in await table.ana("attack", target="the goblins")
    assert (await table.ana("attack", target="chief and goblins")).refused("only an area takes a group")
    await gm("attack", as_="gob 1 & gob 2", target="Ana")
    assert [foe.name for foe in (await table.game()).foes if foe.actions] == ["Goblins 1", "Goblins 2"]


async def test_a_near_miss_is_named_unless_it_is_hidden(table, gm):
    await gm("foe add", name="Lurker", hp=9, stats="hidden")
    assert (await table.ana("attack", target="the cheif")).refused("Did you mean Goblin Chief?")
    assert "“gobiln 2”. Did you mean Goblins 2?" in await table.ana("attack", target="chief and gobiln 2")
    assert "Lurker" not in await table.ana("attack", target="lurkr")
    assert "Did you mean Lurker?" in await gm("attack", as_="lurkr")


async def test_part_of_a_remembered_name_makes_no_blank_foe_unasked(table, gm):
    await gm("foe save", name="Cave Troll", hp=51)
    assert "Did you mean Cave Troll?" in (await gm("encounter add", name="Ford", foe="troll", count=2)).private
    assert "51" in await gm.press("Cave Troll")
    assert "Ford: Cave Troll ×2" in await gm("encounter show")
    await gm("foe save", name="Troll")
    assert "Troll (remembered" in await gm.press("A new foe")


async def test_a_foe_with_a_like_name_and_no_numbers_asks_first(table, gm):
    await gm("foe save", name="Cave Troll", hp=51)
    seen = await gm("foe add", name="Cave Trol")
    assert (seen.public, seen.buttons) == ("", ["Cave Troll", "A new foe"])
    assert (await gm.press("A new foe")).public == "Cave Trol appears."
    for options in ({"name": "Cave", "hp": 5}, {"name": "Cave Troll B"}):
        assert "appears" in await gm("foe add", **options)
    assert [foe.sheet.hp for foe in (await table.game()).foes[-3:]] == [None, 5, None]


async def test_part_of_a_remembered_name_finds_it_unless_someone_in_play_fits(table, gm):
    for name in ("Orc Raider", "Orc Chief"):
        await gm("foe save", name=name, hp=51)
    assert "Saved for Orc Raider" in await gm("power set", as_="raider", name="Axe", damage="d8")
    assert "Axe: d8" in await gm("foe show", name="raider")
    assert "could be Orc Chief or Orc Raider" in await gm("foe show", name="orc")
    assert "Did you mean Orc Raider?" in await gm("foe show", name="raidr")
    assert "Goblin Chief: 900" in await gm("foe show", name="chief")
    assert (await gm("foe remove", name="raider")).refused("give the whole name")
    assert "Orc" not in await table.ana("power list", as_="raider")


async def test_a_number_of_turns_is_no_name(gm):
    for typed in ({"until": "1 turn"}, {"until": "one turn"}, {"name": "dazed for a turn"}):
        assert "dazed (until the end of Ana's next turn)" in await gm(
            "effect add", **{"who": "Ana", "name": "dazed", **typed}
        )
    assert "slowed (for 2 rounds)" in await gm("power set", as_="Ana", name="Net", effect="slowed", until="2 turns")
    assert "round 2" in await gm("effect add", who="Ana", name="slowed", until="two rounds")


async def test_traits_and_stats_in_everyday_words(table, gm):
    for typed, traits in {
        "twice per encounter": ("encounter", "2 uses"),
        "once a day": ("daily",),
        "Twice an encounter": ("encounter", "2 uses"),
        "1/day": ("daily",),
        "3 times a day aoe": ("daily", "3 uses", "area"),
    }.items():
        await table.ana("power set", name="Blast", traits=typed)
        assert traits_of((await table.combatant("Ana")).sheet.powers[0]) == traits
    await table.ana("char set", stats="ac 17 +9 to hit")
    await table.ana("power set", name="Jab", traits="+11 to hit, fire")
    sheet = (await table.combatant("Ana")).sheet
    assert (sheet.stats, sheet.powers[1].bonus, traits_of(sheet.powers[1])) == ({"ac": 17, "attack": 9}, 2, ("fire",))


async def test_advice_fits_what_was_typed(table, gm):
    assert "after them: d12+3 greataxe." in await table.ana("attack", target="chief", damage="Greataxe d12+3")
    assert "and /attack needs none" in await table.ana("use", power="Fireball")
    assert "or give damage instead" in await table.ana("attack", power="Fireball")
    assert (await table.ana("effect remove", who="Ana", name="dazed")).refused("Ana is under no effect")
    await gm("game start", system="skill")
    assert "Did you mean Second Wind?" in await table.ana("use", power="secnod wind")


async def test_a_default_that_hides_the_sheets_damage_is_told_and_leaves_the_basic_attack_in_reach(table, gm):
    await table.bryn("power set", name="Smash", damage="2d8")
    assert "Smash, which keeps its own 2d8" in await table.bryn("char set", damage="d10")
    assert "(d10)" in await table.bryn("attack", target="chief", power="basic", rolled="2")


async def test_the_gm_is_asked_only_among_those_who_have_the_power(table, gm):
    await gm("power set", as_="chief and gob 2", name="Howl", damage="d4")
    await gm("power set", as_="Bryn", name="Howling Blade", damage="d4")
    assert (await gm("use", power="howl", target="Ana")).buttons == ["Goblin Chief", "Goblins 2"]
    assert (await gm("use", power="blade", target="chief")).acted == ["Bryn"]
    await gm("foe add", name="Lurker", hp=9, stats="hidden")
    await gm("power set", as_="Lurker", name="Pounce", damage="d4")
    assert (await gm("use", power="Pounce")).buttons == ["Lurker"]
    await gm("game start", system="skill")
    await gm("fight start")
    assert (await gm("use", power="howl", target="Ana")).buttons == ["Goblin Chief", "Goblins 2"]


@pytest.mark.parametrize("traits", ["personal", "self, no damage"])
async def test_a_personal_power_never_attacks(table, gm, traits):
    assert "default" not in await table.ana("power set", name="Rage", effect="+2 damage", traits=traits)
    assert "Ana uses Rage" in await table.ana("use", power="rage")
    assert (await table.ana("use", power="rage", target="chief")).refused("works only on Ana")
    assert [one.name for one in (await table.game()).combatants.values() if one.effects] == ["Ana"]


async def test_a_power_that_only_helps_makes_no_attack(table, gm):
    assert "makes no attack" in await table.ana("power set", name="Bless", effect="+2 damage", until="3 rounds")
    await table.ana("use", power="Bless", target="Bryn")
    bryn = await table.combatant("Bryn")
    assert (bryn.health.lost, [effect.name for effect in bryn.effects]) == (0, ["+2 damage"])
    for number, (options, deed, advised) in enumerate(
        [
            ({"effect": "regen 5, resist 5 fire"}, "utility", False),
            ({"effect": "blessed", "traits": "buff"}, "utility", False),
            ({"effect": "blessed"}, "attack", True),
            ({"effect": "+2 damage", "damage": "d8"}, "attack", True),
            ({"effect": "+2 damage", "traits": "no utility"}, "attack", True),
            ({"effect": "-2 damage"}, "attack", False),
            ({"effect": "+2 damage, dazed"}, "attack", False),
        ]
    ):
        seen = await table.bryn("power set", name=f"Power {number}", **options)
        assert ((await table.combatant("Bryn")).sheet.powers[-1].deed, "To help, give it no roll" in seen) == (
            deed,
            advised,
        )


async def test_an_effect_that_means_health_is_refused(table, gm):
    for effect in ("heal", "Heals 2d8+1", "healing", "regain 5 hp", "heal an ally"):
        assert (await table.ana("power set", name="Cure", damage="2d8", effect=effect)).refused("Make the power a heal")
    assert (await table.ana("power set", name="Ward", effect="5 temp hp")).refused("the trait temp")
    assert not (await table.combatant("Ana")).sheet.powers
    for effect in ("cannot heal", "healing halved"):
        assert "Saved" in await table.ana("power set", name="Wither", damage="d8", effect=effect)


@pytest.mark.parametrize(
    ("system", "foe", "character"),
    [("strikes", "ranks", "Roles"), ("boxes", "hit points", "hit points"), ("skill", "hit points", None)],
)
async def test_an_option_that_does_nothing_here_is_called_a_note(table, system, foe, character):
    await table.gm("game start", system=system)
    note, options = f"{foe} do nothing in {SYSTEMS[system].title}", {"hp": 20, "rank": "minion", "role": "brute"}
    assert note in (await table.gm("foe add", name="Orc", **options)).private
    assert note in (await table.gm("encounter add", name="Ford", foe="Imp", **options)).private
    assert "do nothing" not in await table.gm("foe edit", name="Orc", rank="normal")
    assert ("hit points do nothing" in await table.gm("foe add", name="Rat", hp_dice="d4")) == (system != "strikes")
    seen = await table.ana("char set", hp=30, role="striker")
    assert f"{character} do nothing in" in seen if character else "do nothing" not in seen


async def test_a_number_in_a_foes_name_points_to_count(gm):
    assert "add skeletons with 3" in (await gm("foe add", name="3 skeletons")).private
    assert "count" not in await gm("foe add", name="3rd Guard")


async def test_traits_and_stats_in_the_words_of_other_games(table, gm):
    for number, (typed, traits) in enumerate(
        {
            "half damage on a miss": ("half on miss",),
            "half damage on miss, bonus action": ("half on miss", "minor"),
            "half on a miss reaction": ("half on miss", "immediate"),
            "1/short rest": ("encounter",),
            "twice per long rest": ("daily", "2 uses"),
        }.items()
    ):
        await table.ana("power set", name=f"Power {number}", traits=typed)
        assert traits_of((await table.combatant("Ana")).sheet.powers[number]) == traits
    for typed, advice in {
        "2 targets": "write area",
        "two targets": "write area",
        "flanking": "Write advantage",
    }.items():
        assert advice in await table.ana("power set", name="Jab", traits=typed)
    for typed, advice in {
        "lvl 3": "goes in level",
        "hit points 30": "goes in hp",
    }.items():
        assert advice in await table.ana("char set", stats=typed)
    await table.ana("char set", stats="immune to poison and fire, resist 5 cold, acid, ac 17")
    sheet = (await table.combatant("Ana")).sheet
    assert sheet.tags == ("immune fire", "immune poison")
    assert sheet.stats == {"resist cold": 5, "resist acid": 5, "ac": 17}


async def test_me_and_all_name_people(table, gm):
    await table.ana("hp", who="me", change="-3")
    await table.ana("effect add", who="me and Bryn", name="prone")
    assert [(one.health.lost, len(one.effects)) for one in (await table.game()).party] == [(3, 1), (0, 1)]
    assert (await gm("hp", who="me", change="-3")).refused("Give a name")
    for typed in ("all goblins", "all of the goblins"):
        await gm("hp", who=typed, change="-1")
    assert [foe.health.lost for foe in (await table.game()).foes] == [0] + [2] * 12
    assert "write party, foes or a group's name" in await gm("hp", who="everyone", change="-1")
    await gm("foe add", name="Merrow", hp=9)
    assert (await gm("hp", who="me", change="-1")).harm == {"Merrow": 1}


async def test_part_of_a_name_finds_a_counter(table, gm):
    async def counters():
        return {one.name: one.value for one in (await table.combatant("Ana")).counters}

    await table.ana("counter", name="Potion of healing", change="=3")
    await table.ana("counter", name="potion", change="-1")
    assert await counters() == {"Potion of healing": 2}
    assert (await table.ana("counter", name="potion", change="+5")).buttons == ["Potion of healing", "A new counter"]
    await table.ana.press("Potion of healing")
    await table.ana("counter", name="potion", change="+1")
    await table.ana.press("A new counter")
    assert await counters() == {"Potion of healing": 7, "potion": 1}


@pytest.mark.parametrize("name", ["ongoing 5 healing", "ongoing 1d6 healing", "ongoing 2d0"])
async def test_healing_or_bad_dice_are_not_read_as_ongoing_damage(table, gm, name):
    assert "give a number or dice" in await gm("effect add", who="Goblin Chief", name=name, until="save")
    assert [effect.conditions for foe in (await table.game()).foes for effect in foe.effects] == [()]


async def test_a_newcomers_slips_are_named(table, gm):
    assert (await table.ana("power set", name="Burn", traits="recharge 2d6")).refused("dice")
    assert (await gm("foe add", name="Yeti", stats="resist 1d4 fire")).refused("cannot take those dice")
    assert "the trait no damage" in await table.ana("power set", name="Sleep", effect="unconscious")
    assert "foe:kobolds count:4" in await gm("encounter add", name="Cave", foe="4 kobolds", hp=5)
    await table.bryn("char set", hp=30)
    await table.bryn("hp", change="-5")
    assert "the trait heal" in await table.ana("attack", target="Bryn")


async def test_order_gives_the_initiative_in_hit_boxes_without_the_hidden(table):
    await table.gm("game start", system="boxes")
    for player in (table.ana, table.bryn):
        await player("char set", level=1)
    await table.gm("foe add", name="Orc")
    await table.gm("foe add", name="Lurker", stats="hidden")
    await table.gm("fight start", rolled="3 18 10 12")
    before = await table.store.load(table.channel.id)
    assert "Initiative: Bryn, Orc and Ana." in await table.gm("order")
    assert await table.store.load(table.channel.id) == before
