"""Keep what this version stores and offers, for later ones to be held to: `python -m tests.released.freeze`."""

import asyncio
import json
import shutil
import tempfile
import tomllib
from pathlib import Path

import rules
from bot.cogs import commands
from bot.cogs.sheets.file import CharacterFile
from bot.settings import Settings
from bot.store import links
from bot.store.engine import copy_sqlite
from bot.terminal.speakers import CHANNEL, call_by
from bot.terminal.table import open_table
from rules.core.game import HOME
from rules.core.library import Encounter, Foe, SavedRoll
from rules.core.random_table import RandomTable
from rules.core.scenes import fighters
from rules.systems import SETTINGS
from tests.released.places import place_of, say

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "docs" / "examples"
# Each evening's script, the line that it is stopped before, and a button that is waiting there.
PAUSES = {
    EXAMPLES / "strikes.txt": ("dov: [End turn]", "end turn"),
    EXAMPLES / "boxes.txt": ("# Round 2. Bryn shoves the wraith away, and Ana finishes the ogre.", "end turn"),
    EXAMPLES / "skill.txt": ("gm: [Aim]", "roll"),
    EXAMPLES / "campaign.txt": ("# Ana plays Bryn's turn, and the lich shows itself.", "end turn"),
    HERE / "server.txt": ("# Frozen here.", "end turn"),
}


def this_version():
    return tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


def _health(one):
    things = [*(effect.name for effect in one.effects), *(power.name for power in one.sheet.powers)]
    return f"{one.health.lost} of {one.health.maximum} {one.health.unit} lost; {', '.join(things)}"


def _notes(sheet):
    return [f"{note.title}: {note.text}" for note in sheet.notes]


def character_facts(one):
    """What a character's file has to bring with it."""
    sheet = one.sheet
    return {
        "name": one.name,
        "numbers": {"hp": sheet.hp, "level": sheet.level, **sheet.stats},
        "powers": {power.name: str(power.damage) for power in sheet.powers},
        "default": sheet.default_power.name,
        "counters": {counter.name: counter.value for counter in one.counters},
        "portrait": sheet.portrait,
        "notes": _notes(sheet),
    }


async def _server_facts(store, game):
    """What 0.3.0 added. The earlier evenings have no scenes, and were frozen without these."""
    fighting = {number: [game.combatants[key].name for key in keys] for number, keys in fighters(game)}
    tables, foes = [(await store.library.get(CHANNEL, kind)).values() for kind in (RandomTable, Foe)]
    return {
        "scenes": {
            scene.name: {
                "closed": scene.closed,
                "fighters": fighting.get(number),
                "foes": {
                    foe.name: [foe.side, foe.hidden, _health(foe), *_notes(foe.sheet)] for foe in scene.foes.values()
                },
            }
            for number, scene in game.scenes.items()
        },
        "settings": dict(game.settings),
        "words": {word: [condition.kind for condition in meaning] for word, meaning in game.words.items()},
        "tables": {one.name: [one.dice, *(str(row.written) for row in one.rows)] for one in tables},
        "remembered notes": {one.name: _notes(one.sheet) for one in foes if one.sheet.notes},
        "characters": [character_facts(one) for one in game.party],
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
        **{one.name: _health(one) for one in game.combatants.values()},
        **(await _server_facts(table.service.store, game) if game.scenes else {}),
    }


async def linked(table):
    """The places that lead to the game, each as a link or a scene. No export holds these."""
    kinds = {kind: await links.linked_channels(table.service.store, CHANNEL, kind) for kind in ("link", "scene")}
    return {place_of(channel): kind for kind, channels in kinds.items() for channel in channels}


async def undo_all(table):
    """The facts as they stand, and after each undo: in each open scene, the newest first, and then at home."""
    store, past = table.service.store, [await facts(table)]
    scenes = (await store.load(CHANNEL)).game.scenes
    channels = {number: scenes[number].channel for number in sorted(scenes, reverse=True) if not scenes[number].closed}
    for number, channel in (channels | {HOME: CHANNEL}).items():
        if scenes:
            await say(table, f"@{place_of(channel)}")
        while newest := await store.journal.steps(CHANNEL, most=1, scene=number):
            await table.say("gm: /undo")
            if await store.journal.steps(CHANNEL, most=1, scene=number) == newest:  # another scene rests on it
                break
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


async def _freeze_server(table, folder):
    """Keep the first character as a file. Returns what else only this evening has."""
    one = (await table.service.store.load(CHANNEL)).game.party[0]
    (file,) = (await table.service.serve(call_by(table.speakers.named("gm")), CharacterFile(who=one.id))).private.files
    (folder / "character.json").write_bytes(file.data)
    return {"character": character_facts(one), "linked": await linked(table)}


async def _freeze(script, folder, scratch):
    name, (pause, label) = script.stem, PAUSES[script]
    lines = script.read_text(encoding="utf-8").splitlines()
    played, rest = lines[: lines.index(pause)], lines[lines.index(pause) :]
    live, spare = scratch / f"{name}.db", scratch / f"{name}-spare.db"
    async with open_table(f"sqlite:///{live}", seed=1) as table:
        for line in played:
            await say(table, line)
        speaker = table.speakers.current.name
        evening = {"button": table.buttons(table.speakers.named("gm"))[label].id}
        if places := [line for line in played if line.startswith("@")]:
            evening |= {"button's place": places[-1], **await _freeze_server(table, folder)}
        (export,) = (await table.say("gm: /game export")).private.files
        (folder / f"{name}.json").write_bytes(export.data)
        for copy in (folder / f"{name}.db", spare):
            copy_sqlite(live, copy)
        # The later evening starts with no buttons on its screen, and /board brings them back.
        rest = ["gm: /board", f"{speaker}:", *(line for line in rest if line and not line.startswith("#"))]
        for line in rest:
            await say(table, line)
        end = await facts(table)
    async with open_table(f"sqlite:///{spare}", seed=1) as table:
        past = await undo_all(table)
    _write(folder / f"{name}-evening.json", evening | {"rest": rest, "end": end, "past": past})


async def freeze(destination):
    """Make the folder `destination`, whole or not at all."""
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch) / "frozen").mkdir()
        for script in PAUSES:
            await _freeze(script, folder, Path(scratch))
        _write(folder / "surface.json", surface())
        shutil.copytree(folder, destination)


if __name__ == "__main__":
    if (release := HERE / this_version()).exists():
        raise SystemExit(f"{release.name} is frozen already. Raise the version in pyproject.toml first.")
    asyncio.run(freeze(release))
    print(f"Froze {release}")
