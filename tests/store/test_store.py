import asyncio
from dataclasses import replace

import pytest

from bot.cogs.encounters.requests import RemoveEncounter
from bot.service.service import Service
from bot.store import codec, journal, saving
from bot.store import store as store_module
from bot.store.engine import IN_MEMORY
from bot.store.errors import Conflict, Duplicate, StoreError, Unconfirmed
from bot.store.records import UNDO_DEPTH, Asked, DamageRecord, Gm, ImportedRow, SceneKey, Snapshot
from bot.store.saving import QUESTION_LIFE
from rules.actions.fight import StartFight
from rules.actions.foes import AddFoe, SaveFoe
from rules.actions.game import StartGame
from rules.actions.sheets import SheetEdit
from rules.core.action import Attack
from rules.core.game import Game
from rules.core.library import Band, Encounter, Foe, Library, SavedRoll
from rules.core.sheet import Sheet
from tests.store.saving import ENTRY, GAME, OTHER, call, contents, history, said, step, take

AWKWARD = 'Zoë\'s "imp" 🐉 \\ %s :name ?; --'
ASKED = Asked(7, "Which imp?", (("Imp 1", "sc:1"), ("Imp 2", "sc:2")))
IMP = Library.of([Foe("Imp", Sheet())])


async def test_a_new_game_is_fresh_and_reading_it_saves_nothing(store, url):
    stored = await store.load(GAME)
    assert (stored.game, stored.revision, await store.board(SceneKey(GAME, GAME))) == (Game(), 0, None)
    assert not any((await contents(url)).values())


async def test_a_fight_comes_back_as_it_was_saved(store, url, opened):
    service = Service(store)
    for request in (
        AddFoe(name="Imp", count=2, edit=SheetEdit(hp=900)),
        StartFight(),
        Attack(actor="Imp 1", target="Imp 2"),
    ):
        await service.serve(call(), request)
    stored = await (await opened(url)).load(GAME)
    assert stored == store.cached(GAME)
    assert stored.revision == 3 and stored.game.fight and stored.game.state and stored.gms == (Gm(7, "Ana"),)
    assert (await history(store))[0].entry.dice


async def test_every_part_of_a_change_comes_back(store, url, opened):
    lines = ((AWKWARD + "\0", "text"),)
    entry = replace(ENTRY, sealed=lines, full=lines, damage=(DamageRecord(7, AWKWARD, 12, "damage", 1),))
    foes, snapshot = {AWKWARD: Foe(AWKWARD, Sheet(), True)}, Snapshot("{}", {**IMP.foes, AWKWARD: None})
    change = await take(store, entry=entry, library=Library(foes), snapshot=snapshot, asked=ASKED)
    await store.set_board(SceneKey(GAME, GAME), (GAME, OTHER))
    store = await opened(url)
    assert await store.load(GAME) == change.after
    assert await store.journal.row(GAME, 1) == await store.journal.row_of(GAME, change.row.interaction) == change.row
    assert await store.snapshot(GAME, 1) == snapshot
    assert await store.question(GAME, 1) == ASKED
    assert await store.library.get(GAME, Foe) == await store.library.get(GAME, Foe, [AWKWARD]) == foes
    assert await store.board(SceneKey(GAME, GAME)) == (GAME, OTHER)


async def test_a_store_in_memory_works_like_the_others(opened):
    store = await opened(IN_MEMORY)
    changes = await asyncio.gather(*(take(store, game) for game in range(1, 6)))
    assert [await store.journal.row(change.after.id, 1) for change in changes] == [change.row for change in changes]


@pytest.mark.parametrize("steps_before", [0, 1])
async def test_a_change_to_an_outdated_game_is_a_conflict(store, url, steps_before):
    for _ in range(steps_before):
        await take(store)
    late = step(await store.load(GAME), library=IMP)
    first, saved = await take(store), await contents(url)
    with pytest.raises(Conflict):
        await store.commit(late)
    assert await contents(url) == saved
    assert store.cached(GAME) == first.after


async def test_a_change_to_a_deleted_game_does_not_land_on_its_successor(store):
    late = step((await take(store)).after)
    await store.delete(await store.load(GAME))
    await take(store)
    with pytest.raises(Conflict):
        await store.commit(late)


async def test_an_interaction_is_saved_once(store, url):
    first, saved = await take(store), await contents(url)
    with pytest.raises(Duplicate):
        await take(store, interaction=first.row.interaction)
    assert await contents(url) == saved


async def test_changes_that_arrive_together_succeed_or_fail_alone(store):
    first = await take(store)
    changes = [step(await store.load(game)) for game in range(1, 10)]
    changes[2] = step(first.before)
    changes[6] = step(await store.load(7), interaction=first.row.interaction)
    outcomes = await asyncio.gather(*map(store.commit, changes), return_exceptions=True)
    assert {place: type(error) for place, error in enumerate(outcomes) if error} == {2: Conflict, 6: Duplicate}
    assert [len(await history(store, game)) for game in range(1, 10)] == [1, 1, 0, 1, 1, 1, 0, 1, 1]
    assert (await store.load(7)).revision == 0


async def test_a_caller_who_gives_up_does_not_hold_up_the_rest(store):
    changes = [step(await store.load(game)) for game in (GAME, OTHER)]
    quitter, stayer = (asyncio.create_task(store.commit(change)) for change in changes)
    await asyncio.sleep(0)
    quitter.cancel()
    await stayer
    assert await history(store, OTHER) == [changes[1].row]


async def test_only_the_newest_steps_can_be_undone(store, url):
    changes = [await take(store) for _ in range(UNDO_DEPTH + 5)]
    assert await store.journal.steps(GAME, most=100) == [change.row for change in reversed(changes[5:])]
    assert await store.snapshot(GAME, 5) is None
    assert await store.snapshot(GAME, 6) == changes[5].snapshot
    saved = await contents(url)
    assert (len(saved["snapshots"]), len(saved["journal"])) == (UNDO_DEPTH, UNDO_DEPTH + 5)


async def test_an_undone_step_makes_room_in_the_ring_and_stays_in_the_journal(store):
    for _ in range(UNDO_DEPTH):
        await take(store)
    undo = step(await store.load(GAME), snapshot=None, undone=(UNDO_DEPTH,))
    await store.commit(replace(undo, after=replace(undo.after, depth=UNDO_DEPTH - 1)))
    await take(store)
    assert [row.revision for row in await store.journal.steps(GAME, most=100)] == [52, *range(49, 0, -1)]
    assert (await store.journal.row(GAME, UNDO_DEPTH)).undone


async def test_history_is_newest_first_across_pages(store, monkeypatch):
    monkeypatch.setattr(journal, "_PAGE", 2)
    for fight in (1, 1, 2, 1, 2, 3, 2):
        await take(store, fight=fight)
    assert [row.revision for row in await history(store)] == [7, 6, 5, 4, 3, 2, 1]
    assert [row.revision for row in await history(store, fights=range(2, 4))] == [7, 6, 5, 3]


async def test_a_sealed_roll_waits_until_it_is_revealed_or_undone(store):
    for _ in range(3):
        await take(store, entry=replace(ENTRY, sealed=ENTRY.public))
    await take(store, revealed=1, undone=(3,))
    assert [row.revision for row in await store.journal.unrevealed(GAME, since=0, most=9)] == [2]


async def test_a_question_lasts_until_it_is_answered_or_old(store):
    await take(store, asked=ASKED)
    second = await take(store, asked=ASKED)
    await take(store, answered=1)
    assert [await store.question(GAME, revision) for revision in (1, 2)] == [None, ASKED]
    later = step(await store.load(GAME), asked=ASKED)
    await store.commit(replace(later, after=replace(later.after, revision=second.after.revision + QUESTION_LIFE + 1)))
    assert await store.question(GAME, 2) is None


async def test_long_questions_are_bounded_and_leave_the_short_ones(store, monkeypatch):
    monkeypatch.setattr(saving, "LONG_QUESTIONS", 50_000)
    await take(store, asked=ASKED)
    for _ in range(5):
        await take(store, asked=replace(ASKED, text="x" * 20_000))
    assert [bool(await store.question(GAME, revision)) for revision in range(1, 7)] == [1, 0, 0, 0, 1, 1]
    await take(store, asked=replace(ASKED, text="x" * 90_000))
    assert [revision for revision in range(1, 8) if await store.question(GAME, revision)] == [1, 7]


async def test_the_library_keeps_each_kind_apart_and_overwrites_and_forgets(store):
    roll, lair = SavedRoll(7, "Imp", "d6"), Encounter("Imp")
    await take(store, library=Library.of([roll, lair, *(Foe(name, Sheet()) for name in ("Imp", "Orc", "Bat"))]))
    await take(store, library=Library({"imp": Foe("IMP", Sheet()), "orc": None}))
    assert await store.library.names(GAME, Foe) == ["Bat", "IMP"]
    assert (await store.library.get(GAME, SavedRoll), await store.library.get(GAME, Encounter)) == (
        {"7 imp": roll},
        {"imp": lair},
    )


async def test_names_are_narrowed_by_plain_text_with_the_starts_first(store):
    await take(store, library=Library.of(Foe(name, Sheet()) for name in ("Dire Wolf", "Wolf", "100% Orc", "Rat")))
    assert await store.library.names(GAME, Foe, "wol") == ["Wolf", "Dire Wolf"]
    assert await store.library.names(GAME, Foe, "%") == ["100% Orc"]
    assert await store.library.names(GAME, Foe, "", most=1) == ["100% Orc"]


async def test_an_import_starts_undo_and_the_library_afresh_but_keeps_the_journal(store):
    await take(store, library=Library.of([Foe("Orc", Sheet())]), asked=ASKED)
    await take(store, replaced=True, snapshot=None, library=IMP)
    assert (await store.journal.steps(GAME, 9), await store.question(GAME, 1)) == ([], None)
    assert (await store.library.get(GAME, Foe), len(await history(store))) == (IMP.foes, 2)


async def test_an_imported_log_is_unseen_until_it_is_the_games_and_then_alone(store, url):
    rows = [ImportedRow(fight, False, False, codec.encode("entry", type(ENTRY), ENTRY)) for fight in (5, 6, 7)]
    first = await take(store)
    await store.journal.stage(GAME, rows)  # as if the bot were killed here
    log = await store.journal.stage(GAME, rows)
    assert await history(store) == [first.row]
    change = step(first.after, fight=8)
    await store.commit(replace(change, after=replace(change.after, log=log)))
    assert [row.fight for row in await history(store)] == [8, 7, 6, 5]
    await store.journal.sweep(GAME)
    assert len((await contents(url))["journal"]) == len(await history(store)) == 4


async def test_delete_removes_all_of_one_game_and_nothing_of_another(store, url):
    await take(store, OTHER, library=IMP, asked=ASKED)
    other = await contents(url)
    assert all(other[name] for name in ("games", "journal", "snapshots", "questions", "library"))
    await take(store, library=IMP, asked=ASKED)
    await store.delete(await store.load(GAME))
    assert store.cached(GAME) is None
    assert await contents(url) == other


async def test_the_cache_keeps_only_the_newest_games(store, monkeypatch):
    monkeypatch.setattr(store_module, "CACHED_GAMES", 2)
    changes = [await take(store, game) for game in (1, 2, 3)]
    assert [bool(store.cached(game)) for game in (1, 2, 3)] == [False, True, True]
    assert await store.load(1) == changes[0].after


async def test_a_delete_worked_out_from_an_older_game_is_refused(store, url):
    first = (await take(store)).after
    await take(store)
    with pytest.raises(Conflict):
        await store.delete(first)
    await store.delete(await store.load(GAME))
    assert (await take(store)).after.revision == first.revision
    saved = await contents(url)
    with pytest.raises(Conflict):
        await store.delete(first)
    assert await contents(url) == saved


async def test_a_change_to_the_library_whose_commit_is_in_doubt_is_not_made_twice(store, monkeypatch):
    service, write = Service(store), store.database.write
    await service.serve(call(), StartGame())
    await take(store, library=Library.of(Encounter(name, (Band("Imp"),)) for name in ("Crypt", "Crypt deep")))

    async def unacknowledged(*writes):
        monkeypatch.undo()
        await write(*writes)
        raise Unconfirmed("The connection was lost.")

    monkeypatch.setattr(store.database, "write", unacknowledged)
    assert "may have been saved" in said(await service.serve(call(), RemoveEncounter(name="Crypt")))
    assert await store.library.names(GAME, Encounter) == ["Crypt deep"]


async def test_a_library_is_measured_in_bytes_as_an_import_measures_it(store):
    foe = Foe("竜\\" * 20, Sheet())
    await take(store, library=Library.of([foe]))
    assert await store.library.size(GAME, Foe) == (1, len(codec.encode("foe", Foe, foe).encode()))


async def test_a_preparation_that_is_called_unsaved_is_unsaved(store, monkeypatch):
    service, get = Service(store), store.library.get
    await service.serve(call(), SaveFoe(name="Spy", edit=SheetEdit(hp=9, stats="hidden")))
    before = await get(GAME, Foe)

    async def unreadable_encounters(game, kind, *keys):
        if kind is Encounter:
            raise StoreError("The database cannot be read.")
        return await get(game, kind, *keys)

    monkeypatch.setattr(store.library, "get", unreadable_encounters)
    assert "not saved" in said(await service.serve(call(), SaveFoe(name="Spy", edit=SheetEdit(stats="no hidden"))))
    assert await get(GAME, Foe) == before
