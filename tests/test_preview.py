"""`make preview`: its small game, its page and its command line."""

import asyncio
import re
import signal
import sys
import time
from pathlib import Path

import aiohttp
import pytest

from preview.__main__ import main
from preview.game import set_up
from preview.simulation import simulate
from rules.systems import SYSTEMS
from tests.table import is_board, menus, text_of


@pytest.mark.parametrize("system", SYSTEMS)
async def test_the_small_game_is_ready_to_play(system):
    async with simulate() as simulation:
        await set_up(simulation, system)
        gm, channel = simulation.members[0], simulation.channel
        stored = await simulation.bot.service.store.load(channel.id)
        game = stored.game
        assert (game.system, game.round, [one.id for one in stored.gms]) == (system, 1, [gm.id])
        assert {one.name: len(one.sheet.powers) for one in game.party} == {"Ana": 2, "Bryn": 2, "Elvae": 2}
        assert len(game.combatants) == 3 + 4

        await gm.slash(channel, "encounter start", name="Crypt")
        board = text_of([message for message in channel.history() if is_board(message)][-1])
        assert "Skeleton" in board
        assert "Wight" in board
    simulation.env.raise_errors()


async def test_an_edited_panel_has_new_menus_so_that_the_page_forgets_the_old_choice():
    async with simulate() as simulation:
        await set_up(simulation, "strikes")
        ana, channel, ids = simulation.members[1], simulation.channel, []
        await ana.slash(channel, "char show")
        for _ in range(3):
            panel = channel.history(viewer=ana)[-1]
            menu = next(iter(menus(panel).values()))
            ids.append((panel.id, menu.id))
            await ana.select(panel, [menu.options[0].value], custom_id=menu.custom_id)
        assert len({panel for panel, _ in ids}) == 1
        assert len({menu for _, menu in ids}) == 3


async def test_the_clock_runs_and_a_reminder_is_posted(monkeypatch):
    async with simulate() as simulation:
        gm, ana, *_ = simulation.members
        channel, later = simulation.channel, time.time() + 13 * 3600
        await gm.slash(channel, "game start", system="strikes")
        await gm.slash(channel, "game settings", name="turn_reminder", value="12h")
        await ana.slash(channel, "char set", hp=30)
        await gm.slash(channel, "foe add", name="Imp", hp=9)
        await gm.slash(channel, "fight start", rolled="20 1")
        newest = channel.history()[-1].id
        monkeypatch.setattr(time, "time", lambda: later)
        simulation.bot.service.clock = time.time

        serving = asyncio.create_task(simulation.serve(print))
        async with asyncio.timeout(30):
            while not (new := [m for m in channel.history() if m.id > newest and f"<@{ana.id}>" in m.content]):
                await asyncio.sleep(0.05)
        serving.cancel()
        await asyncio.wait([serving])
        assert new[0].created_at.timestamp() == pytest.approx(later, abs=1)


@pytest.mark.parametrize("arguments", [["chess"], ["boxes", "--empty"], ["--port=80"]])
def test_a_bad_argument_is_refused_with_the_usage(arguments, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["preview", *arguments])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "usage: make preview" in capsys.readouterr().err


@pytest.mark.slow
async def test_it_serves_a_page_on_this_computer_until_ctrl_c():
    pipe, root = asyncio.subprocess.PIPE, Path(__file__).parent.parent
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "preview", "--empty"),
        cwd=root,
        stdout=pipe,
        stderr=pipe,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores Ctrl-C
    )
    try:
        said = (await asyncio.wait_for(process.stdout.readuntil(b"Ctrl-C"), 60)).decode()
        assert "simulator" in said
        assert "Nothing is saved" in said
        async with aiohttp.request("GET", re.search(r"http://127\.0\.0\.1:\S+", said)[0]) as page:
            assert "Viewing as" in await page.text()
    finally:
        process.send_signal(signal.SIGINT)
        _, errors = await asyncio.wait_for(process.communicate(), 60)
    assert (process.returncode, errors) == (0, b"")
