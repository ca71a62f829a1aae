"""Two real processes share one game, and are killed while its characters move between three fights."""

import asyncio
import os
from collections import Counter
from contextlib import AsyncExitStack, suppress
from random import Random

import pytest

from bot.store.checking import game_damage
from rules.core.scenes import fighters
from tests.loopback import CHANNEL_ID, Actor, BotProcess, FakeDiscord
from tests.process.room import PATIENCE
from tests.store.conftest import opened, postgres_url, sqlite_url, url  # noqa: F401 (fixtures)
from tests.store.saving import history

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("KILLS", "3"))
THREADS = (71, 72, 73)
GM, *PLAYERS = (Actor(10**17 + seat, f"Player {seat}") for seat in range(7))
MOVES = [
    *[("fight join", {})] * 3,
    *[("fight leave", {})] * 2,
    *[("hp", {"change": "-1"})] * 2,
    ("counter", {"name": "gold", "change": "+1"}),
]


async def set_up(fake):
    async def do(actor, command, **options):
        await (await fake.slash(actor, command, **options)).finished(PATIENCE)

    await do(GM, "game start")
    for player in PLAYERS:
        await do(player, "char set", hp=100_000)
    for thread in THREADS:
        await do(GM.in_thread(thread), "foe add", name="Imp")
        await do(GM.in_thread(thread), "fight start")


async def play(fake, player, random, sent):
    with suppress(ConnectionError):
        while True:
            command, options = random.choice(MOVES)
            sent.append(reply := fake.prepare(player.in_thread(random.choice(THREADS)), command, **options))
            await fake.deliver(reply)
            await reply.finished(PATIENCE)


def announced(reply):
    return reply.type == 4 and (not reply.private or "has left that fight" in reply.content)


async def test_nothing_is_lost_or_doubled(url, opened):  # noqa: F811
    random, store, sent = Random(1), await opened(url), []
    async with AsyncExitStack() as stack:
        fakes = [await stack.enter_async_context(FakeDiscord(record=False, deadline=PATIENCE)) for _ in range(2)]
        bots = [await stack.enter_async_context(BotProcess(fake, env={"DATABASE_URL": url})) for fake in fakes]
        await set_up(fakes[0])
        for kill in range(KILLS):
            mine = [[], []]
            # Each player sends to both processes at once, so one character is moved from two sides.
            load = [
                asyncio.create_task(play(fake, player, random, replies))
                for fake, replies in zip(fakes, mine, strict=True)
                for player in PLAYERS
            ]
            await fakes[0].until(lambda: all(sum(map(announced, some)) > 12 for some in mine), PATIENCE)  # noqa: B023
            await asyncio.sleep(random.uniform(0, 0.3))
            await bots[dead := kill % 2].kill()
            for task in load:
                task.cancel()
            await asyncio.wait(load)
            await bots[dead].start()
            for reply in mine[dead][-12:]:  # as a resumed gateway would, whether or not they were answered
                await fakes[dead].deliver(reply)
            await asyncio.gather(*(reply.finished(PATIENCE) for some in mine for reply in some))
            sent += mine[0] + mine[1]
        for bot in bots:
            assert await bot.terminate() == 0 and "Traceback" not in bot.output, bot.output

    game, rows = (await store.load(CHANNEL_ID)).game, (await history(store, CHANNEL_ID))[::-1]
    assert [damage async for damage in game_damage(store, CHANNEL_ID)] == []
    assert {int(reply.interaction["id"]) for reply in sent if announced(reply)} <= {row.interaction for row in rows}
    done, where = Counter(), {}
    for row in rows:
        member, tag = row.entry.caller.id, row.entry.request.partition(":")[0]
        done[member, tag] += 1
        if tag == "fight.join":
            assert where.setdefault(member, row.scene) == row.scene
        elif tag == "fight.leave":
            assert where.pop(member) == row.scene
    assert sorted(one.player for one in game.party) == [player.user_id for player in PLAYERS]
    assert {game.combatants[key].player: scene for scene, some in fighters(game) for key in some} == where
    for one in game.party:
        assert one.health.lost == done[one.player, "hp"]
        assert sum(counter.value for counter in one.counters) == done[one.player, "counter"]
    assert sum(count for (_, tag), count in done.items() if tag == "fight.leave") > 3 * KILLS
