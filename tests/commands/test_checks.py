from dataclasses import replace

import pytest

from bot.files.reading import read_file
from rules.core.events import Note
from rules.core.game import Caller, Game
from rules.engine import apply
from rules.errors import RuleError
from rules.systems import SYSTEMS
from rules.validation import check_game
from tests.table import GM_ONLY, NOT_YOURS, labels


@pytest.fixture
async def party(table):
    await table.gm("game start")
    await table.ana("char set", name="Ana", level=4, stats="cha +4, stealth +5, lockpicking +4")
    await table.bryn("char set", name="Bryn", stats="dex +2")
    return table


async def test_a_check_reads_the_sheet_and_can_be_fixed_undone_and_logged(party):
    seen = await party.ana("check", skill="Steal", dc=18, rolled="12")
    assert "Ana fails at Stealth: 17 against DC 18\nd20: 12 + 5 Stealth = 17" in seen.public
    assert "Ana succeeds at Stealth: 18 against DC 18" in await party.gm("fix", bonus=1)
    assert "Bryn fails at Stealth: 15" in await party.gm("fix", as_="Bryn")
    assert b"Bryn fails at Stealth" in (await (await party.bryn("log")).files())["log.txt"]
    assert "Undone: Bryn fails at Stealth" in await party.gm("undo")


@pytest.mark.parametrize(
    ("skill", "result"),
    [
        ("intimidate", "16 for Intimidate"),
        ("Charisma", "14 for CHA"),
        ("lock", "14 for Lockpicking"),
        ("athletics", "Ana's sheet has no Athletics"),
        ("steath", "Did you mean stealth?"),
        ("ac", "The sheet gives no ac"),
        ("a", "could be acrobatics, arcana or athletics"),
    ],
)
async def test_what_can_be_checked(party, skill, result):
    assert result in await party.ana("check", skill=skill, rolled="10")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_derived_skills_and_own_stats_work_in_every_system_and_in_challenges(table, system):
    await table.gm("game start", system=system)
    await table.ana("char set", level=4, stats="cha +4, dex +1, lockpicking +9")
    assert "13 for Initiative" in await table.ana("check", skill="init", rolled="10")
    await table.gm("challenge start")
    assert (await table.ana.press("Check")).buttons[:2] == ["Lockpicking +9", "Bluff +6"]
    assert "Intimidate: 16 against" in await table.ana("challenge check", skill="intimidate", rolled="10")
    assert "Lockpicking: 19 against" in await table.ana("challenge check", skill="lockpicking", rolled="10")


async def test_suggestions_start_with_the_sheet_and_keep_a_foes_to_the_gm(party):
    await party.gm("foe add", name="Imp", stats="burrowing +3")
    assert (await party.ana.suggest("check", "skill"))[:3] == ["cha", "stealth", "lockpicking"]
    assert await party.ana.suggest("check", "skill", "burr", as_="Imp") == []
    assert await party.gm.suggest("check", "skill", "burr", as_="Imp") == ["burrowing"]


async def test_players_see_only_a_foes_total_and_nothing_of_a_hidden_one(party):
    await party.gm("foe add", name="Imp", stats="stealth +7")
    await party.gm("foe add", name="Shade", stats="hidden")
    seen = await party.gm("check", skill="stealth", as_="Imp", rolled="4")
    assert seen.public == "Imp rolls 11 for Stealth"
    assert "4 + 7 Stealth" in seen.private
    assert not (await party.gm("check", skill="stealth", as_="Shade")).public
    seen = await party.gm("check", skill="stealth", as_="foes", show="blind")
    assert "Shade rolls" in seen.private
    assert "Shade" not in await party.gm.press("Reveal")
    await party.gm("check", skill="stealth", as_="Imp")
    assert "no dice in the open" in await party.ana("luck")
    assert (await party.ana("check", skill="stealth", as_="Imp")).refused(NOT_YOURS)


async def test_a_secret_check_is_its_rollers_and_blind_is_the_gms(party):
    seen = await party.ana("check", skill="stealth", show="me", rolled="9")
    assert not seen.public
    assert "Ana rolls 14" in (await party.ana.press("Reveal")).public
    seen = await party.gm("check", skill="stealth", as_="party", show="blind", rolled="3 4")
    assert seen.public == "The GM rolls in secret"
    assert "Ana: 8\nd20: 3 + 5\nBryn: 6\nd20: 4 + 2" in seen.private


async def test_a_group_check_is_one_card_that_each_player_taps(party):
    card = await party.gm("check", skill="stealth", as_="party", dc=6)
    assert "Waiting for Ana and Bryn" in card.public
    await party.restart()
    seen = await party.ana.press("Roll", on=card)
    assert [message.id for message in seen.messages] == [card.messages[0].id]
    assert "(1 of 2 rolled)" in seen
    assert (await party.ana.press("Roll")).refused("already rolled")
    assert (await party.dov.press("Roll")).refused("No character of yours")
    assert (await party.ana.press("Roll the rest")).refused(GM_ONLY)
    assert "Stealth against DC 6: the group succeeds" in (await party.gm.press("Roll the rest")).public
    assert (await party.game()).group_check is None
    assert "2 dice" in await party.ana("luck")
    assert "Waiting for Bryn" in await party.gm("undo")
    assert "the group succeeds" in await party.bryn.press("Roll")
    assert (await party.game()).group_check is None


async def test_a_typed_check_goes_on_the_card(party):
    await party.gm("check", skill="stealth", as_="Ana, Bryn", dc=15)
    assert "❌ Bryn: 14\nd20: 11 + 3" in (await party.bryn("check", skill="stealth", bonus=1, rolled="11")).public
    assert "✅ Bryn: 15\nd20: 11 + 4" in await party.gm("fix", bonus=2)
    check_game(await party.game())
    seen = await party.gm.press("Close")
    assert "the group succeeds, with 1 of 1" in seen
    assert "Did not roll: Ana" in seen


async def test_undo_takes_a_new_cards_buttons_away(party):
    card = await party.gm("check", skill="stealth", as_="party")
    await party.gm("undo")
    assert card.buttons
    assert not labels(next(m for m in party.ana.history() if m.id == card.messages[0].id))


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("d20+stealth", "Ana rolls 15 (Stealth +5)"),
        ("d20 + Lockpicking - charisma + 1 the vault", "Ana rolls 11 (Lockpicking +4, CHA +4, the vault)"),
        ("(d20+bluff)x2", "Ana rolls 32"),
        ("d20 stealth", "Ana rolls 10 (stealth)"),
        ("d20 sneak - stealth", "Ana rolls 10 (sneak - stealth)"),
        ("d20+cha sneak - stealth", "Ana rolls 14 (CHA +4, sneak - stealth)"),
        ("d20+str", "Ana's sheet has no STR"),
        ("d20+flying", "Cannot read the roll"),
    ],
)
async def test_a_roll_reads_the_sheet(party, expression, result):
    assert result in await party.ana("roll", expression=expression, rolled="10")


async def test_a_roll_never_reads_a_foes_sheet(party):
    await party.gm("foe add", name="Imp", stats="stealth +7")
    assert (await party.gm("roll", expression="d20+stealth")).refused("no character here")


@pytest.mark.parametrize(("command", "name"), [("char set", "Cato"), ("foe add", "Imp")])
@pytest.mark.parametrize(("answer", "stat"), [("Stealth", "stealth"), ("Keep steath", "steath")])
async def test_a_near_miss_asks_first(table, command, name, answer, stat):
    await table.gm("game start")
    asked = await table.gm(command, name=name, stats="str 1, Steath:+5")
    assert asked.buttons == ["Stealth", "Keep steath"]
    seen = await table.gm.press(answer)
    assert ("This table's own, for /check and damage: steath." in seen) == (stat == "steath")
    assert (await table.combatant(name)).sheet.stats == {"str": 1, stat: 5}


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_stat_that_does_nothing_is_called_a_note(table, system):
    await table.gm("game start", system=system)
    stats = SYSTEMS[system].glossary.stats
    for command, side in (("char set", "party"), ("foe add", "foes")):
        unused = [word for name, word in stats.words.items() if name in stats.idle or word.side not in (None, side)]
        for word in unused[:2] + unused[-2:]:
            seen = await table.gm(
                command, name="Vex" if side == "party" else "Imp", stats=f"{word.name} {2 if word.bounds else ''}"
            )
            lines = (seen.public if side == "party" else seen.private).splitlines()
            (note,) = [line for line in lines if line.startswith("Only a note")]
            assert note.endswith(f": {word.label}.")
    assert "Only a note" not in await table.gm("char set", name="Cato", stats="stealth +1")


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("resist fier", "Did you mean fire?"),
        ("resist 5", "After resist comes"),
        ("no steath", "none is taken away. Did you mean stealth?"),
    ],
)
async def test_a_refused_stat_gets_a_near_hint(party, typed, hint):
    assert hint in await party.ana("char set", stats=typed)


async def test_a_second_character_can_be_a_companion_who_counts_for_neither_level_nor_morale(party):
    await party.bryn("char set", level=4)
    assert (await party.ana("char set", name="Wolf", hp=10)).buttons == ["Create Wolf", "As a companion"]
    await party.ana.press("As a companion")
    assert "Owl" in (await party.ana("char set", name="Owl", stats="companion")).public
    assert "Ana rolls" in await party.ana("check", skill="stealth")
    assert "DC 12" in await party.gm("challenge start")
    await party.gm("hp", who="Wolf", change="-10")
    seen = await party.gm("morale")
    assert "d20" in seen
    assert "Wolf" not in seen


async def test_surprise_and_challenges_take_groups(party):
    await party.gm("foe add", name="Goblin", count=6)
    await party.gm("foe edit", name="Goblin 3", stats="perception +9")
    seen = await party.gm("surprise", ambush="foes", aid="goblins")
    assert [n for n in range(1, 7) if f"Goblin {n} aids" in seen] == [2, 3, 4, 5]
    assert "Goblin 3, Perception" in await party.gm("surprise", ambush="party", lookout="Goblin")
    await party.gm("challenge start")
    assert "1 of 4 successes, 1 of 3 failures" in await party.gm("challenge check", as_="party", rolled="15 2")


def test_a_roster_says_which_stats_are_its_own_or_only_notes():
    roster = read_file(b"Name,Side,AC,Leader,Stats\nAna,party,17,yes,sailing +3\nImp,foes,15,yes,\n")
    told = apply(Game(), roster, Caller(1, "Gwen", gm=True)).told
    assert [event.text for event, _ in told if isinstance(event, Note) and event.tone == "hint"] == [
        "This table's own, for /check and damage: sailing. Only a note in Strikes: ac. "
        "Only a note on a character: leader."
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"skill": "Stealth!1"}, "is not a skill"),
        ({"asked": (99,)}, "never given out"),
        ({"rolls": {1: (21, 0)}}, "A die must be"),
        ({"rolls": {3: (5, 0)}}, "was not asked"),
    ],
)
async def test_an_unsound_group_check_is_not_imported(party, change, cause):
    await party.gm("check", skill="stealth", as_="party")
    game = await party.game()
    with pytest.raises(RuleError, match=cause):
        check_game(replace(game, group_check=replace(game.group_check, **change)))
