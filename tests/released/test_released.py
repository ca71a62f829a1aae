"""What each release stored and offered, as freeze.py kept it, against today's code."""

import json
import shutil

import pytest

from bot.terminal.speakers import call_by
from bot.terminal.table import open_table
from tests.released.freeze import HERE, facts, surface, undo_all

DATABASES = sorted(HERE.glob("*/*.db"))
SURFACES = sorted(HERE.glob("*/surface.json"))


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def text(reply):
    return "\n".join(line.text for line in reply.public.lines + reply.private.lines)


@pytest.fixture(params=DATABASES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def database(request):
    return request.param


@pytest.fixture
def evening(database):
    return read(database.with_name(f"{database.stem}-evening.json"))


@pytest.fixture
async def old(database, tmp_path):
    async with open_table(f"sqlite:///{shutil.copy(database, tmp_path)}", seed=1) as table:
        yield table


async def plays_on(table, evening):
    assert await facts(table) == evening["past"][0]
    for line in evening["rest"]:
        await table.say(line)
    assert await facts(table) == evening["end"]


def test_every_system_was_kept():
    assert {path.stem for path in DATABASES} >= {"strikes", "boxes", "skill"}
    assert SURFACES


async def test_a_database_plays_on(old, evening):
    await plays_on(old, evening)


async def test_a_database_keeps_its_undo(old, evening):
    assert len(evening["past"]) > 20
    library = {name: kept for name, kept in evening["past"][0].items() if name == "saved rolls"}  # undo leaves it
    assert await undo_all(old) == [facts | library for facts in evening["past"]]


async def test_a_database_keeps_its_log(old):
    (log,) = (await old.say("gm: /log")).private.files
    assert "Round 1" in log.data.decode()


async def test_a_button_that_was_sent_still_works(old, evening):
    gm = old.speakers.named("gm")
    before = await old.service.store.journal.steps(call_by(gm).channel, most=1)
    reply = await old.service.press(call_by(gm), evening["button"])
    assert await old.service.store.journal.steps(call_by(gm).channel, most=1) != before, text(reply)


async def test_an_export_plays_on(database, evening):
    async with open_table("sqlite://", seed=1) as table:
        assert "Imported" in text(await table.say(f'gm: /game import file:"{database.with_suffix(".json")}"'))
        await plays_on(table, evening)


@pytest.mark.parametrize("path", SURFACES, ids=lambda path: path.parent.name)
def test_no_name_has_gone_and_no_command_asks_for_more(path):
    then, now = read(path), surface()
    assert then.keys() - now.keys() == set()
    newly_required = [name for name, required in now.items() if required and not then.get(name)]
    assert [name for name in newly_required if name.rpartition(" ")[0] in then] == []
