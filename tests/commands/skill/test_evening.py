from pathlib import Path

from tests.script import play_script
from tests.table import fits

EVENING = Path(__file__).parents[3] / "docs" / "examples" / "skill.txt"


def in_order(text, *news):
    for piece in news:
        assert piece in text
        text = text.partition(piece)[2]


async def test_the_example_evening_tells_its_story_whatever_the_seed():
    script = EVENING.read_text(encoding="utf-8")
    played = await play_script(script, seed=1)
    assert played.unplayed == []
    assert played == await play_script(script, seed=2)
    in_order(
        played.output,
        "13 squares",
        "Negotiation is lost",
        "Foes are surprised",
        "Bryn, 15",
        "Bryn, 17",
        "Elvae attacks Goblin 2: 2 hits",
        "Not Ready since the change: Chief, Goblin 1 and Goblin 2",
        "Tie on 18",
        "Goblin 2 attacks Elvae: foiled",
        "Chief is down",
        "Goblin 1 is down, and loses the action",
        "marginal success",
        "Goblin 2: success",
        "Morale breaks: 7 against DC 13",
        "Bryn loses 7 HP: 21/28 HP",
        "Bryn: 8/10 hits",
    )


async def test_from_a_failed_parley_to_the_shake_out(camp):
    gm, ana, bryn = camp.gm, camp.ana, camp.bryn
    await gm("foe add", name="Chief", stats="leader")
    await gm("reaction", public=True, rolled="2 2")
    await gm.press("Negotiate")
    for _ in range(3):
        parley = await ana("challenge check", skill="diplomacy", rolled="4")
    assert "Negotiation is lost" in parley.public

    assert "Foes are surprised" in (await gm("surprise", ambush="party", public=True, rolled="10")).public
    await gm("fight start")
    assert (await gm("attack", as_="Goblin", target="Ana")).refused("surprised, and cannot declare")
    await ana("attack", target="Chief")
    assert "Everyone is Ready" in await bryn("attack", target="Goblin 1")
    await gm("round roll", rolled="7 12")
    in_order((await gm.press("Resolve")).public, "Bryn attacks Goblin 1: 2 hits", "7 + 6 attack + 2 advantage = 15")
    assert (await gm.press("Next round")).round == 2

    await ana("declare", text="I press the chief", kind="attack", trigger="stab a goblin that runs past")
    await gm("declare", text="They charge", kind="attack", target="Bryn", as_="Goblin")
    await camp.restart()
    assert "Still to declare: Chief" in await bryn.press("Same again")
    in_order(camp.board, "Round 2: declaring", "Still to declare: Chief", "I press the chief → Chief", "They charge")
    await gm("attack", as_="Chief", target="Ana")
    rolled = await gm("round roll", rolled="12 10 15 3 12  18 4")
    in_order(rolled.public, "21 · Goblin 2", "18 · Ana", "18 · Chief", "Tie on 18", "Ana on 18 (d20: 18); Chief on 4")
    assert (await gm.press("Step")).health("Bryn").left == 8
    assert (await ana("round trigger", target="Goblin 1", rolled="11")).harm == {"Goblin 1": 2}
    in_order(
        (await gm.press("Resolve")).public,
        "Ana attacks Chief: 2 hits",
        "Chief is down, and loses the action",
        "Goblin 1 is down, and loses the action",
        "Bryn loses the action: Goblin 1 is down",
    )
    assert "leader down, half the foes down" in (await gm.press("Next round")).private

    for person in (ana, bryn, gm):
        await person.press("Same again")
    await gm("round roll", rolled="2 3 4")
    assert (await gm("round resolve")).public.count(": miss") == 3
    await gm("next")
    assert "Morale breaks" in (await gm("morale", public=True, rolled="3")).public

    in_order((await gm("fight end")).public, "Shake it out", "Ana is no worse off: 24/24", "Bryn loses 7 HP: 21/28")
    assert (await gm("fight start")).health("Bryn").left == 8
    log = "".join(data.decode() for data in (await (await ana("log", fight=1)).files()).values())
    in_order(log, "Negotiation is lost", "They charge", "Tie on 18", "trigger fires", "Morale breaks", "7 HP")


async def test_four_players_and_six_foes_repeat_a_round_in_eight_taps(table):
    players = [table.ana, table.bryn, table.elvae, table.dov]
    await table.gm("game start", system="skill")
    await table.gm("foe add", name="Orc", count=4, stats="hits 30")
    await table.gm("foe add", name="Ogre", count=2, stats="hits 30")
    for player in players:
        await player("char set", stats="hits 99")
    await table.gm("fight start")
    for number, player in enumerate(players, 1):
        await player("attack", target=f"Orc {number}")
    await table.gm("attack", as_="Orc", target="Ana")
    await table.gm("attack", as_="Ogre", target="Dov")
    for label in ("Roll", "Resolve", "Next round"):
        await table.gm.press(label)

    for person in (*players, table.gm):
        declared = await person.press("Same again", on=table.board_message)
    assert "Everyone is Ready" in declared
    assert (await table.gm.press("Roll")).public.count(": attack on ") == 10
    assert (await table.gm.press("Resolve")).public.count(" attacks ") == 10
    assert (await table.gm.press("Next round")).round == 3


async def test_two_hundred_combatants_fit(camp):
    await camp.gm("foe add", name="Rat of the lower warrens", count=196)
    await camp.gm("fight start")
    seen = [await camp.gm("declare", text="squeak " * 71, kind="attack", target="Bryn", as_="Rat of the lower warrens")]
    assert "Still to declare: Ana, Bryn, Goblin 1 and Goblin 2" in camp.board
    seen.append(await camp.gm.press("Roll"))
    assert "196. " in (await seen[-1].files())["reply.txt"].decode()
    seen.append(await camp.gm("round resolve", steps=150))
    assert "▸ Rat" in camp.board
    seen += [await camp.gm.press(label) for label in ("GM", "Resolve", "Next round", "Same again")]
    assert "Rat of the lower warrens 1" in seen[-1].public
    assert all(fits(message) for one in seen for message in one.messages)
