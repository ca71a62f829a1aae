"""The random table that Strikes rolls on a Critical Miss."""

import pytest
from sqlalchemy import event, update

from bot.cogs import commands
from bot.service.invocation import Invocation
from bot.service.service import Service
from bot.store.database import Write
from bot.store.store import Store
from bot.store.tables import library


@pytest.fixture
async def game(table):
    await table.gm("foe add", name="Imp", count=2, hp=900)
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=30)
    await table.gm("table set", name="Limb", rows="arm; leg")
    await table.gm("table set", name="critical miss", rows="1-3 = Trips; 4 = Hurts a [Limb] for [d6]")
    return table


async def miss(table, rolled="1 1 4 2 5"):
    return await table.ana("attack", target="Imp 1", rolled=rolled)


async def test_it_is_rolled_in_the_same_reply_and_a_fix_keeps_it(game):
    seen = await miss(game)
    assert len(seen.messages) == 1 and "Hurts a leg for 5" in seen.public and "Trips" not in seen
    assert "Hurts a leg for 5" in (await game.gm("fix", target="Imp 2")).public
    assert "critical miss (d4)" not in await miss(game, "1 10")
    assert (await miss(game, "1 1 9")).refused("does not fit a d4")


async def test_a_combo_rolls_it_once(game):
    seen = await game.gm("combo", as_="Ana", with_="Bryn", target="Imp 1", rolled="1 1 1 2")
    assert seen.public.count("Trips") == 1


async def test_a_miss_at_a_hidden_foe_stays_secret(game):
    await game.gm("foe add", name="Shade", stats="hidden")
    seen = await game.gm("attack", as_="Ana", target="Shade", rolled="1 1 2")
    assert (
        "Trips" in seen.private
        and "Trips" not in seen.public
        and b"Trips" not in b"".join((await (await game.ana("log")).files()).values())
    )


async def test_no_fault_of_the_table_refuses_the_attack(game):
    await game.store.database.write(Write(update(library).where(library.c.key == "limb").values(document="{")))
    seen = await miss(game, "1 1 4 5")
    assert seen.acted == ["Ana"] and "Hurts a [Limb] for 5" in seen.public
    await game.gm("table set", name="Critical Miss", rows="[d100!>=2]" * 10)
    seen = await miss(game, "1 1")
    assert seen.acted == ["Ana"] and "Not rolled" in seen.public


async def test_an_attack_reads_the_library_only_after_it_has_changed(game):
    await miss(game)
    asked = []
    event.listen(game.store.database.engine.sync_engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
    assert "Hurts a leg" in await miss(game)
    assert not [sql for sql in asked if "library" in sql]
    await game.gm("table set", name="Limb", rows="arm; toe")
    assert "Hurts a toe" in await miss(game)
    await game.gm.press("Take back")
    assert "Hurts a leg" in await miss(game)


async def test_a_change_by_another_process_is_seen(game):
    await miss(game)
    other = Store(game.url)
    await other.open()
    call = Invocation(1, game.channel.id, game.gm.actor.id, "Gwen")
    await Service(other).serve(call, commands()["table set"].request({"name": "Limb", "rows": "arm; toe"}))
    await other.close()
    assert "Hurts a toe" in await miss(game)
