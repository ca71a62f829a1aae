"""`strikechain copy`: every game moves whole to another database."""

import asyncio

import pytest

from tests.hosting.saved import DATABASE
from tests.store.saving import contents

EVENING = """
gm: /encounter add name:Ford foe:Imp hp:900
/encounter start name:Ford
ana: /roll d20 save:Luck
/char set hp:30
gm: /fight start
ana: /attack target:Imp
"""


def saved(url):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(contents(url))


@pytest.fixture
def evening(strikechain):
    assert strikechain("play", "--database", DATABASE, typed=EVENING).exit_code == 0


def test_every_row_arrives_and_the_game_plays_on(strikechain, evening, url):
    assert strikechain("copy", url).stdout.startswith("Copied 1 game.")
    before = saved(DATABASE)
    assert saved(url) == before and all(rows for name, rows in before.items() if name not in ("links", "parts"))
    assert "Undone: ana attacks Imp" in strikechain("play", "--database", url, typed="gm: /undo").stdout


@pytest.mark.parametrize(
    ("url", "told"),
    [
        (DATABASE, "own database"),
        ("sqlite:///./data/strikechain.db", "already has games"),
        ("sqlite://", "names no file"),
        ("game.db", "cannot be read"),
    ],
)
def test_a_target_that_would_lose_something_is_refused(strikechain, evening, url, told):
    before, result = saved(DATABASE), strikechain("copy", url)
    assert (result.exit_code, saved(DATABASE)) == (1, before) and told in result.stderr
