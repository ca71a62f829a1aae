"""What changes the attack roll, the words that work, and a table's own."""

import pytest

from bot.files.export import read_export
from rules.systems import SYSTEMS
from tests.table import GM_ONLY

CHAIN = "10 4 8 2 3 2 5 4"


@pytest.fixture
async def fight(table):
    await table.gm("foe add", name="Ogre", hp=500)
    await table.ana("char set", hp=40, stats="str +3, spell power 2")
    await table.bryn("char set", hp=40)
    return table


@pytest.fixture
async def to_hit(fight):
    await fight.gm("game settings", name="to_hit", value="on")
    return fight


async def dealt(table, rolled, **options):
    """The damage of an attack that takes just these dice."""
    seen = await table.ana("attack", rolled=rolled, **options)
    assert seen.acted == ["Ana"] and "The bot rolled" not in seen, seen
    return sum(seen.harm.values())


@pytest.mark.parametrize(
    ("bonus", "rolled", "damage"),
    [(1, "4 1 1 1", 3), (1, "9 1 1 1 1 1", 5), (-1, "2", 0), (1, "1 5", 0), (-3, CHAIN, 35), (99, "2 1 1 1 1 1", 5)],
)
async def test_a_bonus_moves_the_row_but_never_a_natural_crit_or_fail(to_hit, bonus, rolled, damage):
    assert await dealt(to_hit, rolled, bonus=bonus) == damage


async def test_effects_move_the_row_too_and_4es_conditions_do_not(to_hit):
    await to_hit.gm("effect add", who="Ana", name="blinded, prone, +2 attack")
    await to_hit.gm("effect add", who="Ogre", name="dazed, +1 defences")
    assert await dealt(to_hit, "4 1 1 1") == 3
    assert "4 + 2 (bonus) - 1 (defences) = 5" in await to_hit.ana("attack", rolled="4")


async def test_each_target_of_an_area_reads_its_own_row(to_hit):
    await to_hit.gm("foe add", name="Imp", hp=50)
    await to_hit.gm("effect add", who="Imp", name="+3 defences")
    seen = await to_hit.ana("attack", target="Imp, Ogre", traits="area", rolled="5 1 2 4")
    assert seen.harm == {"Ogre": 7, "Imp": 1}
    assert "Imp's defences leave one strike" in seen


async def test_advantage_and_disadvantage_keep_one_of_two_dice_and_cancel(to_hit):
    assert await dealt(to_hit, "1 2 6", traits="advantage") == 6
    await to_hit.ana("effect add", who="Ana", name="disadvantage")
    assert await dealt(to_hit, "10 2 6") == 6
    assert await dealt(to_hit, "2 6", traits="advantage") == 6


async def test_a_bonus_to_hit_in_traits_is_just_that_bonus(to_hit):
    await to_hit.ana("power set", name="Aimed", traits="+1 to hit")
    assert await dealt(to_hit, "4 1 1 1") == 3


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("effect add", {"who": "Ana", "name": "+1 attack"}),
        ("effect add", {"who": "Ogre", "name": "+1 defences"}),
        ("power set", {"name": "Jab", "bonus": 1}),
        ("power set", {"name": "Jab", "traits": "advantage"}),
        ("power set", {"name": "Sand", "effect": "disadvantage"}),
        ("attack", {"traits": "disadvantage"}),
    ],
)
async def test_whatever_needs_to_hit_says_so_and_offers_the_gm_a_tap(fight, command, options):
    assert "“to hit” is off" in await fight.ana(command, **options)
    assert await dealt(fight, "4 1 1") == 2
    assert (await fight.ana.press("GM: turn on to hit")).refused(GM_ONLY)
    assert (await fight.gm.press("GM: turn on to hit")).after.game.settings == {"to_hit": "on"}
    assert "setting “to hit”" not in await fight.ana(command, **options)


async def test_a_typed_bonus_is_refused_while_to_hit_is_off(fight):
    refusal = await fight.ana("attack", bonus=1)
    assert refusal.refused("setting “to hit”") and not refusal.buttons
    await fight.ana("attack", rolled="4 1 1")
    assert (await fight.gm("fix", bonus=1)).refused("setting “to hit”")
    assert (await fight.gm("attack", as_="Ana", bonus=1)).refused("setting “to hit”")
    assert (await fight.gm.press("Turn on to hit")).after.game.settings == {"to_hit": "on"}


async def test_fix_adds_advantage_and_keeps_everyones_dice(to_hit):
    await to_hit.ana("attack", rolled="4 5 6")
    fixed = await to_hit.gm("fix", bonus=1)
    assert "5 + 6 +" in fixed and fixed.public.count("(d6)") == 2
    assert "d10: 4 and " in await to_hit.gm("fix", traits="advantage")


@pytest.mark.parametrize(("rolled", "damage"), [("5 1 4 6", 6), (CHAIN, 25)])
@pytest.mark.parametrize("as_effect", [False, True], ids=["stat", "effect"])
async def test_armor_comes_off_each_strike_after_the_crit(fight, as_effect, rolled, damage):
    if as_effect:
        await fight.gm("effect add", who="Ogre", name="Armour 2")
    else:
        await fight.gm("foe edit", name="Ogre", stats="armor 2")
    assert await dealt(fight, rolled) == damage


async def test_armor_meets_the_first_part_and_the_best_counts(fight):
    await fight.gm("foe edit", name="Ogre", stats="armor 3")
    await fight.gm("effect add", who="Ogre", name="armor 2")
    assert await dealt(fight, "2 1 4", damage="d6[cold]+d4[fire]") == 4
    await fight.gm("effect add", who="Ogre", name="-2 armor")
    assert await dealt(fight, "2 6") == 5


async def test_a_foes_armor_and_wards_are_its_secret(fight):
    await fight.gm("foe edit", name="Ogre", stats="armor 2, resist 1 slashing")
    seen = await fight.ana("attack", damage="d6 slashing", rolled="5 1 4 6")
    assert "11, but Ogre takes 5" in seen and "armor" not in seen and "resist" not in seen
    assert "11.83" in await fight.ana("odds", target="Ogre")
    assert "11.83" not in await fight.gm("odds", target="Ogre", as_="Ana")
    # A question about a near miss would tell that someone has such a ward.
    assert (await fight.ana("attack", damage="d6 slashng")).acted == ["Ana"]


async def test_an_older_sheets_armor_stays_a_number_for_checks(table):
    export = """{"format": 2, "export": {"game": {"combatants": {"1": {"id": 1, "name": "Ana", "side": "party",
        "sheet": {"stats": {"armor": 17}, "powers": [{"name": "Cut", "effect": "ongoing d4"}]}}},
        "order": [1], "last_id": 1}}}"""
    await table.gm("game import", file=("game.json", export.encode()))
    await table.gm("foe add", name="Imp")
    assert (await table.gm("attack", as_="Imp", rolled="2 6")).harm == {"Ana": 6}
    assert "27" in await table.gm("check", as_="Ana", skill="armor", rolled="10")
    assert (await table.combatant("Ana")).sheet.powers[0].effect.conditions == ()
    await table.gm("char set", name="Ana", stats="armor 2")
    assert (await table.gm("attack", as_="Imp", rolled="2 6")).harm == {"Ana": 4}
    assert len((await table.combatant("Ana")).sheet.stats) == 1


WORDS = [
    ("+1 strike", "2 3 4", 7),
    ("+1 strike", "1 5", 0),
    ("-1 strike", "2 3", 3),
    ("-1 strike", "5 3 4", 7),
    ("+1d6 damage", "3 1 2 6", 9),
    ("+2d4 damage", "1 5", 0),
    ("double damage", "3 1 2", 6),
    ("half damage", "3 1 2", 1),
    ("double damage, +1d6 damage", "3 1 2 6", 18),
]


@pytest.mark.parametrize(("word", "rolled", "damage"), [*WORDS, ("crit x3", CHAIN, 29), ("Crit ×3", CHAIN, 29)])
async def test_a_trait_changes_the_attack(fight, word, rolled, damage):
    await fight.ana("power set", name="Jab", traits=word)
    assert await dealt(fight, rolled) == damage


@pytest.mark.parametrize(("word", "rolled", "damage"), WORDS)
async def test_an_effect_changes_the_attack(fight, word, rolled, damage):
    await fight.ana("effect add", who="Ana", name=word)
    assert await dealt(fight, rolled) == damage


async def test_extra_dice_may_have_a_type_and_a_mob_has_its_words(fight):
    await fight.gm("foe edit", name="Ogre", stats="immune fire")
    await fight.ana("effect add", who="Ana", name="+1d6 fire damage")
    assert await dealt(fight, "2 3 6") == 3
    await fight.gm("foe add", name="Imp", count=2)
    await fight.gm("power set", name="Claws", traits="+1 strike", as_="Imp")
    await fight.bryn("char set", stats="armor 1")
    assert (await fight.gm("attack", as_="Imp", target="Bryn", rolled="2 3 4 2 5 6")).harm == {"Bryn": 14}


async def test_ongoing_damage_and_regeneration_are_rolled_each_turn_and_take_no_entered_die(fight):
    await fight.gm("hp", who="Ogre", change="-100")
    await fight.gm("foe edit", name="Ogre", stats="regen 2d6")
    await fight.gm("effect add", who="Bryn", name="ongoing d4")
    await fight.gm("fight start", rolled="20 1")
    taken, healed = set(), set()
    for _ in range(8):
        bitten = await fight.ana("attack", rolled="1 5")
        taken.add(bitten.harm["Bryn"])
        assert f"d4: {bitten.harm['Bryn']}" in bitten.public
        regenerated = await fight.bryn("next")
        healed.add(-regenerated.harm["Ogre"])
        assert "2d6" not in regenerated
        await fight.gm("next")
    assert len(taken) > 1 and taken <= {1, 2, 3, 4}
    assert len(healed) > 1 and healed <= set(range(2, 13))


@pytest.mark.parametrize(
    ("damage", "shown", "total"),
    [
        ("d10+str", "d10+str", 8),
        ("d10 + Strength fire", "d10+str fire", 8),
        ("str+d10-level", "d10+str-level", 7),
        ("d10+spell power+1", "d10+1+spell power", 8),
        ("d10+str[cold]+2[fire]", "d10+str[cold]+2[fire]", 10),
    ],
)
async def test_damage_adds_any_number_on_the_sheet(fight, damage, shown, total):
    assert shown in await fight.ana("power set", name="Axe", damage=damage)
    assert await dealt(fight, "2 5") == await dealt(fight, "2 5", damage=damage) == total


async def test_damage_follows_the_sheet_and_refuses_what_that_lacks(fight):
    await fight.ana("char set", damage="d10+str")
    await fight.ana("char set", stats="str -1")
    assert await dealt(fight, "2 5") == 4
    assert (await fight.bryn("attack", damage="d10+str")).refused("as in str +2")
    assert (await fight.ana("attack", damage="d10+str*2")).refused("only be added")
    assert "d6+dex" in await fight.bryn("char set", damage="d6+dex", stats="dex +2")


@pytest.mark.parametrize(
    ("ward", "damage", "total"),
    [
        ("resist 3 slashing", "d8 slashing", 5),
        ("resist 3 slashing and piercing", "d8 Piercing damage", 5),
        ("resist 3 slashing", "d8 crushing", 8),
        ("vulnerable 5 holy", "d8[slashing]+1[holy]", 14),
        ("immune to slashing", "d8[slashing]+1[holy]", 1),
        ("immune to fire", "d8 fire sword", 0),
    ],
)
@pytest.mark.parametrize("as_effect", [False, True], ids=["stat", "effect"])
async def test_any_word_can_be_a_damage_type(fight, as_effect, ward, damage, total):
    await (
        fight.gm("effect add", who="Ogre", name=ward) if as_effect else fight.gm("foe edit", name="Ogre", stats=ward)
    )
    assert await dealt(fight, "2 8", damage=damage) == total


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("foe edit", {"name": "Ogre", "stats": "resist 3 fier"}),
        ("foe edit", {"name": "Ogre", "damage": "d6 fier"}),
        ("power set", {"name": "Bolt", "damage": "d6 fier", "as_": "Ana"}),
        ("effect add", {"who": "Ogre", "name": "vulnerable 5 fier"}),
        ("rules word", {"name": "burning", "means": "ongoing d4 fier"}),
        ("hp", {"who": "Ogre", "change": "-5", "type": "fier"}),
        ("attack", {"as_": "Ana", "damage": "d6 fier", "rolled": "2 1"}),
    ],
)
async def test_a_near_miss_of_a_known_type_asks(fight, command, options):
    assert (await fight.gm(command, **options)).refused("Did you mean fire?")
    mended = await fight.gm.press("Fire")
    assert "fire" in mended and "fier" not in mended
    await fight.gm(command, **options)
    assert "fier" in await fight.gm.press("Keep fier")


async def a_round(table, system, power):
    """Ana uses the power, if any, and play comes round to her again."""
    if power:
        seen = await table.ana("use", power=power, target="Ogre")
    if system == "skill":
        await table.gm("declare", text="waits", kind="move", as_="Ogre")
        await table.gm("round roll")
        seen = await table.gm("round resolve")
        await table.gm("next")
        return seen
    if not power or system == "boxes":
        await table.gm("next")
    while await table.acting() != ["Ana"]:
        await table.gm("next")
    return seen if power else None


@pytest.fixture(params=SYSTEMS)
async def system(table, request):
    await table.gm("game start", system=request.param)
    await table.gm("foe add", name="Ogre", hp=500, stats="boxes 99, hits 99, ac 1")
    await table.ana("char set", hp=40, stats="str +3")
    await table.gm("fight start")
    while "Ana" not in await table.acting():
        await table.gm("next")
    return request.param


async def test_a_cooldown_lasts_its_users_next_turns(table, system):
    await table.ana("power set", name="Nova", traits="ranged, cooldown 2 turns")
    spent = []
    for power in ("Nova", None, None):
        await a_round(table, system, power)
        spent.append("Nova" in (await table.combatant("Ana")).spent)
    assert spent == [True, True, False]


async def test_a_cost_spends_its_counter_and_too_little_warns(table, system):
    await table.ana("counter", name="Mana", change="=7")
    await table.gm("counter", name="Hi-Potions", change="=2", who="party")
    await table.ana("power set", name="Bolt", traits="ranged, costs 5 mana, costs a hi-potion")
    assert "had only" not in await a_round(table, system, "Bolt")
    game = await table.game()
    assert (game.party[0].counters[0].value, game.counters[0].value) == (2, 1)
    assert "had only 2 Mana" in await a_round(table, system, "Bolt")
    assert (await table.combatant("Ana")).counters[0].value == 0


async def test_own_types_and_stats_in_damage_work_in_every_system(table, system):
    await table.gm("foe edit", name="Ogre", stats="immune slashing")
    await table.ana("power set", name="Cut", damage="d10+str slashing", traits="ranged, 5 attacks")
    await table.ana("power set", name="Thump", damage="d10+str", traits="ranged, 5 attacks")
    await a_round(table, system, "Cut")
    assert await table.lost("Ogre") == [0]
    await a_round(table, system, "Thump")
    assert await table.lost("Ogre") != [0]
    assert (await table.gm("hp", who="Ogre", change="-1", type="slashing")).harm == {}


async def test_a_cost_is_never_a_default_and_comes_back_with_undo_fix_and_a_friendly_fight(fight):
    async def mana():
        return (await fight.combatant("Ana")).counters[0].value

    await fight.ana("char set", damage="d4")
    assert "no counter mana" in await fight.ana("power set", name="Bolt", traits="costs 5 mana")
    await fight.ana("counter", name="mana", change="=20")
    await fight.gm("fight start", friendly=True)
    await fight.ana("attack")
    assert await mana() == 20
    await fight.ana("attack", power="Bolt")
    await fight.gm("fix", damage="d8")
    assert await mana() == 15
    await fight.gm("undo")
    assert await mana() == 20
    await fight.gm("combo", as_="Ana", with_="Bryn", power="Bolt")
    assert await mana() == 15
    await fight.gm("fight end")
    assert await mana() == 20
    await fight.ana("power set", name="Bolt", traits="no costs")
    assert (await fight.combatant("Ana")).sheet.default_power.name == "Bolt"


async def test_a_word_means_its_conditions_wherever_an_effect_is_named(to_hit):
    async def conditions(name):
        return [(one.kind, one.dice) for effect in (await to_hit.combatant(name)).effects for one in effect.conditions]

    await to_hit.bryn("power set", name="Gash", effect="bleeding", until="save")
    await to_hit.gm("effect add", who="Ana", name="Blind")
    await to_hit.gm("rules word", name="Bleeding", means="ongoing d4")
    await to_hit.gm("rules word", name="blinded", means="disadvantage")
    assert await dealt(to_hit, "10 2 6") == 6
    await to_hit.bryn("attack", rolled="2 1")
    assert await conditions("Ogre") == [("ongoing", "d4")]
    await to_hit.gm("rules word", name="bleeding", means="ongoing d6 and half damage")
    await to_hit.gm("effect add", who="Bryn", name="badly bleeding")
    assert await conditions("Ogre") == await conditions("Bryn") == [("ongoing", "d6"), ("half damage", "")]
    await to_hit.gm("rules word", name="bleeding", means="none")
    assert await conditions("Ogre") == []
    await to_hit.gm("undo")
    assert await conditions("Ogre") == [("ongoing", "d6"), ("half damage", "")]
    await to_hit.gm("effect remove", who="Ogre", name="bleeding")
    assert await to_hit.effects("Ogre") == []


async def test_a_helpful_word_makes_a_power_a_help(to_hit):
    await to_hit.gm("rules word", name="blessed", means="+1 attack")
    await to_hit.bryn("power set", name="Bless", effect="blessed")
    assert (await to_hit.bryn("use", power="Bless", target="Ana")).harm == {}
    assert await dealt(to_hit, "4 1 1 1") == 3


@pytest.mark.parametrize(
    ("name", "means", "cause"),
    [
        ("cursed", "rolls twice on Tuesdays", "“rolls twice on tuesdays”"),
        ("cursed", "-1 attack, sad", "“sad”"),
        ("cursed", "-1 attack for 3 rounds", "not how long it lasts"),
        ("cursed", "ongoing 5 if it moves", "“ongoing 5 if it moves”"),
        ("cursed", "ongoing", "“ongoing”"),
        ("advantage", "+2 attack", "Choose a name"),
        ("hot and bothered", "ongoing 1", "one name"),
        ("cursed", "none", "no meaning"),
        ("cursed", None, "no meaning"),
    ],
)
async def test_a_word_means_only_what_the_bot_knows(fight, name, means, cause):
    options = {"means": means} if means else {}
    assert (await fight.gm("rules word", name=name, **options)).refused(cause)


async def test_only_the_gm_gives_a_word_its_meaning(fight):
    await fight.gm("rules word", name="bleeding", means="ongoing d4")
    assert (await fight.ana("rules word", name="bleeding", means="regen 5")).refused(GM_ONLY)
    assert "ongoing d4" in await fight.ana("rules word", name="bleeding")


async def test_a_counter_takes_dice(fight):
    assert "[3, 4] = 7" in await fight.ana("counter", name="gold", change="+2d6", rolled="3 4")
    assert (await fight.ana("counter", name="gold", change="2d6")).refused("Add 2d6")
    await fight.ana("counter", name="gold", change="-2d6", rolled="6 6")
    assert (await fight.combatant("Ana")).counters[0].value == 0


async def test_an_export_holds_all_of_it(to_hit):
    await to_hit.gm.press("Adopt", on=await to_hit.gm("rules table", rows="1 = fumble; 2-5 = 1 strike; 6 = crit / 2"))
    await to_hit.gm("rules word", name="bleeding", means="ongoing d4 slashing, -1 strike")
    await to_hit.gm("foe edit", name="Ogre", stats="armor 2, regen 2d6, resist 3 slashing, immune holy")
    traits = "cooldown 2, costs 1 spell slot, crit x3, +2d6 damage, ongoing d8, -1 strike, disadvantage"
    await to_hit.ana("power set", name="Gash", damage="d10+spell power", traits=traits, effect="bleeding")
    await to_hit.ana("use", power="Gash", rolled="3 3")
    (file,) = (await (await to_hit.gm("game export")).files()).values()
    assert read_export(file.decode()).game == await to_hit.game()


@pytest.mark.parametrize(
    ("stats", "options"),
    [
        ("immune fear", {"traits": "fear"}),
        ("immune sleep", {"damage": "d6 sleep dart"}),
        ("immune to push", {"traits": "push 2"}),
        ("natural armor 2, armor penalty 3", {}),
    ],
)
async def test_what_was_only_a_note_stops_no_damage(fight, stats, options):
    assert (await fight.gm("foe edit", name="Ogre", stats=stats)).after.steps == 4
    assert await dealt(fight, "2 6", **options) == 6


@pytest.mark.parametrize(
    ("typed", "traits"),
    [
        ("costs 1 healing surge", {"costs healing surge": 1}),
        ("cost 5 mana and a vial of poison", {"costs mana": 5, "costs vial of poison": 1}),
        ("mana cost 5, 2 turn cooldown", {"costs mana": 5, "cooldown": 2}),
        ("+d6 damage", {"damage d6": 1}),
    ],
)
async def test_traits_as_people_say_them(fight, typed, traits):
    await fight.ana("power set", name="Zap", traits=f"{typed}, crit x2")
    await fight.ana("power set", name="Zap", traits="no crit x2")
    assert (await fight.combatant("Ana")).sheet.powers[0].traits == traits


@pytest.mark.parametrize("typed", ["2d6 damage", "3 strikes", "+0 strikes", "crit 9", "on a crit stun"])
async def test_a_trait_that_could_be_misread_is_refused(fight, typed):
    assert (await fight.ana("power set", name="Zap", traits=typed)).refused("traits")


@pytest.mark.parametrize("stats", ["vulnerable holy x2", "resist 50% fire", "resist 5 fire, hidden and insubstantial"])
async def test_a_ward_that_could_be_misread_is_refused(fight, stats):
    assert (await fight.gm("foe edit", name="Ogre", stats=stats)).refused("")


async def test_a_word_that_is_also_a_damage_type_means_nothing_as_one(fight):
    await fight.gm("rules word", name="poison", means="ongoing d4 poison")
    await fight.gm("effect add", who="Ogre", name="vulnerable 5 poison")
    assert [one.kind for one in (await fight.combatant("Ogre")).effects[0].conditions] == ["vulnerable"]


async def test_ongoing_damage_of_own_types_adds_up_and_meets_its_ward(fight):
    for name in ("ongoing 5 bleed", "ongoing 3 holy", "resist 1 bleed"):
        await fight.gm("effect add", who="Ana", name=name)
    assert (await fight.gm("fight start", rolled="20 1")).harm == {"Ana": 7}


@pytest.mark.parametrize("damage", ["-str+d6", "str", "d6 axe - heavy", "d6+str[cold]-level+d4[fire]"])
async def test_any_damage_that_is_declared_or_saved_exports(table, damage):
    await table.gm("game start", system="skill")
    await table.gm("foe add", name="Ogre")
    await table.ana("char set", stats="str +2", damage=damage)
    await table.gm("fight start")
    await table.ana("attack", damage=damage)
    assert ("counts as 0" in await table.ana("char set", stats="no str")) == ("str" in damage)
    (file,) = (await (await table.gm("game export")).files()).values()
    assert read_export(file.decode()).game == await table.game()


async def test_aim_marks_a_power_that_cannot_be_paid_for(fight):
    await fight.ana("counter", name="potions", change="=0")
    await fight.ana("power set", name="Potion", damage="2d6", traits="heal, costs 1 potion")
    await fight.gm("fight start", rolled="20 1")
    assert "Potion (cannot pay)" in (await fight.ana.press("Aim")).menus["Power"]
