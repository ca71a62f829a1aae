"""Resolve pauses where a declared trigger could change the result."""

import pytest

from rules.systems.skill.cues import cue_of
from rules.systems.skill.state import state
from rules.validation import check_game
from tests.table import STALE, text_of


@pytest.fixture
async def fight(table):
    """Everyone attacks at +6 against AC 15, for 2 hits. Ana's Shield adds 4 to her defences."""
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=24)
    await table.ana("power set", name="Shield", traits="utility, personal", effect="+4 defences", until="1 round")
    await table.bryn("char set", hp=24)
    await table.gm("foe add", name="Goblin")
    await table.gm("fight start")
    return table


async def resolved(table, trigger="Shield if hit", face=11, **goblin):
    """The Goblin goes first, and by default hits Ana with 17."""
    await table.ana("declare", text="I wait", trigger=trigger)
    await table.gm("declare", text="charges", as_="Goblin", **(goblin or {"kind": "attack", "target": "Ana"}))
    await table.gm("round roll", rolled=f"1 {face}")
    return await table.gm.press("Resolve")


async def test_a_shield_is_raised_by_touch_before_the_hit_lands(fight):
    paused = await resolved(fight)
    assert "Goblin is about to hit Ana (17)" in paused.public
    assert "Paused: Ana may fire a trigger" in fight.board
    assert await fight.lost("Ana") == [0]
    check_game(await fight.game())
    await fight.restart()
    assert "Ana: +4 defences" in await fight.ana.press("Fire: Shield if hit")
    seen = await fight.gm.press("Resolve")
    assert "Goblin attacks Ana: miss" in seen.public
    assert "Next round" in seen.buttons
    assert "Fire it again?" in (await fight.ana.press("Trigger")).private


async def test_a_pass_takes_the_round_on_and_cannot_be_taken_back(fight):
    await resolved(fight)
    assert (await fight.bryn.press("Pass")).refused("no trigger to pass")
    assert "Round 1 is resolved" in (await fight.ana.press("Pass")).public
    assert await fight.lost("Ana") == [2]
    assert "Ask the GM" in await fight.ana("undo")


async def test_the_gm_can_go_on_but_not_by_a_double_tap(table, fight):
    await fight.ana("declare", text="I wait", trigger="Shield if hit")
    await fight.gm("attack", as_="Goblin", target="Ana")
    rolled = await fight.gm("round roll", rolled="1 11")
    await fight.gm.press("Resolve", on=rolled)
    assert (await fight.gm.press_late("Resolve", on=rolled)).refused(STALE)
    assert (await fight.gm.press("Resolve")).harm == {"Ana": 2}


async def test_a_silent_player_times_out_for_the_round(fight):
    await fight.gm("game settings", name="turn_timeout", value="1h")
    await fight.gm("foe add", name="Orc")
    await fight.ana("declare", text="I wait", trigger="Shield if hit")
    await fight.gm("attack", as_="foes", target="Ana")
    await fight.gm("round roll", rolled="1 11 12")
    await fight.gm.press("Resolve")
    assert "Round 1 is resolved" in await fight.wait(minutes=61)
    assert await fight.lost("Ana") == [4]


@pytest.mark.parametrize(
    ("trigger", "face", "goblin", "pauses"),
    [
        ("none", 11, {}, False),
        ("Shield if hit", 5, {}, False),
        ("Shield if hit", 11, {"kind": "attack", "target": "Bryn"}, False),
        ("Shield if hit", 11, {"kind": "move"}, False),
        ("Shield if hit", 18, {"kind": "affect", "target": "Ana"}, True),
        ("strike whoever runs past", 11, {}, False),
        ("strike whoever runs past", 11, {"kind": "move"}, True),
        ("opportunity attack", 11, {"kind": "attack", "target": "Bryn", "traits": "ranged"}, True),
        ("step in for Bryn", 11, {"kind": "attack", "target": "Bryn"}, True),
    ],
)
async def test_it_pauses_only_where_the_trigger_could_matter(fight, trigger, face, goblin, pauses):
    seen = await resolved(fight, trigger, face, **goblin)
    assert ("Pass" in seen.buttons, "Next round" in seen.buttons) == (pauses, not pauses)


@pytest.mark.parametrize(
    "words", ["Shield if hit or if Bryn is", "heal Bryn when he is hit", "if hit, I flee", "when it attacks, move in"]
)
def test_wording_that_is_not_plain_waits_for_anything(words):
    assert cue_of(words) == "any"


async def test_a_trigger_that_fells_the_attacker_stops_the_attack(fight):
    await fight.gm("foe add", name="Orc")
    await fight.gm("hp", who="Goblin", change="=1")
    await resolved(fight, "strike back if hit")
    assert (await fight.ana("round trigger", rolled="15")).buttons == ["Attack", "Defend", "Other"]
    assert "Ana attacks Goblin" in await fight.ana.press("Attack")
    assert "Goblin is down, and loses the action" in await fight.gm.press("Resolve")
    assert await fight.lost("Ana") == [0]


async def test_an_immediate_power_answers_a_later_targets_die_which_stays(fight):
    await fight.ana("power set", name="Ward", traits="utility, personal, immediate", effect="+4 defences")
    await fight.ana("use", power="Ward")
    await fight.gm("attack", as_="Goblin", target="Bryn, Ana", traits="area")
    await fight.gm("round roll", rolled="1 15")
    assert (await fight.gm("round resolve", rolled="11 4")).refused("Give only the dice up to")
    assert "about to hit Bryn (21) and Ana (17)" in await fight.gm("round resolve", rolled="11")
    await fight.ana.press("Fire: Ward")
    assert "Total 17, against AC 15 + 4" in await fight.gm.press("Resolve")
    assert await fight.lost("Ana", "Bryn") == [0, 2]


@pytest.mark.parametrize(("ac", "verdict"), [(15, "lands"), (25, "fails")])
async def test_a_pause_for_a_foe_tells_nothing_of_its_defence(fight, ac, verdict):
    await fight.gm("foe edit", name="Goblin", stats=f"ac {ac}")
    await fight.ana("attack", target="Goblin", power="basic")
    await fight.gm("declare", text="waits", trigger="parry if hit", as_="Goblin")
    await fight.gm("round roll", rolled="11 1")
    seen = await fight.gm.press("Resolve")
    assert "Ana is about to attack Goblin (17)" in seen.public
    assert (verdict in seen.public, verdict in seen.private) == (False, True)


async def test_a_hidden_foes_trigger_pauses_nothing_but_its_attack_can_be_answered(fight):
    await fight.gm("foe add", name="Shade", stats="hidden")
    await fight.ana("declare", text="I stab", kind="attack", target="Goblin", trigger="Shield if hit")
    await fight.gm("declare", text="lurks", kind="attack", target="Ana", trigger="pounce", as_="Shade")
    await fight.gm("round roll", rolled="15 11")
    assert "Ana attacks Goblin" in await fight.gm("round resolve", steps=1)
    assert "Shade" not in "".join(map(text_of, fight.ana.history()))
    seen = await fight.gm("round resolve")
    assert "Shade comes out of hiding" in seen.public
    assert "Shade is about to hit Ana" in seen.public


async def test_a_pause_ends_with_the_one_it_was_for(fight):
    await resolved(fight)
    await fight.gm("foe remove", name="Goblin")
    assert state(await fight.game()).pause is None


@pytest.mark.parametrize(("face", "result", "hits"), [(10, "15: fails against", 2), (15, "20: foils", 0)])
async def test_a_parry_is_judged_against_the_attack(fight, face, result, hits):
    await resolved(fight, "parry if hit", face=13)
    seen = await fight.ana("round trigger", kind="defend", rolled=str(face))
    assert f"Ana defends on {result} Goblin's 19" in seen.public
    await fight.gm.press("Resolve")
    assert await fight.lost("Ana") == [hits]


@pytest.mark.parametrize(("face", "result"), [(10, "15: fails against"), (15, "20: foils")])
async def test_so_is_a_declared_defence(fight, face, result):
    await fight.ana("declare", text="I parry", kind="defend")
    await fight.gm("attack", as_="Goblin", target="Ana")
    await fight.gm("round roll", rolled=f"{face} 13")
    seen = await fight.gm.press("Resolve")
    assert f"Ana defends on {result} Goblin's 19" in seen.public
    assert "success" not in seen


async def test_a_parry_after_the_blow_is_too_late(fight):
    await resolved(fight, "parry if hit", face=13)
    await fight.ana.press("Pass")
    assert "20: too late for Goblin's 19" in await fight.ana("round trigger", kind="defend", rolled="15")
