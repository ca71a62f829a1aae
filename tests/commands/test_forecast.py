import re
from collections import Counter
from io import BytesIO

import pytest
from PIL import Image

from bot.cogs.odds.forecast import ResizeEncounter, details_reply, forecast_reply
from bot.replies.reply import Message
from bot.service.button_ids import encode_request
from rules.analysis.forecast.forecaster import Forecaster
from rules.analysis.forecast.results import Fights, Forecast
from rules.dice.deadline import OutOfTime
from rules.systems import SYSTEMS
from tests.rules.analysis.games import game_of
from tests.table import GM_ONLY


@pytest.fixture
def table(table, monkeypatch):
    """However busy the machine, time does not run out."""
    monkeypatch.setattr("bot.cogs.odds.time_limit.thread_time", lambda: 0)
    return table


@pytest.fixture
async def ford(table):
    await table.gm("game start")
    await table.ana("char set", hp=40, damage="d8")
    await table.bryn("char set", hp=40, damage="d8")
    await table.gm("encounter add", name="Ford", foe="Chief", hp=15)
    await table.gm("encounter add", name="Ford", foe="Goblin", count=12, hp=6, damage="d4")
    return await table.gm("forecast", encounter="Ford")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_forecast_is_private_and_changes_nothing(table, system):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=10, stats="boxes 1, hits 2")
    await table.gm("foe add", name="Imp", hp=10, stats="boxes 1, hits 2")
    if system != "strikes":
        await table.ana("use", power="Action Point")
    before, dice = await table.store.load(table.channel.id), table.random.getstate()
    seen = await table.gm("forecast")
    assert not seen.public and seen.buttons == ["Details"]
    wins = int(re.match(r"Even: the party wins (\d+)%", seen.private)[1])
    details = await table.gm.press("Details")
    assert details.private.splitlines()[0] == seen.private.splitlines()[0] and not details.public
    assert 44 <= wins <= 57
    assert abs(int(re.search(r"going down\nAna: (\d+)%", details.private)[1]) + wins - 100) <= 3
    for part in ("1 character against 1 foe", "How many: Imp", "Even: 1, as now", "Deadly: 2"):
        assert part in seen
    assert "5,000 fights each way" in details and f"Left out: {SYSTEMS[system].tactics[0]}" in details
    assert (await table.store.load(table.channel.id), table.random.getstate()) == (before, dice)


async def test_refusals_name_their_cause(table):
    await table.gm("game start")
    assert (await table.ana("forecast")).refused(GM_ONLY)
    assert "/foe add" in await table.gm("forecast")
    await table.gm("foe add", name="Imp")
    await table.ana("char set", hp=5)
    assert "Imp cannot go down without hit points" in await table.gm("forecast")


async def test_a_tap_makes_an_encounter_even_and_another_easy(table, ford):
    assert ford.private.startswith("Deadly")
    for word in ("even", "easy"):
        seen = await table.gm.press(f"Make it {word}", on=ford)
        total = 1 + int(re.search(rf"{word.title()}: Chief and Goblin ×(\d+)", ford.private)[1])
        assert (seen.public, seen.private.splitlines()[0]) == ("", f"Ford: {total} foes")
        assert (await table.gm.press("Forecast", on=seen)).private.startswith(word.title())
    await table.gm.press("Start", on=seen)
    assert Counter(foe.group for foe in (await table.game()).foes) == {"Chief": 1, "Goblin": total - 1}


async def test_a_tap_is_refused_once_the_encounter_has_other_foes(table, ford):
    await table.gm("encounter remove", name="Ford", foe="Chief")
    await table.gm("encounter add", name="Ford", foe="Wolf", hp=9)
    assert "has other foes now" in await table.gm.press("Make it even", on=ford)
    assert "Goblin ×12" in await table.gm("encounter show", name="Ford")


def test_the_button_fits_the_most_kinds_of_foe():
    assert len("sc:12345678:" + encode_request(ResizeEncounter(of=2**32, to=(10, 10, *[1] * 18)))) <= 100


async def test_in_a_fight_there_is_no_advice_and_an_encounter_leaves_the_fight_alone(table):
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=20)
    await table.gm("encounter add", name="Den", foe="Wolf")
    await table.gm("foe add", name="Imp")
    await table.gm("fight start")
    await table.ana("attack")
    await table.gm("round roll")
    before = await table.game()
    seen = await table.gm("forecast")
    assert ("from here in round 1" in seen, "How many foes" in seen) == (True, False)
    assert "Wolf" in await table.gm("forecast", encounter="Den")
    assert await table.game() == before


async def test_with_no_time_for_other_sizes_the_forecast_still_comes(table, ford, monkeypatch):
    def late(_):
        raise OutOfTime

    monkeypatch.setattr(Forecaster, "sizes", late)
    seen = await table.gm("forecast", encounter="Ford")
    assert seen.private.startswith("Deadly") and "too big or too long" in seen
    assert seen.buttons == ["Start", "Details"]


def test_a_range_an_undecided_fight_and_a_hidden_foe_are_told_and_charted():
    game = game_of({"name": "Ана", "hp": 9}, foes=[{"name": "Imp", "hp": 9, "stats": "hidden"}])
    downs = {game.party[0].id: 0}
    spread, focused = Fights(199, 1, Counter({2: 199, 100: 1}), downs, 0), Fights(150, 0, Counter({3: 200}), downs, 0)
    found = Forecast(spread, focused)
    message = Message.of([*forecast_reply(found, game, {}), *details_reply(found, game)])
    text = "\n".join(line.text for line in message.lines)
    assert text.startswith("Easy to risky, depending on the foes' tactics: the party wins 75% to over 99%")
    for part in ("so not won: under 1%", "from the start: Imp"):
        assert part in text
    assert Image.open(BytesIO(message.files[0].data)).size == (1000, 1000)


@pytest.mark.parametrize(("costly", "headline"), [(99, "Easy: "), (100, "Easy, at a cost: ")])
def test_an_easy_fight_that_usually_downs_someone_says_so(costly, headline):
    game = game_of({"name": "Ana", "hp": 9}, foes=[{"name": "Imp", "hp": 9}])
    fights = Fights(200, 0, Counter({2: 200}), {game.party[0].id: costly}, costly)
    assert Message.of(forecast_reply(Forecast(fights, fights), game, {})).lines[0].text.startswith(headline)


async def test_a_character_who_is_down_is_named(table, ford):
    await table.gm("hp", who="Ana", change="-40")
    seen = await table.gm("forecast", encounter="Ford")
    assert ("1 character against" in seen, "out unless healed: Ana" in seen) == (True, True)


async def test_the_verdict_names_notes_and_powers_that_nothing_plays(table):
    await table.gm("game start")
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Troll", count=2, hp=20)
    assert "Not counted" not in await table.gm("forecast")
    await table.gm("foe edit", name="Troll", note="Stench: enemies near it take -2 to attack")
    await table.ana("power set", name="Fey Step", traits="utility, move")
    await table.ana("power set", name="Riposte", damage="d6", traits="immediate")
    await table.ana("power set", name="Frost", damage="d6", effect="slowed, weakened")
    await table.ana("char set", note="Frost: it also freezes water")
    await table.gm("foe edit", name="Troll", stats="regen 5", note="Regeneration: not after fire damage")
    seen = await table.gm("forecast")
    whole, partly = seen.private.splitlines()[1:3]
    assert whole.endswith("Not counted: Troll (Stench) and Ana (Fey Step and Riposte)")
    assert partly == "Counted without what their notes add: Troll (Regeneration) and Ana (Frost)"
    assert "change no roll here: slowed." in await table.gm.press("Details")


@pytest.mark.parametrize(
    ("wins", "headline"),
    [((122, 12), "Even to deadly, depending on the foes' tactics"), ((132, 68), "Even: "), ((184, 178), "Easy: ")],
)
def test_two_verdicts_are_given_where_the_foes_tactics_decide(wins, headline):
    game = game_of({"name": "Ana", "hp": 9}, foes=[{"name": "Imp", "hp": 9}])
    found = Forecast(*(Fights(won, 0, Counter({2: 200}), {game.party[0].id: 0}, 0) for won in wins))
    assert Message.of(forecast_reply(found, game, {})).lines[0].text.startswith(headline)


async def test_an_encounters_forecast_names_it_and_starts_it(table, ford):
    assert "Ford: 2 characters against 13 foes" in ford
    assert len((await table.gm.press("Start", on=ford)).after.game.foes) == 13
