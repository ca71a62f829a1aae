"""`forget --member`: whoever is meant is found by id, and nothing of anyone else's changes or breaks."""

import asyncio
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from bot.service.invocation import Invocation
from bot.store import codec, deleting, erasing
from bot.store.checking import game_damage
from bot.store.inventory import places
from bot.terminal.speakers import CHANNEL
from bot.terminal.table import open_table
from rules.actions.characters import Member
from rules.core.library import KINDS
from rules.validation import check_game
from tests.hosting.saved import DATABASE, FILE, member, on_disk, sql
from tests.loopback.process import PROJECT
from tests.properties import walk as walking

TABLE = """
gm: /game start
/foe add name:Dire Wolf hp:900 stats:will 15
/foe add name:Wolf hp:900 count:2
/foe add name:Imp hp:900
/encounter add name:Wolf Den foe:Dire Wolf
cass: /char set hp:300 stats:will 4, wolf lore 2
/power set name:Wolf Bite damage:d6 effect:-2 will until:end of my next turn
/roll expression:1d20+will save:Iron Will
/roll expression:1d20+wolf lore save:Wolf sense
/attack target:Dire Wolf
/attack target:Imp
NAME: /char set hp:400
/roll d20
/attack target:Wolf 2 traits:vs will say:Hello
gm: /attack as:Dire Wolf target:CHARACTER damage:d6
"""


@pytest.fixture
def play(strikechain):
    def lines(typed):
        result = strikechain("play", "--database", DATABASE, "--seed", "1", typed=typed)
        assert result.exit_code == 0, result.output
        return result.stdout

    return lines


@pytest.fixture
def forget(strikechain):
    def erase(who):
        result = strikechain("forget", "--member", str(who if isinstance(who, int) else member(who)), "--yes")
        assert result.exit_code == 0, result.output
        assert strikechain("check").stdout == "Read 1 game, and found no damage.\n"
        return result.stdout

    return erase


def run(work):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(work)


def game():
    async def load():
        async with open_table(DATABASE, seed=1) as table:
            return (await table.service.store.load(CHANNEL)).game

    return asyncio.run(load())


def log():
    """Every line and title of the journal, with `@` for an alias."""
    entries = [codec.decode_entry(text) for (text,) in sql("SELECT entry FROM journal ORDER BY revision")]
    lines = [text for one in entries for text, _ in (*one.public, *one.sealed, *one.full)]
    return re.sub(r"Anon\d+", "@", "\n".join([*lines, *(one.titles.gm for one in entries)]))


def others(whole, gone):
    return [one for one in whole.combatants.values() if one.id not in gone]


@pytest.mark.parametrize("aged", [False, True], ids=["with snapshots", "without"])
@pytest.mark.parametrize(
    ("name", "character"), [("Wolf", "Wolf"), ("Will", "Will"), ("Imp", "Imp 2"), ("A", "A"), ("Zébulon", "Zébulon")]
)
def test_the_log_loses_them_and_nobody_else(play, forget, name, character, aged):
    play(TABLE.replace("NAME", name).replace("CHARACTER", character))
    if aged:
        sql("DELETE FROM snapshots")
    before, kept, lines = game(), sql("SELECT * FROM library"), log()
    forget(name)

    mine = before.order[-1]
    assert re.fullmatch(r"Anon\d+( 2)?", game().combatants[mine].name)
    assert (others(game(), [mine]), sql("SELECT * FROM library")) == (others(before, [mine]), kept)
    alias = character.replace(name, "@")
    for old, new in (
        (f"\n{character}: “Hello”", f"\n{alias}: “Hello”"),
        (f"\n{character}: 400/400", f"\n{alias}: 400/400"),
        (f"\n{character} attacks Wolf 2", f"\n{alias} attacks Wolf 2"),
        (f"\n{name} rolls", "\n@ rolls"),
    ):
        assert old in lines
        lines = lines.replace(old, new)
    if name in ("Imp", "Zébulon"):  # elsewhere, only a name that can mean nothing else: Imp 2, but not Will
        lines = lines.replace(character, alias)
    assert log() == lines
    assert member(name).encode() not in on_disk()


@pytest.mark.parametrize(("name", "typed"), [("Will", "will"), ("Imp", "imp 2"), ("Zébulon", "zébulon")])
def test_the_game_plays_on(play, forget, name, typed):
    play(TABLE.replace("NAME", name).replace("CHARACTER", typed))
    forget(name)
    assert re.search(r"Dire Wolf attacks Anon\d+", play("gm: /fix damage:d4"))
    assert "Undone" in play("gm: /undo")
    assert re.search(r"Anon\d+( 2)? attacks Wolf 1", play("gm: /fix target:Wolf 1"))
    played = play("cass: /roll Iron Will\n/roll Wolf sense\n/attack target:Dire Wolf\n/luck")
    assert all(text in played for text in ("Will +4", "Wolf Lore +2", "-2 will", "Biggest hit"))
    play("gm: /log\n/game export")
    assert "Dire Wolf attacks Anon" in Path("log.txt").read_text()
    (export,), before = Path().glob("*.json"), game()
    play(f"gm: /game import file:{export}\n[Replace]")
    assert game() == before


def test_notes_lose_the_name_and_stay_with_their_powers(play, forget):
    play(f"""
        gm: /foe add name:Imp hp:9 note:Grudge: hunts Zeb
        Zeb: /power set name:Zeb's Jab damage:d4
        /char set note:Zeb's Jab: Zeb shifts 1
        /char set note:{"Zeb " * 1000}
    """)
    forget("Zeb")
    foe, mine = game().combatants.values()
    assert b"Zeb" not in on_disk()
    assert foe.sheet.notes[0].text == f"hunts {mine.name}"
    assert mine.sheet.notes[0].title == mine.sheet.powers[0].name
    check_game(game())


def test_what_is_theirs_loses_the_name_and_still_works(play, forget):
    play("""
        gm: /foe add name:Dire Wolf hp:900
        /power set as:Dire Wolf name:Wolf Bite damage:d4
        Wolf: /char set hp:40 stats:wolf lore 3, wolf 5, will 14
        /counter name:Wolf fangs change:+2
        /roll expression:1d20+wolf lore save:Wolf's nose label:Wolf sniffs
        /power set name:Wolf Bite damage:d12 traits:2 uses
        /attack power:wolf b
    """)
    forget("Wolf")
    foe, mine = game().combatants.values()
    assert "wolf" not in repr(mine).lower() and foe.sheet.powers[0].name == "Wolf Bite"
    assert (sorted(mine.sheet.stats.values()), mine.used) == ([3, 5, 14], {mine.sheet.powers[0].name: 1})
    assert re.search(r"Anon\d+ Bite, d12", play("gm: /fix traits:fire power:Bite"))
    ((key, document),) = sql("SELECT key, document FROM library WHERE kind = 'roll'")
    assert key == f"{mine.player} {mine.name.lower()}'s nose" and "wolf" not in document.lower()

    async def roll():
        async with open_table(DATABASE, 1) as table:
            table.speakers.current = Member(mine.player, "Heir")
            await table.say(f"/roll {mine.name}'s nose")

    run(roll())
    assert "Lore +3" in log().splitlines()[-1]


def test_a_cost_and_a_stat_in_damage_follow_the_alias(play, forget):
    play("""
        gm: /game start
        Wolf: /char set stats:wolf lore 3
        /counter name:Wolf fangs change:+9
        /power set name:Bite damage:1+wolf lore traits:costs 2 Wolf fangs
    """)
    forget("Wolf")
    assert "wolf" not in repr((game(), sql("SELECT entry FROM journal"))).lower()
    told = play("gm: /attack as:Anon power:Bite rolled:2")
    assert "4 damage" in told and ": 7 left" in told


def test_a_check_of_their_own_stat_can_be_fixed(play, forget):
    play("gm: /game start\nWolf: /char set stats:wolf lore 3\n/check skill:wolf lore")
    forget("Wolf")
    assert re.search(r"\+ 3 Anon\w+ Lore", play("gm: /fix bonus:1"))
    assert b"wolf" not in on_disk()


def test_others_powers_that_point_at_their_character_follow_it(play, forget):
    play("""
        gm: /foe add name:Imp hp:900
        Zébulon: /char set hp:40
        gm: /power set as:Imp name:Hex damage:1 effect:dazed until:end of Zébulon's next turn
        /effect add who:Imp name:marked by Zébulon
    """)
    forget("Zébulon")
    assert b"bulon" not in on_disk()
    assert re.search(r"end of Anon\d+'s next turn", play("gm: /attack as:Imp target:Anon"))


def test_a_distinctive_name_leaves_every_line_and_what_others_named_is_listed(play, forget):
    play("""
        gm: /foe add name:Imp hp:900
        Zébulon: /char set name:Vex hp:40
        /combo target:Imp say:With me
        cass: /char set hp:9
        /attack damage:d6 say:Thanks, Zébulon!
    """)
    assert "keep their names" not in forget("Zébulon")
    assert b"bulon" not in on_disk()
    assert "cass attacks Imp" in play("gm: /fix traits:fire")
    play("gm: /foe add name:Shade of cass hp:9")
    assert "keep their names: “Shade of cass”." in forget("cass")
    assert "Shade of cass appears" in log() and "cass attacks" not in log()


@pytest.mark.parametrize(("gone", "expected"), [(0, ("@", "Sam 2", "@", "Sam")), (1, ("Sam", "@ 2", "Sam", "@"))])
@pytest.mark.parametrize("aged", [False, True], ids=["with snapshots", "without"])
def test_of_two_members_with_one_name_the_other_keeps_it(play, forget, gone, expected, aged):
    sams = Member(10**17, "Sam"), Member(10**17 + 1, "Sam")

    async def evening():
        async with open_table(DATABASE, 1) as table:
            for line in ("/char set hp:40", "/attack target:Imp", "/roll expression:7 save:Sam's own"):
                for table.speakers.current in sams:
                    await table.say(line)

    play("gm: /foe add name:Imp hp:900")
    run(evening())
    if aged:
        sql("DELETE FROM snapshots")
    forget(sams[gone].id)
    assert tuple(re.findall(r"(?m)^(.+?) (?:attacks|rolls)", log())[-4:]) == expected
    assert game().party[1 - gone].name == expected[1 - gone]
    assert sql(f"SELECT name FROM library WHERE key LIKE '{sams[1 - gone].id} %'") == [("Sam's own",)]


def test_a_name_that_is_a_word_stays_where_it_is_one(play, forget):
    play("gm: /game start\nA: /char set hp:40\n/roll expression:d20 show:gm\n/attack target:Imp say:A hit, I hope")
    forget("A")
    assert all(line in log() for line in ("@: “A hit, I hope”", "@ attacks Imp", "A roll for the GM"))


def test_a_gm_is_not_the_foe_that_they_play(play, forget):
    play("Imp: /foe add name:Imp hp:917\ncass: /char set hp:40\nImp: /attack as:Imp target:cass\n/roll d20")
    forget("Imp")
    assert all(line in log() for line in ("Imp appears", "Imp attacks cass", "@ rolls"))
    assert "by Imp" in play("cass: /luck")


def test_forgetting_the_only_gm_gives_nobody_their_secrets(strikechain, play, forget):
    play("zed: /foe add name:Imp hp:917")
    forget("zed")
    assert "917" not in strikechain("play", "--database", DATABASE, typed="cass: /game start\n/foe show Imp").stdout
    assert "917" in play("gm: /game gm who:cass\ncass: /foe show name:Imp")


async def test_take_back_outlives_a_members_erasure_and_a_waiting_import_does_not(url, opened):
    walk = walking.Walk(await opened(url), 1)
    walk.call = lambda who: Invocation(next(walk.ids), CHANNEL, 10**17 + who, {1: "Gwen", 2: "Wolf"}[who])
    await walk.run(1, "game start")
    await walk.run(2, "char set", hp=9)
    added = await walk.run(1, "encounter add", name="Den", foe="Wolf", hp=5)
    await walk.run(1, "game export")
    file = await walk._value(1, walk.commands["game import"].options["file"], {})
    asked = await walk.run(1, "game import", file=file)
    await erasing.erase_member(await opened(url), CHANNEL, 10**17 + 2, ["Wolf"])
    for reply, label, told in ((asked, "Replace", "That is over"), (added, "Take back", "Taken back")):
        (button,) = (one for one in reply.private.buttons if one.label == label)
        assert told in (await walk.service.press(walk.call(1), button.id)).private.written[0].text


def test_an_imported_log_loses_them(play, forget):
    play(TABLE.replace("NAME", "Zébulon").replace("CHARACTER", "Zébulon") + "/game export")
    play(f"gm: /game import file:{next(Path().glob('*.json'))}\n[Replace]")
    assert sql("SELECT count(*) FROM journal WHERE revision < 0 AND entry LIKE '%bulon%'") == [(4,)]
    forget("Zébulon")
    assert [trace for trace in (b"bulon", member("Zébulon").encode()) if trace in on_disk()] == []


@pytest.mark.parametrize("name", ["party", "headline", "step", "strikes", "rolled", "5", "d6", 'a "b" \\c', "竜"])
def test_no_name_spoils_a_document(play, forget, name):
    async def attack():
        async with open_table(DATABASE, 1) as table:
            await table.say("gm: /foe add name:Imp hp:50")
            table.speakers.current = table.speakers.named(name)
            await table.say("/attack target:Imp damage:d6")

    run(attack())
    forget(name)
    assert "@ attacks Imp" in log() and "(d6)" in log()
    assert re.search(r"Anon\d+ attacks Imp", play("gm: /fix traits:fire"))


@pytest.mark.parametrize(
    "released", sorted(PROJECT.glob("tests/released/*/*.db")), ids=lambda file: f"{file.parent.name}-{file.stem}"
)
def test_every_member_of_a_released_game_can_be_forgotten(strikechain, released):
    FILE.parent.mkdir()
    shutil.copy(released, FILE)
    assert strikechain("check").exit_code == 0
    foes = game().foes
    callers = sql("SELECT DISTINCT entry ->> '$.entry.caller.id', entry ->> '$.entry.caller.name' FROM journal")
    for caller, name in callers:
        said = strikechain("forget", "--member", str(caller), "--yes").stdout
        assert ("backup may hold it" in said) == any(FILE.parent.glob("*.backup"))  # which an upgrade leaves
        assert str(caller).encode() not in FILE.read_bytes()
        assert name == "gm" or not re.search(rf"(?i)\b{name}\b", log() + repr(game()))
    assert len(callers) > 1 and game().foes == foes
    assert strikechain("check").exit_code == 0


def test_a_game_of_a_newer_release_is_left_alone(strikechain, play):
    play("zed: /char set hp:40\n/roll d20")
    sql("""UPDATE journal SET entry = replace(entry, '"format":', '"format":9') WHERE revision = 2""")
    before = sql("SELECT * FROM journal")
    result = strikechain("forget", "--member", member("zed"), "--yes")
    assert (result.exit_code, sql("SELECT * FROM journal")) == (1, before)
    assert "newer Strikechain" in result.stderr


@pytest.mark.parametrize(("seed", "name"), [*enumerate(["Imp", "Will", "Jab", "a", "Bryn", "Sweep"])])
async def test_after_random_play_all_that_is_anyone_elses_is_as_it_was(sqlite_url, opened, seed, name):
    store, gone = await opened(sqlite_url), 10**17 + 2
    walk, names = walking.Walk(store, seed, without=("game delete", "odds", "luck")), walking.NAMES | {2: name}
    walk.call = lambda who: Invocation(next(walk.ids), walking.CHANNEL, 10**17 + who, names[who])
    await walk.set_up(("strikes", "boxes", "skill")[seed % 3])
    await walk.run(3, "roll", expression="1d20+2 for Imp", save="Will")
    for _ in range(60):
        await walk.step()

    async def rest(mine):
        whole = (await walk.stored()).game
        kept = [one for kind in KINDS for one in (await store.library.get(walking.CHANNEL, kind)).values()]
        tallies = {key: one for key, one in (whole.fight.tallies if whole.fight else {}).items() if key not in mine}
        bare = replace(whole, combatants={}, last_played={}, state=None, fight=None)
        return bare, others(whole, mine), tallies, [one for one in kept if getattr(one, "member", 10**17) >= 10**17]

    mine = [one.id for one in (await walk.stored()).game.party if one.player == gone]
    *before, kept = await rest(mine)
    await erasing.erase_member(store, walking.CHANNEL, gone, [name])
    assert await rest(mine) == (*before, [one for one in kept if getattr(one, "member", 0) != gone])
    assert await erasing.find_member(store, gone) == ([], set())
    assert [damage async for damage in game_damage(store, walking.CHANNEL)] == []


async def test_an_action_during_erasure_is_kept_and_erased_too(url, opened, monkeypatch):
    async with open_table(url, 1) as table:
        await table.say("zed: /char set hp:40")
        store, zed, lines = await opened(url), int(member("zed")), ["/hp -3"]
        write = store.database.write

        async def after_an_action(*writes):
            while lines:
                await table.say(lines.pop())
            await write(*writes)

        monkeypatch.setattr(store.database, "write", after_an_action)
        assert await erasing.find_member(store, zed) == ([1], {"zed"})
        await erasing.erase_member(store, 1, zed, ["zed"])
        await table.say("cass: /char set hp:9")  # from a cache that is now stale
        assert await erasing.find_member(store, zed) == ([], set())
        assert [one.health.lost for one in (await store.load(1)).game.party] == [3, 0]


async def test_a_member_can_be_erased_on_a_full_disk(tmp_path, request, opened):
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    request.addfinalizer(lambda: subprocess.run(["umount", "--lazy", tmp_path], check=True))
    url, zed = f"sqlite:///{tmp_path}/game.db", int(member("zed"))
    async with open_table(url, 1) as table:
        for line in ("zed: /char set hp:400", *["/hp -1", "/roll d20"] * 60):
            await table.say(line)
    store = await opened(url)
    with suppress(OSError), (tmp_path / "other").open("ab", buffering=0) as other:
        while True:
            other.write(bytes(4096))
    assert shutil.disk_usage(tmp_path).free == 0
    await erasing.erase_member(store, 1, zed, ["zed"])
    assert await erasing.find_member(store, zed) == ([], set())


async def test_erasing_a_member_does_not_revive_a_game_that_is_being_deleted(sqlite_url, opened):
    async with open_table(sqlite_url, 1) as table:
        await table.say("zed: /char set hp:40")
    store = await opened(sqlite_url)
    await store.database.write(deleting.marking(await store.load(1)))
    await erasing.erase_member(store, 1, int(member("zed")), ["zed"])
    assert (await places(store), (await store.load(1)).revision) == ([], 0)


def test_a_name_in_place_of_an_id_is_told_how_to_find_the_id(strikechain):
    result = strikechain("forget", "--member", "Wolf", "--yes")
    assert result.exit_code == 2 and "Copy ID" in result.stderr
