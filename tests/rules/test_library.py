import re
import subprocess
import sys
from pathlib import Path

import pytest

import rules

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "python.md").read_text(encoding="utf-8")


def test_the_example_prints_what_the_page_says(capsys):
    code, output = re.findall(r"(?s)```\w+\n(.*?)```", PAGE)
    exec(code, {})
    assert capsys.readouterr().out == output


def test_the_page_lists_exactly_the_public_names():
    assert set(re.findall(r"(?m)^\| `(\w+)", PAGE)) == set(rules.__all__)


def test_numpy_and_pillow_wait_for_their_first_use():
    code = """
import sys, rules
assert not any(name.startswith("bot") for name in sys.modules)
import bot.cogs
bot.cogs.commands()
print(*{"numpy", "PIL"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (rules.Game(system="box"), "“box” is not a system"),
        (rules.Game(settings={"crit_multipler": "2"}), "“crit_multipler” is not a setting"),
        (rules.Game(settings={"crit_multiplier": 2}), "crit_multiplier as text"),
    ],
)
def test_a_mistyped_game_is_refused(game, cause):
    with pytest.raises(rules.RuleError, match=cause):
        rules.odds(game, rules.Attack())
    with pytest.raises(rules.RuleError, match=cause):
        rules.apply(game, rules.Attack(rolled="5"), rules.Caller(1, "Ana"))
