"""The example fights of a whole party, in which powers keep the books."""

import re
from pathlib import Path

import pytest

from tests.script import play_script

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
STORIES = {
    "strikes": (
        "Maren and Isk: 9 damage each",
        "3 Stokers attack: 17 damage",
        "Stoker 1 is down",
        "Oriel attacks 4 Sootlings: 5 damage each",
        "Maren: 34/44",
        "21 - 11 (weakened) = 10",
        "10, but Kiln Warden takes 5",
        "Oriel: 24/28 +5 temp",
        "Kiln Warden is down",
        "Fight 1 ends in round 3",
        "44/44",
    ),
    "boxes": (
        "3 Stokers: 11",
        "Stoker 1 is down",
        "Total 16 with prone (-2) and marked (-2)",
        "Stoker 2 and Stoker 3 attack: 2 hits",
        "Pell heals Oriel: 1 box",
        "Sootling 4 attacks Pell",
        "Tobb uses Action Point",
        "Stoker 3 is down",
        "Pell shields Tobb",
        "Kiln Warden is down",
        "Fight 1 ends in round 3",
        "00|00",
    ),
}


@pytest.mark.parametrize("system", STORIES)
async def test_a_party_plays_a_whole_fight_whatever_the_seed(system):
    script = (EXAMPLES / f"{system}-party.txt").read_text(encoding="utf-8")
    assert not re.search("/hp|/effect (add|remove)", script)
    played = await play_script(script, seed=1)
    assert played.unplayed == []
    assert played == await play_script(script, seed=2)
    rest = played.output
    assert "⚠" not in rest
    for news in STORIES[system]:
        assert news in rest
        rest = rest.partition(news)[2]
