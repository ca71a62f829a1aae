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
        ("immune to dazed", []),
        ("immune to fear and stunned", []),
        ("not prone", []),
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
