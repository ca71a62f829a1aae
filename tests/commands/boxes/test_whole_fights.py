import json
from pathlib import Path

import pytest

from bot.store import codec
from rules import RuleError
from rules.systems.boxes.state import state
from rules.validation import check_game
from tests.script import play_script
from tests.table import NOT_YOURS, STALE, fits, text_of, without_times

EVENING = Path(__file__).parents[3] / "docs" / "examples" / "boxes.txt"


async def test_five_roles_against_a_brute_two_artillery_and_a_wraith_in_the_plain_look(boxes):
    await boxes.plain()
    gm, ana, bryn, elvae, dov, kel = boxes.gm, boxes.ana, boxes.bryn, boxes.elvae, boxes.dov, boxes.person("Kel")
    for player, role in ((ana, "striker"), (bryn, "defender"), (elvae, "controller"), (dov, "leader")):
        await player("char set", role=role)
    await kel("char set")
    await gm("foe add", name="Ogre", role="brute", stats="leader")
    await gm("foe add", name="Archer", count=2, role="artillery")
    await gm("power set", name="Bow", traits="ranged", as_="Archer")
    await gm("foe add", name="Wraith", stats="insubstantial, regen 5, vulnerable radiant")
    started = await gm("fight start", rolled="19 20 18 17 16 4 3 2 5")
    assert started.private == "The foes have 22 boxes. A standard fight for 5 characters has 30."

    await bryn("attack", target="Ogre", traits="encounter", rolled="9")
    assert "Ogre: XX00|0000" in await bryn.press("Close to melee")
    await bryn.press("End turn")
    await ana.press("Enter melee")
    assert "Ogre may make an opportunity attack on Ana" in await ana.press("Flank")
    assert "Ana: X0|00" in await gm("attack", as_="Ogre", target="Ana", rolled="9")
    assert "Ogre: XXXX|0000, bloodied" in await ana("attack", target="Ogre", rolled="7")
    await ana.press("End turn")
    assert "Archer 1: 1 hit; Archer 2: 1 hit" in await elvae(
        "attack", target="Archer 1, Archer 2", traits="area", rolled="9 9"
    )
    await elvae.press("End turn")
    assert "Wraith: X/0|000" in await dov("attack", target="Wraith", traits="encounter, ranged, radiant", rolled="9")
    await dov.press("End turn")
    split = await kel("attack", target="Archer 1, Wraith, Ogre", traits="daily, ranged, half on miss", rolled="20 9 8")
    assert "Kel attacks Archer 1: 2 hits, critical; Wraith: ½ hit; Ogre: miss, ½ hit" in split
    assert "Wraith regains 1 box: X00|000" in await kel.press("End turn")
    await gm.press("End turn")
    await gm.press("End turn")
    await ana("position", change="pull", who="Archer 1")
    assert "Ana and Bryn may each" in await gm("attack", target="Elvae", rolled="9")
    assert "Archer 1 is down, and loses the attack" in await bryn("attack", target="Archer 1", rolled="9")
    assert (ended := await gm.press("End turn")).round == 2
    assert "leader bloodied" in ended.private
    assert boxes.board.splitlines()[2:-1] == [
        "In melee",
        "▸ Bryn: 0000|0000 · init 20",
        "· Ana: X0|00 · init 19, flanking",
        "· Ogre: XXXX|/000, bloodied · init 4",
        "✗ Archer 1: XX|XX, down · init 3",
        "Out of melee",
        "· Elvae: 00|00 · init 18",
        "· Dov: 000|000 · init 17",
        "· Kel: 000|000 · init 16",
        "· Wraith: X00|000 · init 5",
        "· Archer 2: X0|00 · init 2",
    ]
    assert "Morale breaks: 8 against DC 9" in await gm("morale", rolled="5")
    assert "Kel: dealt 3 hits, landed 1 crit" in await gm("fight end")


async def test_the_example_evening_tells_its_story_whatever_the_seed():
    script = EVENING.read_text(encoding="utf-8")
    played = await play_script(script, seed=1)
    assert played.unplayed == []
    assert played == await play_script(script, seed=2)
    rest = played.output
    assert "⚠" not in rest
    for news in (
        "The foes have 20 boxes",
        "Bryn attacks Ogre: 2 hits",
        "Ana flanks",
        "Opportunity attack",
        "Ogre attacks Bryn: 2 hits, critical",
        "Dov attacks Wraith: 1½ hits",
        "Wraith regains 1 box",
        "Kel attacks Archer 1: 1 hit; Archer 2: miss, ½ hit; Ogre: 1 hit",
        "Wraith is pushed out of melee",
        "Ogre is down",
        "Dov takes ½ hit (ongoing necrotic)",
        "Dov saves",
        "Morale breaks",
        "Shield Slam: encounter\n",
    ):
        assert news in rest
        rest = rest.partition(news)[2]


async def test_surprise_costs_the_round_and_gives_advantage(fight):
    await fight.gm("surprise", surprised="foes")
    assert "Orc: 8/8\nsurprised" in fight.board
    assert "Then Bryn, Orc" in fight.board
    assert "7 + 6 + 2 (advantage) = 15" in await fight.ana("attack", target="Orc", traits="ranged", rolled="7")
    await fight.ana("next")
    assert "Round 2. Ana is next." in await fight.bryn("next")
    assert "7 + 6 = 13" in await fight.ana("attack", traits="ranged", rolled="7")


async def test_an_effect_until_a_turn_survives_everyone_elses(fight):
    await fight.ana("effect add", who="Orc", name="dazed", until="end of Ana's turn")
    for _ in range(4):
        await fight.gm("next")
        assert await fight.effects("Orc") == ["dazed"]
    await fight.ana("next")
    assert await fight.effects("Orc") == []


async def test_a_turn_is_ended_once_and_only_by_its_owner(fight):
    message = fight.board_message
    assert (await fight.bryn("next")).refused("It is Ana's turn")
    assert (await fight.bryn.press("End turn", on=message)).refused(NOT_YOURS)
    attacked = await fight.ana("attack", target="Orc", traits="ranged")
    assert (await fight.ana.press("End turn", on=attacked)).acting == ["Bryn"]
    assert (await fight.ana.press_late("End turn", on=attacked)).refused(STALE)


async def test_side_initiative_starts_with_the_next_fight_and_carries_the_order(fight):
    await fight.gm("game settings", name="initiative", value="side")
    assert state(await fight.game()).initiative
    await fight.gm("fight end")
    assert "The party goes first" in await fight.gm("fight start", rolled="15 5")
    await fight.ana("attack", traits="ranged")
    assert await fight.acting() == ["Ana"]
    await fight.ana.press("End turn")
    assert (await fight.gm("fight end")).leader == "Bryn"


async def test_a_foes_numbers_and_traits_reach_only_the_gms_log(boxes):
    await boxes.ana("char set")
    stats = "ac 617, attack +513, init +77, insubstantial, vulnerable radiant, regen 5"
    await boxes.gm("foe add", name="Wraith", stats=stats)
    await boxes.gm("power set", name="Qwopp", traits="ranged, encounter", as_="Wraith")
    await boxes.gm("foe add", name="Zzyx", stats="hidden")
    assert (await boxes.gm("fight start", rolled="3 4 19")).result.ephemeral
    await boxes.gm("position", change="enter", who="Ana, Zzyx")
    assert "Total 522 vs AC 15" in await boxes.gm("attack", power="Qwopp", rolled="9")
    await boxes.gm("next")
    seen = await boxes.ana("attack", traits="ranged, radiant, encounter", rolled="20")
    assert "Hits: 2 (encounter), but Wraith takes 1½" in seen
    seen = await boxes.gm("attack", as_="Ana", target="Zzyx, Wraith", traits="area", rolled="15 2")
    assert "Ana attacks Zzyx: 1 hit" in seen.private
    await boxes.ana("next")

    logs = [b"".join((await (await who("log")).files()).values()).decode() for who in (boxes.ana, boxes.gm)]
    players = without_times("\n".join([logs[0], *map(text_of, boxes.ana.history())]))
    for secret in ("617", "513", "+ 77", "insubstantial", "vulnerable", "regeneration", "Qwopp", "Zzyx"):
        assert secret not in players
        assert secret in logs[1]


async def test_two_hundred_combatants_fit(boxes):
    await boxes.ana("char set")
    await boxes.gm("foe add", name="Legionary of the Ninth", count=199, rank="solo", role="soldier")
    assert (await boxes.gm("fight start", rolled="20", party_bonus=5)).round == 1
    await boxes.gm("position", change="enter", who="Legionary of the Ninth")
    assert "▸ Ana" in boxes.board
    assert "Out of melee" in boxes.board
    await boxes.ana("position", change="enter")
    left = await boxes.gm("position", change="leave", who="Legionary of the Ninth")
    assert "Aim" in left.buttons
    await boxes.gm("position", change="enter", who="Legionary of the Ninth")
    assert "188 more may each make an opportunity attack" in await boxes.ana("position", change="leave")
    assert "▸ Ana" in (await boxes.gm.press("GM")).private
    assert all(map(fits, boxes.gm.history()))


@pytest.mark.parametrize("route", [("strikes", "skill"), ("skill", "strikes")], ids="-".join)
async def test_a_party_moves_between_the_systems_with_its_sheets(boxes, route):
    await boxes.ana("char set", hp=40, level=3, role="defender", damage="d8", stats="ac 19, con +2")
    await boxes.ana("power set", name="Cleave", traits="encounter")
    await boxes.bryn("char set", hp=20, role="striker")
    await boxes.ana("hp", change="=4")
    before = (await boxes.game()).party
    for system in (*route, "boxes"):
        await boxes.gm("game start", system=system)
        ana, bryn = (await boxes.game()).party
        assert [ana.sheet, bryn.sheet] == [one.sheet for one in before]
        assert (ana.health.left, bryn.health.lost) == ((ana.health.maximum + 1) // 2, 0)
        assert (await boxes.gm("fight start")).round == 1
        await boxes.gm("fight end")
    assert ana.health.left >= before[0].health.left
    assert "Ana attacks: 2 hits" in await boxes.ana("attack", power="Cleave", rolled="15")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda state: state.pop("initiative"), "either initiative or sides"),
        (lambda state: state["melee"].append(99), "No combatant has the id 99"),
        (lambda state: state["melee"].append(1), "twice"),
        (lambda state: state.update(flanking=[4]), "must be in melee"),
        (lambda state: state["initiative"].update(reached=9), "reached must be from 0 to 4"),
        (lambda state: state["initiative"].update(current=2), "not the place"),
        (lambda state: state["initiative"]["order"][0].update(total=50), "from 1 to 20"),
    ],
)
async def test_an_imported_fight_must_make_sense(melee, change, cause):
    document = json.loads(codec.encode_game(await melee.game()))
    check_game(codec.decode_game(json.dumps(document)))
    change(document["game"]["state"])
    with pytest.raises(RuleError, match=cause):
        check_game(codec.decode_game(json.dumps(document)))


async def test_an_unhurt_minion_does_not_read_as_zero_in_the_plain_look(table):
    await table.gm("game start", system="boxes")
    await table.plain()
    await table.ana("char set")
    await table.gm("foe add", name="Rat", count=6, rank="minion")
    await table.gm("foe add", name="Bat", rank="minion")
    await table.gm("fight start")
    assert "6 Rats: 1 box each" in table.board
    assert "Bat: 1 box" in table.board


async def test_the_order_and_the_forecast_leave_out_a_foe_who_was_removed_this_round(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set")
    await table.gm("foe add", name="Imp", count=2)
    await table.gm("fight start", rolled="20 10 5")
    await table.gm("foe remove", name="Imp 1")
    assert "Ana and Imp 2" in await table.ana("order")
    assert await (await table.gm("forecast")).files()
