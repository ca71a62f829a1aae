"""Keep the exports that a release makes as it is played at random.

Run it from a checkout of that release, whose own code and random walk it uses:

    PYTHONPATH=. python <this file> <this folder>/0.2.0.jsonl.xz 4
"""

import asyncio
import json
import lzma
import sys

from bot.store.engine import IN_MEMORY
from bot.store.store import Store
from rules.systems import SYSTEMS
from tests.properties import walk

STEPS, EVERY = 400, 40
# Text that one release took and another refuses, or reads in another way.
AWKWARD = {
    "damage": [
        *("8d6 half", "1d12 brutal 2", "2-12", "2d6 reroll ones", "2d20 take highest", "d6 t7", "d8 e", "d6 temp"),
        *("2d6 healing", "1d8[cold]+1d6[fire]", "2d6 [fire]", "d6 # twice", "Axe: d12", "d8 (cold, fire)", "d6 crit"),
    ],
    "traits": ["2[W], extra 5", "ongoing 999999999, fire", "vs. Ref, Wisdom", "push", "1/day"],
    "until": ["3 rounds", "1 turn", "end of Ogre's turn", "removed"],
    "effect": ["marked by Imp", "ongoing 5 fire, slowed", "Hex (dazed)"],
}


async def exports(system, seed, url=IN_MEMORY):
    store = Store(url)
    await store.open()
    game = walk.Walk(store, seed, without=("game delete", "game import", "game gm"))
    await game.set_up(system)
    for step in range(1, STEPS + 1):
        await game.step()
        if step % EVERY == 0:
            (file,) = (await game.run(walk.GM, "game export")).private.files
            yield json.dumps(json.loads(file.data), separators=(",", ":"))
    await store.close()


async def record(path, seeds):
    for option, texts in AWKWARD.items():
        walk.TEXTS[option] = [*walk.TEXTS.get(option, ()), *texts]
    walk.WEIGHTS.update({"power set": 8, "char set": 4, "foe add": 4})
    with lzma.open(path, "wt", encoding="utf-8") as kept:
        for system in SYSTEMS:
            for seed in range(seeds):
                async for export in exports(system, seed):
                    print(export, file=kept)


if __name__ == "__main__":
    asyncio.run(record(sys.argv[1], int(sys.argv[2])))
