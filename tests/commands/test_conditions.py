import json

import pytest

from bot.store import codec
from rules.dnd4e.conditions import read_conditions, written
from rules.systems import SYSTEMS


@pytest.mark.parametrize(
    ("name", "understood"),
    [
        ("dazed", ["dazed"]),
        ("Dazed/Prone", ["dazed", "prone"]),
        ("dazed, prone and Immobilised", ["dazed", "prone", "immobilized"]),
        ("dazed+weakened (by the imp, twice)", ["dazed", "weakened"]),
        ("marked by Bryn", ["marked"]),
        ("poisoned and dazed", ["dazed"]),
        ("ongoing 5 fire and cold, slowed", ["ongoing 5 cold and fire", "slowed"]),
        ("10 ongoing damage (acid)", ["ongoing 10 acid"]),
        ("ongoing bleeding", ["ongoing"]),
        ("+2 attack, -2 to AC", ["+2 attack", "-2 ac"]),
        ("+1 bonus to all defenses", ["+1 defences"]),
        ("+2 AC and Reflex", ["+2 ac", "+2 reflex"]),
        ("damage +2", ["+2 damage"]),
        ("Resist 5 fire/regen 5", ["resist 5 fire", "regen 5"]),
        ("immune to poison", ["immune poison"]),
        ("immune to dazed", []),
        ("immune to fear and stunned", []),
        ("immune to fire and stunned", ["immune fire"]),
        ("takes +2 damage", ["vulnerable 2"]),
        ("takes +1d6 damage", []),
        ("grants +2 attack", []),
        ("half damage from fire", []),
        ("+2 damage from fire", []),
        ("+1 strike from Haste", ["+1 strike"]),
        ("ongoing 10% max hp", []),
        ("ongoing 2d6+1 fire", ["ongoing 2d6+1 fire"]),
        ("+2 attack +1d6 damage", ["+2 attack", "+1d6 damage"]),
        ("resist 5 holy and fire", ["resist 5 fire and holy"]),
        ("resist 3 slashing, piercing and crushing", ["resist 3 slashing", "resist 3 piercing", "resist 3 crushing"]),
        ("not prone", []),
        ("dazed EONT", ["dazed"]),
        ("Hex (dazed)", ["dazed"]),
        ("badly dazed slowed", ["dazed", "slowed"]),
        ("knocked down and blinded with sand", ["blinded"]),
        ("burning (ongoing 5 fire)", ["ongoing 5 fire"]),
        ("bleeding: ongoing 5", ["ongoing 5"]),
        ("+2 attack vs dazed foes", []),
        ("can't be stunned", []),
        ("slowed (first failed save: stunned)", ["slowed"]),
        ("dazed (aftereffect: ongoing 5)", ["dazed"]),
        ("blessed (ends when dazed)", []),
    ],
)
def test_an_effects_name_is_read_into_conditions(name, understood):
    assert [written(condition) for condition in read_conditions(name)] == understood


@pytest.mark.parametrize(
    ("name", "echo", "working"),
    [
        ("immune to dazed", "plain label", "10 + 6 = 16"),
        ("dazed/prone", "Read as dazed and prone", "10 + 6 + 2 (advantage) = 18"),
    ],
)
async def test_only_a_condition_grants_advantage(table, name, echo, working):
    await table.gm("game start", system="boxes")
    await table.gm("foe add", name="Orc")
    assert echo in await table.gm("effect add", who="Orc", name=name)
    assert working in await table.ana("attack", rolled="10")


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("whose", ["your", "my"])
async def test_the_gm_may_say_your_or_my_in_a_players_turn(table, system, whose):
    await table.gm("game start", system=system)
    await table.ana("char set", stats="initiative 50")
    await table.gm("foe add", name="Orc")
    await table.gm("fight start", **({"party_bonus": 50} if system != "skill" else {}))
    seen = await table.gm("effect add", who="Orc", name="marked", until=f"end of {whose} next turn")
    if "whose next turn?" in seen:
        assert whose == "my" or system == "skill"
        seen = await table.gm.press("Ana")
    assert "Orc: marked (until the end of Ana's next turn)" in seen.public


def test_what_format_1_stored_is_read_once_as_it_opens():
    effects = [{"id": 2, "name": "Dazed (by Bryn)"}, {"id": 3, "name": "immune to stunned"}]
    orc = {"id": 1, "name": "Orc", "side": "foes", "effects": effects}
    challenge = {"id": 4, "name": "negotiation", "kind": "tally", "needed": 4}
    game = codec.decode_game(json.dumps({"format": 1, "game": {"combatants": {"1": orc}, "challenge": challenge}}))
    assert [[one.kind for one in effect.conditions] for effect in game.combatants[1].effects] == [["dazed"], []]
    assert game.challenge.talking


@pytest.mark.parametrize(
    ("on_ana", "on_orc", "traits", "working"),
    [
        ("blinded", "", "", "10 + 6 - 5 (blinded) = 11"),
        ("blinded", "", "area", "10 + 6 = 16"),
        ("prone, restrained", "", "", "- 2 (prone) - 2 (restrained) = 12"),
        ("marked by Imp", "", "", "- 2 (marked) = 14"),
        ("marked by Orc", "", "", "10 + 6 = 16"),
        ("+2 attack", "-2 ac, +1 defences, +4 will", "", "+ 2 (effect) = 18 vs AC + 1 (effect) - 2 (effect)"),
        ("", "blinded, stunned, restrained", "", "10 + 6 + 2 (advantage) = 18"),
        ("", "helpless", "", "(advantage) = 18 vs AC\n"),
        ("", "unconscious", "", "(advantage) = 18 vs AC - 5 (unconscious)"),
        ("", "prone", "", "(advantage) = 18 vs AC\n"),
        ("", "prone", "ranged", "Orc: miss\nd20: 10 + 6 = 16 vs AC + 2 (prone)"),
        ("weakened", "", "daily", "3 (daily), halved for weakened: 1½"),
        ("", "resist 5 fire", "encounter, fire", "Orc: 1 hit"),
        ("", "vulnerable 10 fire", "fire", "Orc: 2 hits"),
        ("", "immune fire", "daily, fire", "Orc: 0 hits"),
    ],
)
async def test_conditions_change_a_roll_in_boxes_and_show_in_its_working(table, on_ana, on_orc, traits, working):
    await table.gm("game start", system="boxes")
    await table.gm("foe add", name="Orc")
    await table.gm("foe add", name="Imp")
    await table.ana("char set")
    for who, name in (("Ana", on_ana), ("Orc", on_orc)):
        if name:
            await table.gm("effect add", who=who, name=name)
    assert working in await table.ana("attack", target="Orc", traits=traits, rolled="10")


@pytest.mark.parametrize(
    ("on_ana", "stats", "dealt"),
    [
        ("weakened", "", 5),
        ("+2 damage", "", 13),
        ("+2 damage, weakened", "resist 5 fire", 4),
        ("dazed, -2 attack", "resist 5 cold", 11),
        ("slowed", "Resist 20 fire", 0),
        ("slowed", "vulnerable 5 fire", 16),
        ("slowed", "resist 3 all", 8),
        ("slowed", "immune fire", 0),
    ],
)
async def test_what_changes_damage_in_strikes(table, on_ana, stats, dealt):
    await table.gm("foe add", name="Orc", hp=50, stats=stats)
    await table.ana("char set")
    await table.ana("effect add", who="Ana", name=on_ana)
    seen = await table.ana("attack", damage="d8 fire", rolled="3 5 6")
    assert f"Ana attacks Orc: {dealt} damage" in seen
    assert not any(secret in seen for secret in ("resist", "vulnerable", "immune"))
    assert (await table.combatant("Orc")).health.lost == dealt


async def test_ongoing_damage_and_regeneration_come_as_a_turn_starts_in_strikes(table):
    await table.gm("foe add", name="Orc", hp=50)
    await table.ana("char set", hp=30, stats="resist 2 fire")
    await table.gm("fight start", rolled="1 20")
    await table.ana("effect add", who="Ana", name="ongoing 5 fire, regen 1")
    await table.ana("effect add", who="Ana", name="ongoing 10 fire")
    seen = await table.gm("next")
    assert "Ana takes 8 damage (ongoing fire): 22/30" in seen
    assert "Ana regains 1 HP (regeneration): 23/30" in seen


async def test_a_new_mark_replaces_the_old_and_one_condition_of_several_can_end(table):
    await table.gm("foe add", name="Orc")
    for player in (table.ana, table.bryn):
        await player("power set", name="Taunt", traits="utility, minor", effect="marked")
        await player("use", power="Taunt", target="Orc")
    await table.gm("effect add", who="Orc", name="dazed/prone (save ends)")
    assert "Prone on Orc ends" in await table.gm("effect remove", who="Orc", name="prone")
    effects = (await table.combatant("Orc")).effects
    assert [(effect.name, effect.until) for effect in effects] == [("marked by Bryn", "fight"), ("dazed", "save")]


async def test_the_dazed_neither_flank_nor_react_and_the_immobilized_are_warned(table):
    await table.gm("game start", system="boxes")
    await table.gm("foe add", name="Orc")
    await table.ana("char set")
    await table.bryn("char set")
    await table.gm("fight start", rolled="20 10 5")
    await table.gm("position", change="enter", who="party, foes")
    await table.gm("effect add", who="Ana, Orc", name="dazed and immobilized")
    assert "cannot flank" in await table.ana("position", change="flank")
    seen = await table.ana("position", change="leave")
    assert "immobilized, but moves anyway" in seen
    assert "opportunity" not in seen


async def test_a_sheets_bonus_to_saving_throws_counts_and_a_foes_stays_secret(table):
    await table.gm("foe add", name="Drake", stats="Saving Throws +5")
    await table.gm("effect add", who="Drake", name="dazed (save ends)")
    seen = await table.gm("effect save", who="Drake", rolled="8")
    assert "Drake saves against dazed" in seen.public
    assert "5" not in seen.public


async def test_a_condition_that_only_morale_heeds_says_so(table):
    await table.gm("foe add", name="Imp")
    assert "only a note, except to morale" in await table.gm("effect add", who="Imp", name="helpless")


@pytest.mark.parametrize(("system", "rolled"), [("strikes", "20 1"), ("boxes", "20 1"), ("skill", None)])
async def test_a_save_rolled_early_is_that_turns_save(table, system, rolled):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=30, stats="saves -20")
    await table.gm("foe add", name="Orc")
    await table.gm("effect add", who="Ana", name="dazed", until="save")
    await table.gm("effect add", who="Ana", name="slowed", until="save")
    await table.gm("fight start", **({"rolled": rolled} if rolled else {}))
    assert "counts as Ana's save for this round" in await table.ana("effect save", who="Ana", name="dazed", rolled="2")
    for round_ in (2, 3):
        while (await table.game()).round < round_:
            await table.gm("next")
        assert [effect.saves for effect in (await table.combatant("Ana")).effects] == [round_ - 1] * 2


@pytest.mark.parametrize(("system", "rolled"), [("strikes", "20 1"), ("boxes", "20 1"), ("skill", None)])
async def test_only_the_gm_is_told_of_a_foes_regeneration(table, system, rolled):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Troll", hp=50, stats="regen 1")
    await table.gm("fight start", **({"rolled": rolled} if rolled else {}))
    await table.gm("hp", who="Troll", change="-3")
    seen = await table.gm("next")
    assert seen.private.count("Troll regains 1") == seen.private.count("(regeneration)") == 1
    assert "regeneration" not in seen.public
    assert ("Troll regains 1" in seen.public) == (system == "boxes")
    if system != "skill":
        await table.gm("undo")
        assert "regeneration" not in await table.ana("next")
        (log,) = (await (await table.gm("log")).files()).values()
        assert b"(regeneration)" in log


@pytest.mark.parametrize(
    ("system", "until", "shown", "ends_on"),
    [
        ("strikes", "2 rounds", "to end of round 2", 4),
        ("strikes", "end of Orc's turn", "to end of Orc's turn", 2),
        ("strikes", "start of Orc's turn", "to start of Orc's next turn", 1),
        ("strikes", "end of Ana's turn", "to end of Ana's next turn", 3),
        ("skill", "end of Orc's turn", "to end of round 2", 2),
    ],
)
async def test_the_board_says_at_which_edge_an_effect_ends(table, system, until, shown, ends_on):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Orc")
    await table.gm("fight start", **({"rolled": "20 1"} if system == "strikes" else {}))
    await table.gm("effect add", who="Ana", name="prone", until=until)
    assert f"prone ({shown})" in table.board
    ended = ["on Ana ends" in await table.gm("next") for _ in range(ends_on)]
    assert ended.index(True) + 1 == ends_on


@pytest.mark.parametrize("command", ["effect save", "effect remove"])
@pytest.mark.parametrize(
    ("added", "called"),
    [("ongoing 5 fire", "ongoing fire"), ("dazed (save ends)", "dazed (save ends)"), ("dazed - save ends", "dazed")],
)
async def test_an_effect_is_found_as_it_was_typed_or_without_its_number(table, command, added, called):
    await table.gm("foe add", name="Ogre")
    await table.gm("effect add", who="Ogre", name=added)
    assert (await table.game()).foes[0].effects[0].conditions
    await table.gm(command, who="Ogre", name=called, **({"rolled": "20"} if command == "effect save" else {}))
    assert (await table.game()).foes[0].effects == ()


async def test_a_strangers_turn_in_an_effects_name_is_part_of_the_name(table):
    await table.gm("foe add", name="Ogre")
    await table.gm("effect add", who="Ogre", name="Oath until the Duke's turn")
    assert [(one.name, one.until) for one in (await table.game()).foes[0].effects] == [
        ("Oath until the Duke's turn", "removed")
    ]
