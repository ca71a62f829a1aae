import json
import subprocess
import sys

import pytest

from rules.systems import SYSTEMS
from tests.files.samples import ROSTER
from tests.script import play_script


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_game_moves_between_terminals_through_a_file(tmp_path, system):
    first, second = tmp_path / "my games", tmp_path / "again"
    for folder in (first, second):
        folder.mkdir()
    script = f'/game start {system}\n/game import "{ROSTER}"\n/foe add Imp\n/fight start\n/game export\n'
    played = await play_script(f"{script}/game delete\n[Delete]\n/board", folder=first)
    (export,) = first.iterdir()
    assert played.unplayed == []
    assert f"Saved as {export}" in played.output
    assert "No fight is on" in played.output.rpartition("/board")[2]

    played = await play_script(f"ana: /game import file:{export}\n/game export", folder=second)
    assert "ana is now this game's GM" in played.output
    sent, moved = (json.loads(file.read_bytes())["export"] for file in (export, *second.iterdir()))
    assert moved["log"].pop()["entry"]["request"] == "game.import:{}" and moved == sent


async def test_a_missing_or_oversized_file_is_named(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(2**30)
    played = await play_script(f'/game import "{tmp_path}/none.csv"\n/game import "{tmp_path}/huge.csv"')
    assert "There is no file" in played.output
    assert "“huge.csv” was not imported: It is over the limit of 5 MB." in played.output


def test_openpyxl_waits_for_the_first_workbook():
    code = "import sys, bot.cogs; bot.cogs.commands(); print('openpyxl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
