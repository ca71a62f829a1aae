import asyncio
import pickle
import re
import subprocess
import sys
import time
from collections import Counter
from itertools import count

import pytest

from bot.features import forecast
from bot.features.forecast import ShowForecast
from bot.render.forecast import forecast_reply
from bot.service.context import Invocation
from rules.analysis.forecast import Forecast
from rules.systems import SYSTEMS
from tests.rules.analysis.games import game_of
from tests.script import play_script

_ids = count(1)


@pytest.fixture
def table(table, monkeypatch):
    """However busy the machine, time does not run out."""
    monkeypatch.setattr(forecast, "BUDGET", 60)
    table.env.settle_timeout = 90
    return table


async def duel(table, system="strikes"):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=10, stats="boxes 1, hits 2")
    await table.gm("foe add", name="Imp", hp=10, stats="boxes 1, hits 2")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_forecast_is_private_and_changes_nothing(table, system):
    await duel(table, system)
    before, dice = await table.store.load(table.channel.id), table.random.getstate()
    seen = await table.gm("forecast")
    assert not seen.public
    wins = int(re.match(r"The party wins (\d+)% of fights \(± 3\.\d points\)", seen.private)[1])
    assert 44 <= wins <= 57
    assert "1 character against 1 foe, played 1,000 times" in seen
    assert abs(int(re.search(r"going down\nAna: (\d+)%", seen.private)[1]) + wins - 100) <= 1
    assert SYSTEMS[system].policy in seen
    assert (await table.store.load(table.channel.id), table.random.getstate()) == (before, dice)


async def test_refusals_need_no_worker(table, monkeypatch):
    monkeypatch.setattr(forecast, "WORKER", None)
    await table.gm("game start")
    assert "Only the GM" in await table.ana("forecast")
    assert "/foe add" in await table.gm("forecast")
    await table.gm("foe add", name="Imp")
    await table.ana("char set", hp=5)
    assert "Imp cannot go down without hit points" in await table.gm("forecast")


@pytest.mark.parametrize(
    ("trouble", "told"),
    [
        ({"BUDGET": 0, "_GRACE": 60}, "Not one fight was over"),
        ({"WORKER": (sys.executable, "-c", "raise SystemExit(3)")}, "stopped before it had an answer"),
        ({"WORKER": (sys.executable, "-c", "import time; time.sleep(99)"), "BUDGET": 0, "_GRACE": 0.1}, "stopped"),
    ],
    ids=["late", "dead", "hung"],
)
async def test_a_worker_in_trouble_is_told_of(monkeypatch, trouble, told):
    for name, value in trouble.items():
        monkeypatch.setattr(forecast, name, value)
    # At the terminal, because simcord holds the loop's clock still.
    played = await play_script("/foe add name:Imp hp:5\n/char set name:Ana hp:5\n/forecast")
    assert told in played.output


def test_a_forecast_cut_short_or_undecided_says_so():
    game = game_of({"name": "Ana", "hp": 9}, foes=[{"name": "Imp", "hp": 9, "stats": "hidden"}])
    found = Forecast(party_wins=199, rounds=Counter({2: 199, 100: 1}))
    text = "\n".join(line.text for line in forecast_reply(found, game, 10))
    for part in ("wins over 99%", "after 100 rounds: under 1%", "Only 200 of 1,000 fights", "from the start: Imp"):
        assert part in text


async def test_many_at_once_wait_or_are_refused_and_the_game_goes_on(table, monkeypatch):
    await duel(table)
    await table.gm("game gm", who=(role := table.guild.create_role("GMs")))
    running, let_go = [], asyncio.Event()

    async def held(game, seed):
        running.append(seed)
        await let_go.wait()
        return Forecast()

    def ask(member):
        call = Invocation(next(_ids), table.channel.id, member, "GM", roles=frozenset({role.id}))
        return asyncio.create_task(table.env.bot.service.serve(call, ShowForecast()))

    monkeypatch.setattr(forecast, "_run_worker", held)
    admitted = [ask(member) for member in range(forecast.WORKERS + forecast.MOST_WAITING)]
    async with asyncio.timeout(30):
        while len(forecast._asking) < len(admitted):
            await asyncio.sleep(0.01)
    assert "still being worked out" in (await ask(0)).private.lines[0].text
    assert "already waiting" in (await ask(99)).private.lines[0].text
    assert "Ana attacks Imp" in await table.ana("attack")
    assert len(running) == forecast.WORKERS
    let_go.set()
    await asyncio.gather(*admitted)
    assert (len(running), forecast._asking) == (len(admitted), set())


def test_the_worker_ends_when_the_bots_end_of_the_pipe_closes():
    endless = game_of(
        {"name": "Ana", "hp": 9, "damage": "0"}, foes=[{"name": "Imp", "count": 99, "hp": 9, "damage": "0"}]
    )
    job = pickle.dumps((endless, 1, time.time() + 600))
    ended = subprocess.run(forecast.WORKER, input=job, capture_output=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, b"", b"")
