"""An encounter's name is the GM's secret, unless the GM gives it to the fight."""

import pytest

from tests.table import text_of


@pytest.fixture
async def prepared(table):
    await table.gm("encounter add", name="Lich ambush", foe="Skeleton", hp=5)
    await table.gm("encounter add", name="Lich ambush", foe="Lich", hp=90, stats="hidden")
    await table.ana("char set", hp=30)
    return table


async def all_that_ana_reads(table):
    await table.ana("board")
    await table.gm("fight end")
    await table.ana("log", campaign=True)
    log = (await (await table.ana("log")).files())["fight-1.txt"].decode()
    return "\n".join([log, *map(text_of, table.ana.history())])


@pytest.mark.parametrize("reinforcements", [False, True])
async def test_the_name_stays_private(prepared, reinforcements):
    if reinforcements:
        await prepared.gm("fight start")
    await prepared.gm("encounter start", name="Lich ambush")
    await prepared.gm("undo")
    assert (await prepared.gm("encounter start", name="Lich ambush")).result.ephemeral
    if not reinforcements:
        await prepared.gm.press("Start the fight")
    read = await all_that_ana_reads(prepared)
    assert ("Skeleton" in read, "Lich" in read) == (True, False)


async def test_the_gm_gives_it_to_the_fight_with_a_tap(prepared):
    await prepared.gm("encounter start", name="Lich ambush")
    assert "Fight 1 begins: Lich ambush" in (await prepared.gm.press("Start, and show its name")).public
    assert "Fight 1: Lich ambush" in await all_that_ana_reads(prepared)
