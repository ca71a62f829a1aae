import json
import re

import pytest

from bot.cogs.game.gms import ChangeGms
from bot.files import MAX_BYTES
from bot.service.invocation import Invocation
from bot.service.service import Service
from bot.store import codec
from bot.store.records import Gm
from bot.store.store import Store
from rules.core.game import Game
from rules.core.library import Foe
from rules.core.sheet import Sheet
from rules.systems import SYSTEMS
from tests.files.samples import ROWS, TEXT, as_xlsx, edited
from tests.store.saving import contents
from tests.table import is_board

ROSTER = ("roster.csv", TEXT.encode())


async def mid_fight(table, system="strikes"):
    await table.gm("game start", system=system)
    await table.ana("char set", name="Kel “Red” 🐉", hp=400, stats="boxes 20")
    await table.ana("power set", name="Jab", damage="d8+2 fire", traits="ranged, 2[W]")
    await table.gm("foe add", name="Imp", count=2, hp=917, stats="boxes 20")
    await table.gm("foe add", name="Zzyx", stats="hidden")
    await table.gm("game settings", name="dcs", value="essentials")
    await table.gm("fight start")
    await table.gm("effect add", who="Imp 2", name="dazed", until="save")
    await table.gm("hp", who="Imp 1", change="-1")
    await table.ana("attack", target="Imp 1")


async def exported(table, **where):
    seen = await table.gm("game export", **where)
    assert not seen.public
    ((name, data),) = (await seen.files()).items()
    assert name.endswith(".json")
    return data


async def held(table, channel=None):
    game = (channel or table.channel).id
    return (await table.store.load(game)).game, await table.store.library.get(game, Foe)


@pytest.mark.parametrize("system", SYSTEMS)
async def test_export_delete_import_gives_the_same_game(table, system):
    await mid_fight(table, system)
    before, board, data = await held(table), table.board, await exported(table)
    assert before[0].fight and before[1]

    assert "a fight in round" in (await table.gm("game delete")).private
    assert await held(table) == before
    assert "Gwen deletes the game" in (await table.gm.press("Delete")).public
    assert not any((await contents(table.url)).values())
    assert not any(map(is_board, table.channel.history()))

    seen = await table.dov("game import", file=("game.json", data))
    assert "Dov is now this game's GM" in seen.public
    assert "Zzyx" not in seen.public and "foe" not in seen.public.replace("foes' turn", "")
    assert seen.result.response.ephemeral  # or anyone could open the file
    await table.restart()
    assert (await held(table), table.board) == (before, board)
    assert "nothing to undo" in await table.dov("undo")
    assert "Kel" in (await table.ana("attack", target="Imp 2")).public


async def test_replacing_asks_first_and_starts_undo_and_the_buttons_afresh(table):
    await mid_fight(table)
    before, data = await held(table), await exported(table)
    old = await table.gm("foe add", name="Ogre")
    await table.gm("game gm", who=table.bryn)
    later = await held(table)
    asked = await table.gm("game import", file=("game.json", data))
    assert "3 remembered foes" in asked.private and "2 remembered foes" in asked.private
    assert await held(table) == later
    await table.restart()
    assert "imports a game" in (await table.gm.press("Replace")).public
    assert await held(table) == before
    assert "Ogre" not in table.board
    assert "That is over" in await table.gm.press_late("Replace", on=asked)
    assert "That is over" in await table.gm.press("Undo", on=old)
    assert "nothing to undo" in await table.bryn("undo")


async def test_the_log_has_the_import_but_not_the_file(table):
    await mid_fight(table)
    other = table.guild.create_text_channel("other")
    await table.gm(
        "game import", file=("game.json", edited(await exported(table), "game.fight.number", 1)), channel=other
    )
    (log,) = (await (await table.ana("log", channel=other)).files()).values()
    assert b"Gwen imports a game" in log
    assert (await anext(table.store.journal.history(other.id))).entry.request == "game.import:{}"


@pytest.mark.parametrize("label", ["Delete", "Replace"])
async def test_a_yes_does_not_hold_after_a_no_or_once_the_table_has_moved_on(table, label):
    await mid_fight(table)
    command, options = (
        ("game delete", {}) if label == "Delete" else ("game import", {"file": ("a", await exported(table))})
    )
    asked = await table.gm(command, **options)
    assert "kept" in await table.gm.press("Keep it")
    assert "That is over" in await table.gm.press_late(label, on=asked)
    asked = await table.gm(command, **options)
    await table.gm("next")
    now = await held(table)
    assert "That is over" in await table.gm.press_late(label, on=asked)
    assert await held(table) == now


async def test_only_the_gm_has_the_data(table):
    for command in ("game export", "game delete"):
        assert "has none yet" in (await table.ana(command)).private
    await mid_fight(table)
    data, saved = await exported(table), await contents(table.url)
    for command, file in (("export", None), ("delete", None), ("import", ("a.json", data)), ("import", ROSTER)):
        seen = await table.ana(f"game {command}", **({"file": file} if file else {}))
        assert f"Only the GM can use /game {command}" in seen.private
        assert not await seen.files()
    assert await contents(table.url) == saved


async def test_deleting_leaves_other_games_and_frees_the_channel(table):
    other = table.guild.create_text_channel("other")
    await table.gm("foe add", name="Ogre", channel=other)
    saved = await contents(table.url)
    await mid_fight(table)
    asked = await table.gm("game delete")
    await table.gm.press("Delete")
    assert await contents(table.url) == saved
    assert "Bryn is now this game's GM" in await table.bryn("game start")
    assert "That is over" in await table.gm.press_late("Delete", on=asked)
    assert await held(table) == (Game(), {})


async def test_a_thread_says_whose_game_is_at_stake(table):
    await mid_fight(table)
    before, data = await held(table), await exported(table)
    thread = await table.thread()
    assert "the game of this thread's whole channel" in await table.gm("game delete", channel=thread)
    await table.gm("game start", channel=thread)
    await table.gm("game import", file=("game.json", data), channel=thread)
    assert await held(table, thread) == await held(table) == before


async def test_a_bad_file_leaves_the_game_untouched(table):
    await mid_fight(table)
    data, saved = await exported(table), await contents(table.url)
    for bad, told in (
        (data[:-40], "Its JSON breaks at line"),
        (data + b" " * MAX_BYTES, "over the limit of 5 MB"),
        (json.dumps({"format": codec.FORMAT + 1, "other": []}).encode(), "newer Strikechain"),
        (edited(data, "game.order", [99]), "No combatant has the id 99"),
        (b"Name,HP\nImp,@everyone", "Row 2, column B (HP)"),
        (b"Name\n" + b"".join(b"Foe %d\n" % n for n in range(9999)), "at most 10,000 remembered foes"),
    ):
        seen = await table.gm("game import", file=("bad", bad))
        assert told in seen.private
        assert not seen.public
        assert await contents(table.url) == saved


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("file", [ROSTER, ("roster.xlsx", as_xlsx(ROWS))], ids=["csv", "xlsx"])
async def test_a_roster_seats_the_party_and_remembers_foes_in_secret(table, file, system):
    await table.gm("game start", system=system)
    seen = await table.gm("game import", file=file)
    assert seen.public == "Elvae and Ragnfríðr join the party."
    assert "Imported 4 foes and 2 characters" in seen.private
    assert "Bog Wight: level 4 soldier, 54 HP, damage 2d6+3 necrotic, AC 20" in seen.private
    assert seen.result.response.ephemeral
    assert not (await table.game()).foes
    await table.gm("foe add", name="ogre mere")
    assert (await table.combatant("Ogre Mère")).sheet.hp == 1250
    await table.gm("fight start")
    assert "Elvae" in (await table.elvae("attack", traits="ranged")).public
    assert (await table.combatant("Elvae")).player == table.elvae.actor.id
    (log,) = (await (await table.ana("log")).files()).values()
    assert b"Wight" not in log


async def test_a_roster_asks_before_changing_sheets_and_can_be_undone(table):
    assert "Gwen is now this game's GM" in (await table.gm("game import", file=ROSTER)).public
    assert "Imported" in await table.gm("game import", file=ROSTER)
    await table.gm("power set", name="Jab", as_="Elvae")
    await table.gm("hp", who="Elvae", change="-5")
    before = await held(table)
    asked = await table.gm("game import", file=("new.csv", b"Name,Side,HP\nelvae,party,45\nkobold,,3\nBat,,"))
    assert "already has Elvae and Kobold" in asked.private
    assert await held(table) == before
    assert (await table.gm.press("Replace")).public == "Elvae has a new sheet."
    elvae, known = await table.combatant("Elvae"), (await held(table))[1]
    assert (elvae.health.left, str(elvae.sheet.damage), len(elvae.sheet.powers)) == (40, "d8+2", 1)
    assert (known["kobold"][1].hp, known["kobold"][1].rank, known["bat"]) == (3, "minion", Foe("Bat", Sheet()))
    await table.gm.press("Take back", on=await table.gm("undo"))
    assert await held(table) == before


async def test_a_full_roster_fits_one_reply_and_moves_to_another_channel(table):
    rows = "".join(f"Foe {n},,{n + 1}\n" for n in range(1000)) + "".join(f"Hero {n},party,9\n" for n in range(200))
    assert "1000 foes and 200 characters" in await table.gm("game import", file=("a", f"Name,Side,HP\n{rows}".encode()))
    other = table.guild.create_text_channel("other")
    await table.ana("game import", file=("game.json", await exported(table)), channel=other)
    assert await held(table, other) == await held(table)


async def test_a_gm_removed_through_another_process_cannot_delete(table):
    await table.gm("game start")
    await table.gm("game gm", who=table.ana)
    await table.gm("game delete")
    other = Store(table.url)
    await other.open()
    call = Invocation(1, table.channel.id, table.ana.actor.id, "Ana")
    await Service(other).serve(call, ChangeGms(who=Gm(table.gm.actor.id, "Gwen"), remove=True))
    await other.close()
    saved = await contents(table.url)
    assert "Only the GM" in (await table.gm.press("Delete")).private
    assert await contents(table.url) == saved


async def test_help_buttons_outlive_a_games_founding_and_deletion(table):
    first = await table.ana("help")
    await table.ana("attack")
    second = await table.ana("help")
    dice = (await table.ana("help", topic="dice")).private
    assert (await table.ana.choose("Topics", "dice", on=first)).private == dice
    await table.ana("game start")
    await table.ana("game delete")
    await table.ana.press("Delete")
    assert (await table.ana.choose("Topics", "dice", on=second)).private == dice


async def test_a_log_leaves_out_the_fights_that_an_import_replaced(table):
    async def fight(label):
        await table.gm("fight start")
        await table.ana("roll", expression="d6", label=f"<{label}>")
        await table.gm("fight end")

    async def restore(data):
        await table.gm("game import", file=("game.json", data))
        await table.gm.press("Replace")

    async def logged(**options):
        (log,) = (await (await table.ana("log", **options)).files()).values()
        return set(re.findall(r"<(.+)>", log.decode()))

    await table.gm("foe add", name="Imp")
    await table.ana("char set")
    await table.ana("roll", expression="d6", label='"request":"game.import:')
    start = await exported(table)
    for label in ("old 1", "old 2", "old 3"):
        await fight(label)
    await restore(start)
    assert await logged() == set()
    await fight("new 1")
    assert await logged() == await logged(fight=1) == {"new 1"}
    await fight("new 2")
    later = await exported(table)
    await fight("new 3")
    await restore(later)
    assert await logged() == await logged(fight=2) == {"new 2"}
    assert await logged(fight=1) == {"new 1"}


async def test_a_question_that_was_dropped_says_that_it_may_have_lapsed(table, monkeypatch):
    monkeypatch.setattr("bot.store.saving.QUESTION_LIFE", 1)
    await table.gm("game start")
    old = await table.gm("game delete")
    await table.gm("roll", expression="d6")
    await table.gm("game delete")
    assert "or has lapsed" in (await table.gm.press("Delete", on=old)).private
