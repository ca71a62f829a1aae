"""Keep the exports that this version makes as it is played at random: `python -m tests.walked.record`."""

import asyncio
import json
import lzma
from pathlib import Path

from bot.store.engine import IN_MEMORY
from bot.store.store import Store
from rules.systems import SYSTEMS
from tests.properties import walk
from tests.properties.test_scenes import CRYPT, SECRET, TAVERN, SceneWalk
from tests.released.freeze import this_version

SEEDS, STEPS, EVERY = 4, 400, 80
# Text that one release took and another refuses, or reads in another way.
AWKWARD = {
    "damage": [
        *("8d6 half", "1d12 brutal 2", "2-12", "2d6 reroll ones", "2d20 take highest", "d6 t7", "d8 e", "d6 temp"),
        *("2d6 healing", "1d8[cold]+1d6[fire]", "2d6 [fire]", "d6 # twice", "Axe: d12", "d8 (cold, fire)", "d6 crit"),
        *("1d8+1d6[fire]", "d10+str holy", "max(1d8!, 1d6!)", "4d6kh3", "2d6ro1", "(d6+1)x2", "d6 gold coins"),
        *("d4-3", "7", "d6mi2", "3d8/2", "d6!>=5", "2d6rr1 radiant", "d8+level"),
    ],
    "traits": ["2[W], extra 5", "ongoing 999999999, fire", "vs. Ref, Wisdom", "push", "1/day"],
    "until": ["3 rounds", "1 turn", "end of Ogre's turn", "removed"],
    "effect": ["marked by Imp", "ongoing 5 fire, slowed", "Hex (dazed)"],
}


async def house_rules(game):
    """Random play seldom gets as far as these."""
    await game.run(walk.GM, "rules word", name="bleeding", means="ongoing d4")
    await game.run(walk.GM, "table set", name="Critical Miss", rows="Rain; [2d6] wolves")
    await game.run(walk.GM, "game settings", name="to_hit", value="on")
    await game.run(walk.PLAYERS[0], "char set", note="Longbow: ignores cover")
    preview = await game.run(walk.GM, "rules table", rows="1 = fumble; 2-5 = 1 strike; 6 = crit / 3")
    for adopt in (button for button in preview.private.buttons if button.label == "Adopt"):
        await game.service.press(game.call(walk.GM), adopt.id)


async def exports(system, seed):
    """Odd seeds play in several scenes, and the later half of the seeds under house rules."""
    store = Store(IN_MEMORY)
    await store.open()
    if seed % 2:
        game = SceneWalk(store, seed, (walk.CHANNEL, CRYPT, TAVERN, SECRET))
    else:
        game = walk.Walk(store, seed, without=("game delete", "game import", "game gm"))
    await game.set_up(system)
    for number, damage in enumerate(AWKWARD["damage"][seed::SEEDS]):
        await game.run(walk.PLAYERS[1], "power set", name=f"Blow {number}", damage=damage)
    if seed >= SEEDS / 2:
        await house_rules(game)
    for step in range(1, STEPS + 1):
        await game.step()
        if step % EVERY == 0:
            (file,) = (await game.run(walk.GM, "game export")).private.files
            yield json.dumps(json.loads(file.data), separators=(",", ":"))
    await store.close()


async def record(path):
    for option, texts in AWKWARD.items():
        walk.TEXTS[option] = [*walk.TEXTS.get(option, ()), *texts]
    walk.WEIGHTS.update({"power set": 8, "char set": 4, "foe add": 4})
    lines = [f"{export}\n" for system in SYSTEMS for seed in range(SEEDS) async for export in exports(system, seed)]
    path.write_bytes(lzma.compress("".join(lines).encode()))


if __name__ == "__main__":
    if (kept := Path(__file__).with_name(f"{this_version()}.jsonl.xz")).exists():
        raise SystemExit(f"{kept.name} is recorded already. Raise the version in pyproject.toml first.")
    asyncio.run(record(kept))
    print(f"Recorded {kept}")
