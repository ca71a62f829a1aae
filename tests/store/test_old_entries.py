"""Journal entries as release 0.1.0 wrote them, in format 1."""

import json
import shutil
from pathlib import Path

import pytest

from bot.store import codec
from bot.store.records import JournalEntry, Titles
from bot.terminal.speakers import CHANNEL
from bot.terminal.table import open_table
from tests.store.saving import history, said, sql

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
WARNING = ["Ana acts out of turn: it is the other side's turn.", "warning"]
AT_A_HIDDEN_FOE = {
    "at": 1798276758,
    "caller": {"id": 1, "name": "gm", "gm": True},
    "kind": "step",
    "request": 'attack:{"target":"Zzyx","damage":"d6+200","actor":"Ana"}',
    "public": [WARNING, ["It is still Imp's turn.", "status"]],
    "full": [WARNING, ["Ana attacks Zzyx: 203 damage", "headline"], ["d10: 2, one strike (d6+200)", "text"]],
    "dice": [[10, 2, "attack", "rolled", 2, False], [6, 3, "damage 1", "rolled", 2, False]],
    "feats": [{"player": 2, "attacker": "Ana", "points": 203, "unit": "hp"}],
}


def stored(**changes):
    return json.dumps({"format": 1, "entry": AT_A_HIDDEN_FOE | changes})


def read(**changes):
    return codec.decode("entry", JournalEntry, stored(**changes))


def copy(system, tmp_path):
    return f"sqlite:///{shutil.copy(RELEASED / f'{system}.db', tmp_path)}"


@pytest.mark.parametrize(
    ("system", "title"),
    [
        ("strikes", "Combo on Ogre: 26 damage"),
        ("boxes", "Bryn attacks Ogre: 2 hits"),
        ("skill", "Ana attacks Chief: 3 hits"),
    ],
)
async def test_a_released_journal_gains_titles_and_keeps_its_open_records(system, title, tmp_path):
    async with open_table(copy(system, tmp_path), seed=1) as table:
        entries = [row.entry for row in await history(table.service.store, CHANNEL)]
    assert Titles(table=title, gm=title) in [entry.titles for entry in entries]
    for entry in entries:
        assert (bool(entry.titles.table), bool(entry.titles.revealed)) == (bool(entry.public), bool(entry.sealed))
    assert {record.audience for entry in entries for record in entry.damage} == {"table"}


async def test_a_stored_attack_on_a_hidden_foe_stays_out_of_luck(tmp_path):
    url = copy("strikes", tmp_path)
    async with open_table(url, seed=1) as table:
        await table.say("ana: /roll d20")
        before = said(await table.say("ana: /luck"))
        await sql(
            url,
            "INSERT INTO journal (game, revision, interaction, fight, sealed, undone, entry) "
            "VALUES (:game, 999, 999, 1, 0, 0, :entry)",
            game=CHANNEL,
            entry=stored(),
        )
        assert said(await table.say("ana: /luck")) == before
        assert b"Zzyx" in (await table.say("gm: /log")).private.files[0].data


def test_each_audience_gets_the_title_that_it_saw():
    assert read().titles == Titles(table=WARNING[0].rstrip("."), gm="Ana attacks Zzyx: 203 damage")
    assert read(public=[], full=[], sealed=[["d20: 7", "text"]], feats=[]).titles == Titles(revealed="d20: 7")


def test_a_partly_hidden_attack_is_hidden_and_its_neighbour_is_not():
    seen = [["Ana attacks Imp: 1 hit", "headline"], ["Bryn attacks Imp: 2 hits", "headline"]]
    records = [{"player": 2, "attacker": name, "points": 2, "unit": "hits"} for name in ("Ana", "Ana", "Bryn")]
    entry = read(public=seen, full=[*seen, ["Ana attacks Zzyx: 2 hits", "headline"]], feats=records)
    assert [record.audience for record in entry.damage] == ["gm", "gm", "table"]


def test_only_an_import_is_marked_as_one():
    assert read(request="game.import:{}").imported
    assert not read(request='roll:{"expression":"game.import:"}').imported
