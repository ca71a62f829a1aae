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


def scenes_of(export):
    return export["game"].get("scenes", {}).values()


def dice_of(damage):
    """The dice of stored damage, which is text up to 0.2.0, and then a list of parts."""
    return damage if isinstance(damage, str) else "+".join(part["dice"] for part in damage["parts"])


def armed(export):
    """Whatever has damage in an export: its sheets, and their powers."""
    groups = [export["game"].get("combatants", {}), *(one.get("foes", {}) for one in scenes_of(export))]
    sheets = [one.get("sheet", {}) for group in groups for one in group.values()]
    sheets += export.get("remembered", {}).values()
    return [one for sheet in sheets for one in (sheet, *sheet.get("powers", ())) if "damage" in one]


def test_each_release_was_walked():
    assert {path.name.removesuffix(".jsonl.xz") for path in WALKED} >= {"0.1.0", "0.2.0"}


@pytest.mark.parametrize("path", WALKED, ids=lambda path: path.name)
def test_any_game_of_a_release_imports_and_keeps_its_damage(path):
    texts = set()
    for text in lzma.decompress(path.read_bytes()).decode().splitlines():
        export, stored = read_export(text), json.loads(text)["export"]
        again = read_export(write_export(export.game, export.library)[0].decode())
        assert (again.game, again.library) == (export.game, export.library)
        kept = (export.log, export.game.scenes, export.game.words, export.library.tables)
        was = (stored.get("log", ()), scenes_of(stored), stored["game"].get("words", ()), stored.get("tables", ()))
        assert [*map(len, kept)] == [*map(len, was)]
        foes = [foe for scene in export.game.scenes.values() for foe in scene.foes.values()]
        sheets = [one.sheet for one in (*export.game.combatants.values(), *foes, *export.library.foes.values())]
        now = [one.damage for sheet in sheets for one in (sheet, *sheet.powers) if one.damage]
        for old, new in zip(armed(stored), now, strict=True):
            was = parse(dice_of(old["damage"]))
            assert (new.expression.pools, new.expression.maximum().total) == (was.pools, was.maximum().total)
            assert read_damage(str(new), {name: name for name in new.stats}.get) == new
            texts.add(dice_of(old["damage"]))
    assert len(texts) > 10
