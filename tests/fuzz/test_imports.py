"""Whatever is uploaded is refused, or gives a game that can be played."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.files.export import Contents, read_export, write_export
from bot.files.grid import WhichColumn
from bot.files.reading import read_file
from bot.service.invocation import Upload
from bot.store.engine import IN_MEMORY
from bot.store.store import Store
from rules.actions.roster import Enrol, Flaws
from rules.core.game import Caller, Game
from rules.core.library import Library
from rules.engine import apply
from rules.systems import SYSTEMS
from rules.validation import check_game
from tests.files.samples import ROWS, TEXT, as_csv, as_xlsx, repacked
from tests.fuzz.fuzzing import SCALE, attempt, no_hang, runs, soup
from tests.properties.walk import GM, Walk

WORKBOOK = as_xlsx(ROWS, lambda sheet: sheet.merge_cells("B2:B5"))
VALUES = [
    None,
    True,
    False,
    -1,
    0,
    1,
    2,
    3,
    5,
    6,
    99,
    10**9,
    2**62,
    2**64,
    1.5,
    "",
    "x",
    "1/0",
    "d6",
    "party",
    "foes",
    [],
    {},
]
ELSEWHERE = ("game import", "game delete", "game gm", "odds", "luck", "help")


def spliced(data):
    """With a few stretches replaced."""

    def splice(cuts):
        changed = data
        for start, length, new in cuts:
            changed = changed[:start] + new + changed[start + length :]
        return changed

    new = st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\n", b"9" * 12, b"ZZZ", b"-"])
    return st.lists(st.tuples(st.integers(0, len(data)), st.integers(0, 6), new), min_size=1, max_size=3).map(splice)


@st.composite
def rosters(draw):
    rows = [list(row) for row in ROWS]
    for _ in range(draw(st.integers(1, 3))):
        row = rows[draw(st.integers(0, len(rows) - 1))]
        row[draw(st.integers(0, len(row) - 1))] = draw(
            soup("Name", "HP", "Leader", "party", "d6", "hidden", "ac", "yes")
        )
    text = as_csv(rows, delimiter=draw(st.sampled_from(",;\t")), escapechar="\\")
    return text.encode(draw(st.sampled_from(["utf-8", "cp1252", "utf-16"])), errors="replace")


HEADINGS = "Players|Wer|PC/NPC|HP|Hit Dice|Str|Dex score|Attack|Count|Encounter|Powers|Attack 1|Attack 1 name|"
HEADINGS += "Attack 1 damage|Attack 1 bonus|Attack 1 traits|Attack 2 damage|Damage|Stats"
CELLS = soup(
    *("Gore", "pc", "2d8+2", "d6", "+7", "-", "vs", "AC", "recharge", "daily", "fire", "E+01", "x", *"();:,\n"), most=8
)


@st.composite
def kept_rosters(draw):
    """With the columns that GMs add, and now and then no heading for the names."""
    headings = draw(st.lists(st.sampled_from(HEADINGS.split("|")), min_size=1, max_size=4, unique=True))
    cells = st.lists(CELLS | st.just(""), min_size=len(headings), max_size=len(headings))
    rows = [[draw(st.sampled_from(["Imp", "Rat", "Bat, Old"])), *row] for row in draw(st.lists(cells, max_size=4))]
    text = as_csv([[draw(st.sampled_from(["Name", "Name", "Who"])), *headings], *rows], escapechar="\\")
    return text.encode(errors="replace")


def take_in(data):
    """Import it, tapping the first answer to any question."""
    try:
        found = read_file(data)
    except WhichColumn as doubt:
        found = read_file(data, name_column=min(doubt.columns))
    if not isinstance(found, Enrol):
        return found.game
    gm = Caller(1, "Gwen", gm=True)
    try:
        return apply(Game(), found, gm).game
    except Flaws as flaws:
        return apply(Game(), flaws.choices[0][1], gm).game if flaws.choices else None


@runs(75)
@given(kept_rosters())
def test_counts_encounters_and_powers(data):
    if game := attempt(take_in, data):
        check_game(game)


@runs(75)
@given(rosters() | spliced(TEXT.encode()) | st.binary())
def test_csv(data):
    if game := attempt(take_in, data):
        check_game(game)


@runs(40)
@given(st.data())
def test_workbooks(data):
    inside = data.draw(st.integers(0, 3))
    damaged = repacked(WORKBOOK, lambda xml: data.draw(spliced(xml))) if inside else data.draw(spliced(WORKBOOK))
    if game := attempt(take_in, damaged):
        check_game(game)


@pytest.fixture(params=SYSTEMS)
async def walk(request, seed):
    store = Store(IN_MEMORY)
    await store.open()
    walk = Walk(store, seed, without=ELSEWHERE)
    await walk.set_up(request.param)
    yield walk
    await store.close()


@pytest.mark.parametrize("seed", range(SCALE))
async def test_every_game_that_play_leads_to_can_be_imported(walk):
    checked = None
    for _ in range(120):
        typed, _ = await walk.step()
        if (game := (await walk.stored()).game) != checked:
            checked = game
            assert read_export(write_export(game, Library())[0].decode()) == Contents(game, Library(), []), typed


def places(part):
    for key, inner in part.items() if isinstance(part, dict) else enumerate(part) if isinstance(part, list) else ():
        yield part, key
        yield from places(inner)


def hand_edited(game, random):
    document = json.loads(write_export(game, Library())[0])
    whole = document["export"]["game"]
    part, key = random.choice(list(places(random.choice([whole, whole.get("state") or whole]))))
    match random.randrange(6):
        case 0:
            del part[key]
        case 1 if isinstance(part, list):
            part.append(part[key])
        case 1:
            part[str(random.choice(VALUES))] = part.pop(key)
        case 2 | 3 if type(part[key]) is int:
            part[key] = random.choice([-1, 0, 99, 10**9, random.randint(1, game.last_id + 1)])
        case _:
            part[key] = random.choice(VALUES)
    return json.dumps(document).encode()


@pytest.mark.parametrize("seed", range(SCALE))
async def test_a_hand_edited_export_is_refused_or_can_be_played(walk, seed, caplog):
    random, taken = Random(seed), 0
    for _ in range(4):
        for _ in range(20):
            await walk.step()
        game = (await walk.stored()).game
        for _ in range(12):
            data = hand_edited(game, random)
            if attempt(read_file, data):
                taken += 1
                await play_on(data, random.random())
            assert not caplog.records, data
    assert 0 < taken < 4 * 12


async def play_on(data, seed):
    async def read():
        return data

    store = Store(IN_MEMORY)
    await store.open()
    try:
        walk = Walk(store, seed, without=ELSEWHERE)
        assert (await walk.run(GM, "game import", file=Upload("game.json", len(data), read))).public
        with no_hang():
            for _ in range(15):
                await walk.step()
    finally:
        await store.close()
