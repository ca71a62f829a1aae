"""Large games, rolls and journals: what is refused, and what stays off the event loop and out of memory."""

import threading
from dataclasses import replace
from random import Random

import pytest

from bot.cogs.game.data import ExportGame, ImportFile
from bot.cogs.log import ShowLog
from bot.cogs.odds.luck import ShowLuck
from bot.cogs.undo import Fix
from bot.service import library, sizes
from bot.service.invocation import Upload
from bot.service.service import Service
from bot.store import codec
from bot.store import store as store_module
from rules.actions.characters import SetCharacter
from rules.actions.effects import AddEffect
from rules.actions.foes import AddFoe
from rules.actions.powers import RemovePower, SetPower
from rules.actions.sheets import SheetEdit
from rules.core.action import Attack, Correction
from rules.core.damage import read_damage
from rules.core.game import Combatant, Effect, Game
from rules.core.limits import MAX_GAME_BYTES
from rules.core.sheet import Sheet
from rules.dice import Dice, Die
from rules.dice.limits import MAX_ACTION_DICE
from rules.errors import RuleError
from rules.systems.strikes.combo import Combo
from tests.powers import made
from tests.store.saving import ENTRY, GAME, call, history, said, step, take

GM, PLAYER = 7, 8
POWERS = tuple(made(f"Power {number}".ljust(60, "x"), "2d8 + 3", ("ranged", "fire")) for number in range(49))


@pytest.fixture
async def store(sqlite_url, opened):
    return await opened(sqlite_url)


@pytest.fixture
def do(store):
    service = Service(store, Random(1))

    async def do(request, member=GM):
        return said(await service.serve(call(member), request))

    return do


@pytest.fixture
async def overfull(store, do):
    """A game as 0.1.0 allowed it, whose size is all in its foes' secret sheets."""
    await do(AddFoe(name="Imp", count=190))
    change = await take(store)
    game = change.after.game
    foes = {key: replace(one, sheet=Sheet(powers=POWERS)) for key, one in game.combatants.items()}
    game = replace(game, combatants=foes, last_id=190)
    after = replace(change.after, game=game, document=codec.encode_game(game), revision=change.after.revision + 1)
    await store.commit(replace(change, before=change.after, after=after, row=None, snapshot=None))
    assert len(after.document) > MAX_GAME_BYTES


async def test_a_game_over_the_limit_plays_shrinks_and_moves_but_does_not_grow(store, do, overfull):
    assert "at most 1 MB" in await do(SetPower(name="Jab", damage="d6", actor="Imp 1"))
    assert "at most 1 MB" in await do(AddEffect(who="Imp 1", name="dazed"))
    assert "attacks" in await do(Attack(actor="Imp 1"))
    await do(RemovePower(name=POWERS[0].name, actor="Imp 1"))
    game = (await store.load(GAME)).game
    assert game.combatants[1].sheet.powers == POWERS[1:]
    (file,) = (await Service(store).serve(call(), ExportGame())).private.files

    async def read():
        return file.data

    elsewhere = replace(call(), channel=1)
    await Service(store).serve(elsewhere, ImportFile(file=Upload(file.name, len(file.data), read)))
    assert (await store.load(1)).game == game


async def test_secrets_do_not_fill_the_game_for_a_player(do, overfull, monkeypatch):
    assert "at most" not in await do(SetPower(name="Jab", damage="d6"), PLAYER)
    monkeypatch.setattr(sizes, "MAX_GAME_BYTES", 1000)
    assert "/power remove" in await do(SetPower(name="Poke", damage="d6"), PLAYER)


def test_two_hundred_ordinary_combatants_fill_about_half_a_game():
    powers = tuple(
        made(f"Tide of Iron {n}", "2d8 + 5 fire", ("encounter", "ranged", "vs reflex"), 2) for n in range(12)
    )
    sheet = Sheet(
        88, read_damage("d10 + 4"), 11, "defender", stats={f"statistic {n}": 15 for n in range(20)}, powers=powers
    )
    effects = tuple(Effect(n, "ongoing 5 fire", "save", 2) for n in range(4))
    game = Game(
        combatants={n: Combatant(n, "Goblin sharpshooter", "party", sheet, effects=effects) for n in range(200)}
    )
    assert len(codec.encode_game(game)) < 0.55 * MAX_GAME_BYTES


async def test_remembered_foes_are_limited_in_bytes(do, monkeypatch):
    await do(AddFoe(name="Imp", edit=SheetEdit(hp=5)))
    monkeypatch.setattr(library, "MAX_REMEMBERED_BYTES", 10)
    assert "MB of remembered foes" in await do(AddFoe(name="Ogre", edit=SheetEdit(hp=5)))
    assert "at most" not in await do(AddFoe(name="Imp"))


async def test_one_action_has_a_limit_on_dice(store, do):
    await do(AddFoe(name="Imp", count=20, edit=SheetEdit(damage="1000d6")))
    await do(SetCharacter(name="Ogre"))
    assert f"at most {MAX_ACTION_DICE:,} dice" in await do(Combo(target="Ogre", partners="Imp", rolled="9 " * 20))
    assert len(await history(store)) == 2
    assert "attacks" in await do(Attack(actor="Imp 1", target="Ogre", rolled="10"))


def test_secret_dice_do_not_use_up_the_open_ones():
    dice = Dice(Random(1))
    for dice.secret in (True, False):
        for _ in range(MAX_ACTION_DICE):
            dice.roll(6)
    with pytest.raises(RuleError, match="fewer"):
        dice.roll(6)


@pytest.mark.parametrize(
    ("request_", "read"), [(ShowLog(), 2), (ShowLuck(), 2), (Fix(correction=Correction(bonus=1)), 1)]
)
async def test_huge_journal_rows_are_read_one_by_one_in_a_thread(store, do, monkeypatch, request_, read):
    huge = replace(ENTRY, public=(("6, " * 3000, "step"),), dice=(Die(6, 6),) * 3000)
    for _ in range(5):
        await take(store, entry=huge)
    monkeypatch.setattr("bot.cogs.log.MAX_BYTES", 10_000)
    monkeypatch.setattr("bot.cogs.odds.luck.MAX_DICE", 3000)
    threads, decode = [], codec.decode_entry

    def watched(*arguments):
        threads.append(threading.current_thread() is threading.main_thread())
        return decode(*arguments)

    monkeypatch.setattr(codec, "decode_entry", watched)
    await do(request_)
    assert threads == [False] * read


async def test_the_cache_is_counted_in_bytes(store):
    async def save(game, size):
        change = step(await store.load(game), snapshot=None)
        await store.commit(replace(change, after=replace(change.after, document="x" * size)))

    for game in (1, 2, 3):
        await save(game, store_module.CACHED_BYTES // 2)
    assert [bool(store.cached(game)) for game in (1, 2, 3)] == [False, True, True]
    await save(4, store_module.CACHED_BYTES + 1)
    assert [bool(store.cached(game)) for game in (3, 4)] == [False, True]


async def test_a_players_upload_is_not_fetched(do):
    async def read():
        pytest.fail("fetched")

    await do(AddFoe(name="Imp"))
    assert "Only the GM" in await do(ImportFile(file=Upload("game.json", 10, read)), PLAYER)
