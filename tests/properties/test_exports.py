"""Every game that a random walk reaches, in this release or an earlier one, exports and imports."""

import json
import lzma
from pathlib import Path

import pytest

from bot.files.export import read_export, write_export
from rules.core.damage import read_damage
from rules.core.library import KINDS
from rules.dice import parse
from tests.properties.walk import CHANNEL, GM, Walk

pytestmark = pytest.mark.slow

WALKED = sorted(Path(__file__).parents[1].glob("walked/*.jsonl.xz"))


async def test_any_game_exports_and_imports_whole(store, system, seed):
    walk = Walk(store, seed, without=("game delete", "game gm"))
    await walk.set_up(system)
    for step in range(240):
        move, _ = await walk.step()
        if step % 6 == 0:
            (file,) = (await walk.run(GM, "game export")).private.files
            export = read_export(file.data.decode())
            assert export.game == (await walk.stored()).game, str(move)
            assert all([export.library.shelf(kind) == await store.library.get(CHANNEL, kind) for kind in KINDS])


def armed(export):
    """Whatever has damage in an export: its sheets, and their powers."""
    sheets = [one.get("sheet", {}) for one in export["game"].get("combatants", {}).values()]
    sheets += export.get("remembered", {}).values()
    return [one for sheet in sheets for one in (sheet, *sheet.get("powers", ())) if "damage" in one]


def test_each_release_was_walked():
    assert {path.name.removesuffix(".jsonl.xz") for path in WALKED} >= {"0.1.0", "0.2.0"}


@pytest.mark.parametrize("path", WALKED, ids=lambda path: path.name)
def test_any_game_of_a_release_imports_and_keeps_its_damage(path):
    texts = set()
    for text in lzma.decompress(path.read_bytes()).decode().splitlines():
        export = read_export(text)
        assert read_export(write_export(export.game, export.library)[0].decode()) == export
        sheets = [one.sheet for one in (*export.game.combatants.values(), *export.library.foes.values())]
        now = [one.damage for sheet in sheets for one in (sheet, *sheet.powers) if one.damage]
        for old, new in zip(armed(json.loads(text)["export"]), now, strict=True):
            was = parse(old["damage"])
            assert (new.expression.pools, new.expression.maximum().total) == (was.pools, was.maximum().total)
            assert read_damage(str(new)) == new
            texts.add(old["damage"])
    assert len(texts) > 10
