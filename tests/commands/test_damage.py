"""Stored rows with a byte missing."""

import sqlite3
from contextlib import closing
from random import Random

import discord
import pytest

from bot.service.recovery import Restore
from bot.terminal.speakers import CHANNEL
from bot.terminal.table import open_table
from rules.systems import SYSTEMS
from tests.fuzz.fuzzing import SCALE


async def spoil(table, statement):
    with closing(sqlite3.connect(table.url.removeprefix("sqlite:///"))) as database, database:
        assert database.execute(statement).rowcount
    await table.restart()


@pytest.fixture
async def fight(table):
    await table.gm("foe add", name="Imp", hp=30)
    await table.ana("char set", hp=30)
    await table.gm("fight start", rolled="20 1")
    await table.ana("attack", rolled="2 5")
    return table


CUT = "UPDATE games SET document = substr(document, 1, length(document) - 1)"


async def test_the_gm_is_offered_the_newest_good_snapshot(fight):
    await spoil(fight, CUT)
    refused = await fight.ana("attack")
    assert "Ask the GM" in refused.private
    assert not refused.buttons
    offer = await fight.gm("board")
    assert "back 1 action, to before “Ana attacks Imp: 5 damage”" in offer.private
    assert (await fight.gm.press("Restore")).acting == ["Ana"]
    assert "restored already" in await fight.gm.press("Restore", on=offer)
    assert (await fight.ana("attack", rolled="2 3")).harm == {"Imp": 3}
    assert (await fight.combatant("Imp")).health.lost == 3


async def test_a_damaged_snapshot_is_passed_over(fight):
    await spoil(fight, "UPDATE snapshots SET document = substr(document, 2) WHERE revision = 4")
    assert "cannot be taken back" in await fight.gm("undo")
    await spoil(fight, CUT)
    assert "back 2 actions" in await fight.gm("undo")
    await fight.gm.press("Restore")
    assert (await fight.game()).fight is None
    assert "Undone: Ana" in await fight.gm("undo")


async def test_help_roll_import_and_delete_still_work(fight):
    (export,) = (await (await fight.gm("game export")).files()).values()
    await spoil(fight, CUT)
    assert "/attack" in await fight.ana("help")
    assert "Ana rolls 4" in await fight.ana("roll", expression="d6", rolled="4")
    assert "Restore" in (await fight.gm("next")).buttons
    assert "(damaged)" in await fight.gm("game import", file=("game.json", export))
    await fight.gm.press("Replace")
    assert "Imp's turn ends" in await fight.gm("next")
    await spoil(fight, CUT)
    await fight.gm("game delete")
    assert "forgotten all of it" in await fight.gm.press("Delete")
    assert (await fight.ana("attack")).acted == ["Ana"]


async def test_a_bad_journal_row_spoils_only_itself(fight):
    await spoil(fight, "UPDATE journal SET entry = substr(entry, 2) WHERE revision = 3")
    for person, told in ((fight.gm, True), (fight.ana, False)):
        (log,) = (await (await person("log")).files()).values()
        assert b"Ana attacks Imp" in log
        assert (b"damaged" in log) == told
    assert "Correction" in await fight.gm("fix", damage="d6+1")
    await fight.gm("undo")
    assert "entry is damaged" in await fight.gm("undo")
    assert (await fight.game()).fight is None


async def test_a_bad_remembered_foe_spoils_only_itself(fight):
    await fight.gm("foe add", name="Ogre", hp=90)
    await spoil(fight, "UPDATE library SET document = substr(document, 2) WHERE key = 'imp'")
    seen = await fight.gm("game export")
    assert "1 remembered foe" in seen
    assert "Damaged, and left out: Imp" in seen
    assert "Imp 2 appears" in await fight.gm("foe add", name="Imp", hp=5)
    assert "Damaged" not in await fight.gm("game export")


async def test_a_damaged_list_of_gms_gives_the_game_to_nobody(fight):
    role = fight.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
    admin = fight.person("Admin", roles=[role])
    await spoil(fight, "UPDATE games SET gms = substr(gms, 2)")
    assert "list of GMs is damaged" in await fight.ana("game start")
    assert "GMs: Gwen." in await admin("game gm", who=fight.gm)
    assert "Imp: 25/30" in await fight.gm("foe show")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_no_missing_byte_makes_a_command_fault(system, tmp_path):
    def run(statement, *values):
        with closing(sqlite3.connect(tmp_path / "game.db")) as database, database:
            return database.execute(statement, values).fetchall()

    async with open_table(f"sqlite:///{tmp_path}/game.db", seed=1) as table:
        for line in (f"gm: /game start {system}", "/foe add Imp hp:30", "ana: /char set hp:30 damage:d8+1 stats:ac 17"):
            await table.say(line)
        for line in (
            "/power set Jab traits:daily",
            "/effect add who:Imp name:dazed",
            "gm: /fight start",
            "ana: /attack",
        ):
            await table.say(line)
        ((whole,),) = run("SELECT document FROM games")
        places, noticed = min(20 * SCALE, len(whole)), 0
        for place in Random(1).sample(range(len(whole)), places):
            run("UPDATE games SET document = ?, revision = revision + 1", whole[:place] + whole[place + 1 :])
            await table.service.store.load(CHANNEL)
            replies = [await table.say(line) for line in ("gm: /board", "/attack as:Ana", "/next", "/char show Ana")]
            assert not any("hit a fault" in line.text for reply in replies for line in reply.private.lines), place
            noticed += any(button.request == Restore() for button in replies[0].private.buttons)
        assert noticed > places * 0.7
