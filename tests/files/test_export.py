import gzip
import json
import re
from dataclasses import replace
from random import Random

import pytest

from bot.files import MAX_BYTES
from bot.files.export import MAX_UNPACKED, Contents, LogRow, encode_row, write_export
from bot.files.reading import read_file
from bot.store import codec
from bot.store.records import JournalEntry
from rules.actions.characters import SetCharacter
from rules.actions.fight import StartFight
from rules.actions.foes import AddFoe
from rules.actions.game import StartGame
from rules.actions.sheets import SheetEdit
from rules.core.game import Caller, Game
from rules.core.library import Foe, Library
from rules.core.sheet import Sheet
from rules.dice import Die
from rules.engine import apply
from rules.errors import RuleError
from rules.systems import SYSTEMS
from tests.files.samples import ROSTER, edited
from tests.powers import made


def fight(system="strikes"):
    game = Game()
    for action in (
        StartGame(playing=system),
        SetCharacter(name="Œil", edit=SheetEdit(hp=30)),
        AddFoe(name="Imp", count=2, edit=SheetEdit(hp=12)),
        StartFight(),
    ):
        game = apply(game, action, Caller(1, "Gwen", gm=True), Random(1)).game
    return Contents(game, Library.of([Foe("Imp", Sheet(12))]), [])


def written(contents, log=()):
    return write_export(contents.game, contents.library, log)[0]


def refusal(data):
    with pytest.raises(RuleError) as refused:
        read_file(data)
    return str(refused.value)


EXPORT = written(fight())
ROW = {"fight": 1, "entry": {"at": 0, "caller": {"id": 7, "name": "Ana"}, "kind": "roll", "request": ""}}
CARD = {"id": 1, "opened_by": 1, "side": "party", "seats": [{"combatant": 1, "power": {}}]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_export_survives_an_editor(encoding):
    assert read_file(EXPORT.decode().replace("\n", "\r\n").encode(encoding)) == fight()


def test_foes_keep_their_order_however_the_keys_are_sorted():
    foes = json.loads(EXPORT)["export"]["game"]["combatants"]
    assert read_file(edited(EXPORT, "game.combatants", dict(reversed(foes.items())))).game.foes == fight().game.foes


@pytest.mark.parametrize("spelling", [rb"\1.0", rb'"\1"'])
def test_whole_numbers_may_be_written_otherwise(spelling):
    assert read_file(re.sub(rb"(?<=: )([0-9]+)", spelling, EXPORT)) == fight()


def test_a_sound_edit_is_taken():
    assert read_file(edited(EXPORT, "game.combatants.2.health.lost", 5)).game.combatants[2].health.left == 7


@pytest.mark.parametrize(
    ("place", "value", "told"),
    [
        ("game.system", "chess", "not “chess”"),
        ("game.order", [1, 9], "game: order: No combatant has the id 9"),
        ("game.surprised", ["foes"] * 10_001, "“surprised” has 10,001 entries"),
        ("game.order", [], "every character once"),
        ("game.order", [1, 2], "of no foe"),
        ("game.last_played", {"5": 9}, "No combatant has the id 9"),
        ("game.last_id", 2, "The id 3 was never given out"),
        ("game.last_id", 2**40, "last_id must be from"),
        ("game.fights", 7, "Its number is 1"),
        ("game.fight.round", 0, "game.fight: round must be from 1"),
        ("game.fight.morale.due", ["bored"], "not a morale trigger"),
        ("game.fight", None, "It has turns, but no fight is on"),
        ("game.state", None, "A fight is on, but turns is missing"),
        ("game.state", 3, "game.state: It should be fields in braces"),
        ("game.state.initiative", {}, "game.state: It has no field “initiative”"),
        ("game.state.turns.current", 9, "game.state.turns: No combatant has the id 9"),
        ("game.state.turns.side", "party", "but the other side's"),
        ("game.state.cards", [CARD | {"target": 9}], "The id 9 was never given out"),
        ("game.state.cards", [CARD | {"seats": [{"combatant": 1, "power": {"bonus": 9999}}]}], "seats.0.power: "),
        ("game.settings", {"sweet_spot": "999"}, "sweet spot must be from 1 to 101"),
        ("game.settings", {"sweat_spot": "5"}, "Did you mean sweet_spot?"),
        ("game.challenge", {"id": 1, "name": "Run", "kind": "meters", "needed": 4, "clock": 10**6}, "clock must be"),
        ("game.combatants.1.id", 2, "listed under 1"),
        ("game.combatants.1.name", "A, B", "cannot hold a comma"),
        ("game.combatants.1.name", "A\nB", "stray spaces"),
        ("game.combatants.1.name", "\ud800", "half a character"),
        ("game.combatants.1.player", 2**64, "too large"),
        ("game.combatants.1.side", "both", "game.combatants.1.side: It should be 'party' or 'foes'"),
        ("game.combatants.1.health.lost", 31, "game.combatants.1.health: lost must be from 0 to 30"),
        ("game.combatants.1.health.unit", "hits", "Make the two agree"),
        ("game.combatants.1.sheet.hp", 40, "sheet gives the maximum 40"),
        ("game.combatants.1.sheet.levle", 3, "It has no field “levle”. Did you mean level?"),
        ("game.combatants.1.sheet.level", True, "level: It should be a number"),
        ("game.combatants.1.sheet.tags", ["hidden"], "Only foes can be hidden"),
        ("game.combatants.1.effects", [{"id": 1, "name": "dazed"}] * 26, "26 effects; the limit is 25"),
        ("game.combatants.3.name", "imp 1", "Two foes are named"),
        ("remembered.Imp.level", 41, "remembered.Imp: Level must be from 1 to 40"),
        ("remembered.Imp.damage", {"parts": [{"dice": "9999d6"}]}, "1 to 1,000 dice"),
        ("remembered.Imp.rank", "Solo", "Write “Solo” as “solo”"),
        ("remembered.Imp.stats", {"boxes": 0}, "boxes must be from 1"),
        ("remembered.Imp.powers", [{"name": "Jab", "traits": {"ongoing": 0}}], "ongoing must be from 1"),
        ("remembered.Imp.powers", [{"name": "Jab", "traits": {"daly": 0}}], "Did you mean daily?"),
        ("remembered.Imp.powers", [{"name": "Jab", "traits": {"melee": 0, "ranged": 0}}], "two traits for its reach"),
        ("remembered.Imp.damage", {"parts": []}, "It has no parts"),
        ("remembered.Imp.damage", {"parts": [{"dice": "d6 fire"}]}, "Write “d6 fire” as “d6”"),
        ("remembered.Imp.damage", {"parts": [{"dice": "d6", "types": ["fir"]}]}, "Did you mean fire?"),
        ("remembered.Imp.powers", [{"name": f"Jab {n}"} for n in range(51)], "51 powers; the limit is 50"),
        ("from_play", ["Orc"], "No remembered foe is called “Orc”"),
        ("rolls", [{"member": 7, "name": "A, B", "expression": "d6"}], "rolls.0: "),
        ("log", 5, "log: It should be"),
        ("log", [5], "log.0: It should be fields in braces"),
        ("log", [ROW | {"fight": 2**40}], "log.0: fight must be from"),
        ("log", [ROW, ROW | {"entry": ROW["entry"] | {"at": -1}}], "log.1: at must be from"),
        ("log", [ROW | {"entry": ROW["entry"] | {"dice": [[6, 7]]}}], "Its face must be from 1 to 6"),
        ("log", [ROW | {"entry": ROW["entry"] | {"sealed": [["Hi", "loud"]]}}], "No line has the style “loud”"),
        ("log", [ROW | {"entry": ROW["entry"] | {"dise": []}}], "log.0.entry: It has no field “dise”"),
        ("remembered.IMP", {}, "Two foes are named"),
        ("remembered", {f"Imp {n}": {} for n in range(10_001)}, "has 10,001 entries"),
    ],
    ids=lambda value: str(value)[:32].encode(errors="replace").decode(),
)
def test_an_unsound_edit_is_refused_with_its_place_and_cause(place, value, told):
    assert told in refusal(edited(EXPORT, place, value))


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b'{"a": ' * 100_000, "nested too deeply"),
        (b'{"format": ' + b"9" * 5000 + b"}", "thousands of digits"),
        (b'[{"name": "Imp"}]', "no format number"),
        (b'{"format": 0, "export": {}}', "no format number"),
        (b'{"format": null, "export": {}}', "no format number"),
        (b"// the bog\n" + EXPORT, "Its JSON breaks at line 1, column 1"),
        (b'{"format": 1, "game": {}}', "this has “format” and “game”"),
        (b'{"format": 1, "export": {}}', "game: Field required"),
        (EXPORT.replace(b'"hp": 30', b'"hp": 30, "hp": 40'), "“hp” is given twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_json_is_refused(data, told):
    assert told in refusal(data)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_fight_needs_the_state_of_its_own_system(system):
    own = written(fight(system))
    assert read_file(own) == fight(system)
    for other in SYSTEMS.keys() - {system}:
        state = json.loads(written(fight(other)))["export"]["game"]["state"]
        assert refusal(edited(own, "game.state", state)).startswith("game.state")


@pytest.mark.parametrize(
    ("system", "place", "value", "told"),
    [
        ("boxes", "initiative.current", 9, "initiative: No combatant has the id 9"),
        ("boxes", "initiative.reached", -1, "reached must be from 0 to 3"),
        ("boxes", "initiative", None, "needs either initiative or sides"),
        ("boxes", "melee", [1, 1], "listed twice"),
        ("skill", "ready", [9], "No combatant has the id 9"),
        ("skill", "pending", [1], "only ids that are in rolls"),
        ("skill", "rolls", {"1": {"face": 9}}, "a roll for each id in declared"),
        ("skill", "declared", {"1": {"kind": "move", "skill": "flying"}}, "declared.1: skill must be one of"),
    ],
)
def test_each_system_checks_its_own_state(system, place, value, told):
    assert told in refusal(edited(written(fight(system)), f"game.state.{place}", value))


def test_reading_stops_at_the_first_of_many_faults():
    with pytest.raises(RuleError) as refused:
        read_file(edited(EXPORT, "remembered", {f"Imp {n}": {"powers": [1] * 50} for n in range(50)}))
    assert refused.value.__context__.error_count() <= 50


def test_an_older_format_is_upgraded(monkeypatch):
    expected = fight()
    monkeypatch.setattr(codec, "FORMAT", codec.FORMAT + 1)
    monkeypatch.setitem(codec.UPGRADES, codec.FORMAT - 1, lambda old: {"export": {"game": old["export"]["game"]}})
    assert read_file(EXPORT) == replace(expected, library=Library())


def test_an_export_too_large_as_json_is_packed_and_comes_back_whole():
    sheet = Sheet(powers=tuple(made(f"Power {n}", "d6", ("daily",)) for n in range(50)))
    library = Library.of(Foe(f"Imp {n}", sheet, from_play=n % 2 == 0) for n in range(60))
    entry = JournalEntry(0, Caller(7, "Ana"), "roll", "", (("Ana rolls " * 5000, "headline"),), dice=(Die(6, 3),))
    data, left_out = write_export(Game(), library, [encode_row(LogRow(n, entry)) for n in range(120)])
    assert len(data) < MAX_BYTES < len(gzip.decompress(data)) and not left_out
    read = read_file(data)
    assert read.library == library and [row.fight for row in read.log] == list(range(120))
    assert codec.decode_entry(read.log[0].entry) == entry


def test_a_log_that_does_not_fit_loses_its_oldest_rows(monkeypatch):
    monkeypatch.setattr("bot.files.export.MAX_BYTES", 5000)
    random = Random(1)
    rows = [LogRow(n, JournalEntry(0, Caller(7, "Ana"), "roll", random.randbytes(100).hex())) for n in range(100)]
    data, left_out = write_export(Game(), Library(), [*map(encode_row, rows)])
    assert len(data) <= 5000 and 50 < left_out < 75
    assert [row.fight for row in read_file(data).log] == list(range(left_out, 100))


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (lambda: gzip.compress(EXPORT)[:-20], "cut short"),
        (lambda: gzip.compress(b" " * (MAX_UNPACKED + 1), 1), "unpacks to over 30 MB"),
        (lambda: gzip.compress(b"[" + b"[]," * 2_500_000 + b"[]]", 1), "far more than a game can"),
        (lambda: gzip.compress(b"Name,HP\nImp,9\n"), "Its JSON breaks at line 1"),
    ],
)
def test_a_bad_packed_file_is_refused(data, told):
    assert told in refusal(data())


def test_the_manual_s_examples_can_be_imported():
    manual = "".join((ROSTER.parents[1] / page).read_text(encoding="utf-8") for page in ("reference/files.md",))
    roster, fights, export = (read_file(text.encode()) for text in re.findall(r"(?s)```(?:csv|json)\n(.*?)```", manual))
    assert [recruit.side for recruit in roster.recruits] == ["foes", "party"]
    assert [(one.name, len(one.foes)) for one in fights.encounters] == [("Ford", 2), ("Crypt", 1)]
    assert not (fights.bad_rows or fights.left_out or fights.warnings)
    assert export.game.party[0].health.left == 26
