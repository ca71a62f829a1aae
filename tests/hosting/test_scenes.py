"""A game with scenes, on each database: what an action writes, and `check`, Restore, `forget`, `copy` and delete."""

from itertools import count

import pytest

from bot.cogs import commands
from bot.service.invocation import Invocation
from bot.service.recovery import Restore
from bot.service.service import Service
from bot.store import erasing
from bot.store.checking import game_damage
from bot.store.copying import copy_games
from tests.store.saving import GAME, contents, said, sql

GM, ANA, BRYN = (10**17 + seat for seat in range(3))
NAMES = {GM: "Gwen", ANA: "Anastasia", BRYN: "Bryn"}
CRYPT, TAVERN = 71, 72
_ids = count(2**60)


async def run(store, member, channel, command, /, **options):
    call = Invocation(next(_ids), channel, member, NAMES[member], None if channel == GAME else GAME, server=5)
    return said(
        await Service(store).serve(call, Restore() if command == "Restore" else commands()[command].request(options))
    )


@pytest.fixture
async def store(url, opened):
    store = await opened(url)
    await run(store, GM, GAME, "game start")
    for player in (ANA, BRYN):
        await run(store, player, GAME, "char set", hp=40)
    for player, thread in ((ANA, CRYPT), (BRYN, TAVERN)):
        await run(store, GM, thread, "foe add", name="Imp", hp=90)
        await run(store, GM, thread, "fight start", rolled="20 1", friendly=True, **{"with": NAMES[player]})
        assert "3 damage" in await run(store, player, thread, "attack", rolled="5 1 1 1", say="Take that")
    return store


async def damage(store):
    return [found async for found in game_damage(store, GAME)]


async def test_a_counter_rewrites_one_character_and_nothing_of_other_scenes(store, url):
    before = await contents(url)
    await run(store, ANA, GAME, "counter", name="gold", change="+1")
    after = await contents(url)
    assert [(row.kind, row.key) for row in after["parts"] - before["parts"]] == [("character", 1)]
    ((snapshot,),) = [after["snapshots"] - before["snapshots"]]
    assert "Bryn" not in snapshot.document + snapshot.after and "Bryn" not in next(iter(after["games"])).document


@pytest.mark.parametrize(
    ("row", "named", "loss"),
    [
        ("parts SET document = '{' WHERE kind = 'character' AND key = 1", "Its character 1", "nothing"),
        ("parts SET document = '{' WHERE kind = 'scene' AND key = 1", "Its scene 1", "the newest action in 1 scene"),
        ("games SET document = '{'", "Its state", "the newest action in 1 scene"),
    ],
)
async def test_check_names_a_damaged_part_and_restore_mends_it(store, url, opened, row, named, loss):
    whole = (await store.load(GAME)).game
    await sql(url, f"UPDATE {row}")
    store = await opened(url)
    assert any(found.startswith(named) for found in await damage(store))
    assert f"loses {loss}" in await run(store, GM, TAVERN, "board")
    assert "restored" in await run(store, GM, TAVERN, "Restore")
    game = (await (await opened(url)).load(GAME)).game
    assert (game.party, game.scenes[2], await damage(store)) == (whole.party, whole.scenes[2], [])
    assert game.scenes[1].fight and game.scenes[1].channel == CRYPT


async def test_forget_reaches_every_scene_and_its_undo(store, url):
    games, names = await erasing.find_member(store, ANA)
    assert await erasing.erase_member(store, GAME, ANA, names) == set() and games == [GAME]
    saved = str(await contents(url))
    assert "Anastasia" not in saved and str(ANA) not in saved and "Bryn" in saved
    assert [foe.name for scene in (await store.load(GAME)).game.scenes.values() for foe in scene.foes.values()] == [
        "Imp"
    ] * 2
    assert "Undone: Anon" in await run(store, GM, CRYPT, "undo") and await damage(store) == []


async def test_a_copy_plays_on_in_its_scenes(store, opened, tmp_path):
    target = await opened(f"sqlite:///{tmp_path}/copy.db")
    await copy_games(store, target)
    assert (await target.load(GAME)).game == (await store.load(GAME)).game
    assert "Undone: Bryn attacks" in await run(target, GM, TAVERN, "undo")


async def test_erasing_the_game_leaves_no_row(store, url):
    await erasing.erase_game(store, GAME)
    assert not any((await contents(url)).values())
