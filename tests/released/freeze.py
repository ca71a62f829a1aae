"""Keep what this version stores and offers, for later ones to be held to: `python -m tests.released.freeze`."""

import asyncio
import json
import tempfile
from importlib.metadata import version
from pathlib import Path

import rules
from bot.cogs import commands
from bot.settings import Settings
from bot.store.engine import copy_sqlite
from bot.terminal.speakers import CHANNEL
from bot.terminal.table import open_table
from rules.core.library import Encounter, SavedRoll
from rules.systems import SETTINGS

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "docs" / "examples"
# The line that each example evening is stopped before, and a button that is waiting there.
PAUSES = {
    "strikes": ("dov: [End turn]", "end turn"),
    "boxes": ("# Round 2. Bryn shoves the wraith away, and Ana finishes the ogre.", "end turn"),
    "skill": ("gm: [Ready]", "ready"),
    "campaign": ("# Ana plays Bryn's turn, and the lich shows itself.", "end turn"),
}


async def facts(table):
    """What the table knows of its game, in terms that outlast a change of format."""
    game = (await table.service.store.load(CHANNEL)).game
    encounters = (await table.service.store.library.get(CHANNEL, Encounter)).values()
    rolls = (await table.service.store.library.get(CHANNEL, SavedRoll)).values()
    campaign = {
        "counters": [f"{one.name} {one.value}" for owner in (game, *game.party) for one in owner.counters],
        "saved rolls": [f"{one.name} {one.expression}" for one in rolls],
        "lent": [one.name for one in game.party if one.borrower],
        "encounters": sorted(f"{one.name}: {band.count} {band.name}" for one in encounters for band in one.foes),
    }
    return {
        **{name: kept for name, kept in campaign.items() if kept},
        "round": game.fight and game.round,
        "order": ", ".join(one.name for one in game.party),
        **{
            one.name: f"{one.health.lost} of {one.health.maximum} {one.health.unit} lost; "
            + ", ".join([*(effect.name for effect in one.effects), *(power.name for power in one.sheet.powers)])
            for one in game.combatants.values()
        },
    }


async def undo_all(table):
    """The facts as they stand, and after each undo."""
    past = [await facts(table)]
    while await table.service.store.journal.steps(CHANNEL, most=1):
        await table.say("gm: /undo")
        past.append(await facts(table))
    return past


def surface():
    """Every name that a habit or a script may rest on, and whether it has to be given."""
    names = dict.fromkeys([f"rules.{name}" for name in rules.__all__], False)
    names |= dict.fromkeys([f"${name.upper()}" for name in Settings.model_fields], False)
    for name, setting in SETTINGS.items():
        names |= dict.fromkeys([f"setting {name}", *(f"setting {name}:{value}" for value in setting.values)], False)
    for command in commands().values():
        names[f"/{command.name}"] = False
        for name, option in command.options.items():
            names[f"/{command.name} {name}:"] = option.required
            names |= dict.fromkeys([f"/{command.name} {name}:{choice}" for choice in option.choices], False)
    return names


def _write(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


async def _freeze(name, folder, scratch):
    pause, label = PAUSES[name]
    lines = (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    played, rest = lines[: lines.index(pause)], lines[lines.index(pause) :]
    live, spare = scratch / f"{name}.db", scratch / f"{name}-spare.db"
    async with open_table(f"sqlite:///{live}", seed=1) as table:
        for line in played:
            await table.say(line)
        speaker = table.speakers.current.name
        button = table.buttons(table.speakers.named("gm"))[label].id
        (export,) = (await table.say("gm: /game export")).private.files
        (folder / f"{name}.json").write_bytes(export.data)
        for copy in (folder / f"{name}.db", spare):
            copy_sqlite(live, copy)
        # The later evening starts with no buttons on its screen, and /board brings them back.
        rest = ["gm: /board", f"{speaker}:", *(line for line in rest if line and not line.startswith("#"))]
        for line in rest:
            await table.say(line)
        end = await facts(table)
    async with open_table(f"sqlite:///{spare}", seed=1) as table:
        past = await undo_all(table)
    _write(folder / f"{name}-evening.json", {"button": button, "rest": rest, "end": end, "past": past})


async def main():
    folder = HERE / version("strikechain")
    folder.mkdir()  # a release is never frozen twice
    with tempfile.TemporaryDirectory() as scratch:
        for name in PAUSES:
            await _freeze(name, folder, Path(scratch))
    _write(folder / "surface.json", surface())


if __name__ == "__main__":
    asyncio.run(main())
