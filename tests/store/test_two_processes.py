import asyncio
import sys
from pathlib import Path

from bot.service.service import Service
from rules.actions.foes import AddFoe
from rules.actions.sheets import SheetEdit
from tests.store.saving import GAME, call, history

ATTACKS = 40
ATTACKER = f"""
import asyncio, sys
from bot.cogs import commands
from bot.service.invocation import Invocation
from bot.service.service import Service
from bot.store.store import Store
from rules.core.action import Attack

async def main(url, member):
    commands()
    store = Store(url)
    await store.open()
    service = Service(store)
    print("ready", flush=True)
    input()
    for interaction in range(member, member + {ATTACKS}):
        invocation = Invocation(interaction, {GAME}, member, f"Player {{member}}")
        reply = await service.serve(invocation, Attack(target="Ogre"))
        print(interaction, next(line.text for line in reply.public.lines if line.style == "headline"))
    await store.close()

asyncio.run(main(sys.argv[1], int(sys.argv[2])))
"""


async def test_two_processes_writing_to_one_game_lose_nothing(store, url):
    await Service(store).serve(call(), AddFoe(name="Ogre", edit=SheetEdit(hp=1_000_000)))
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    processes = [
        await asyncio.create_subprocess_exec(sys.executable, "-c", ATTACKER, url, member, **pipes)
        for member in ("1000", "2000")
    ]
    for process in processes:
        await process.stdout.readline()
    outputs = await asyncio.gather(*(process.communicate(b"go\n") for process in processes))
    announced = [line for output, _ in outputs for line in output.decode().splitlines()]

    attacks = (await history(store))[:-1]
    saved = [f"{row.interaction} {text}" for row in attacks for text, style in row.entry.public if style == "headline"]
    assert sorted(saved) == sorted(announced) and len(saved) == 2 * ATTACKS
    [ogre] = (await store.load(GAME)).game.foes
    assert ogre.health.lost == sum(feat.points for row in attacks for feat in row.entry.damage)
