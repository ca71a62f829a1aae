import codecs
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.commands.slash import Option
from bot.service.invocation import Upload
from bot.terminal.speakers import Speakers
from bot.terminal.values import read_value
from rules.errors import RuleError
from tests.script import play_script

EVENING = Path(__file__).parents[2] / "docs" / "examples" / "strikes.txt"


async def test_the_example_evening_tells_its_story_whatever_the_seed():
    script = EVENING.read_text(encoding="utf-8")
    played = await play_script(script, seed=1)
    assert played.unplayed == []
    assert played == await play_script(script, seed=2)
    rest = played.output
    for news in (
        "Foes are surprised",
        "Ana attacks Imp 1: 35 damage",
        "Combo on Ogre: 26 damage",
        "Dov attacks Imp 2: 12 damage",
        "Dov attacks Ogre: 12 damage",
        "Critical Miss",
        "Ogre: dazed",
        "Undone: Bryn takes 14 damage",
        "Bryn: 28/40",
        "Ogre saves against dazed",
        "Ogre is down",
        "Morale breaks: 7 against DC 13",
        "Elvae leads the next fight, then Dov, Ana, Bryn",
        "Round 1: Elvae's turn",
        "Bryn: 36/40",
    ):
        assert news in rest
        rest = rest.partition(news)[2]


async def test_the_speaker_starts_as_gm_and_stays():
    played = await play_script("/roll 1\nBryn: /roll 2\n\n# a note\n/roll 3\nBRYN: /roll 4\nana:\n/roll 5")
    for told in (
        "gm rolls 1",
        "Bryn rolls 2",
        "# a note\nBryn: /roll 3\n  Bryn rolls 3",
        "Bryn rolls 4",
        "ana rolls 5",
    ):
        assert told in played.output


async def test_a_private_reply_and_its_buttons_are_for_one_speaker():
    played = await play_script("ana: /roll d20 secret:yes rolled:17\nbryn: [Reveal]\nana: [reveal]")
    assert "  Only ana sees:\n  │ ana rolls 17" in played.output
    assert "Line 2: bryn sees no button “Reveal”" in played.output
    assert "ana: [reveal]\n  ana rolls 17" in played.output
    assert played.unplayed == [2]


async def test_a_label_presses_the_newest_button():
    played = await play_script("/roll 11 secret:yes\n/roll 22 secret:yes\n[Reveal]")
    assert "[Reveal]\n  gm rolls 22" in played.output


async def test_gm_manages_the_server_but_is_no_gm_until_made_one():
    played = await play_script(
        "ana: /foe add name:Imp hp:37\ngm: /foe show\nbryn: /game gm who:bryn\ngm: /game gm who:@Bryn"
    )
    assert "37" not in played.output.partition("gm: /foe show")[2]
    assert "Only a GM, or a member with Manage Server" in played.output
    assert "Changed by gm. GMs: ana and bryn." in played.output


async def test_a_saved_game_knows_its_speakers_in_the_next_run(tmp_path):
    database = f"sqlite:///{tmp_path}/game.db"
    await play_script("/game start\n/char set name:Bryn hp:40 player:bryn", database=database)
    for left in ("37/40", "34/40"):
        assert left in (await play_script("BRYN: /hp -3", database=database)).output


async def test_a_seed_fixes_the_dice():
    first, again, other = [await play_script("/roll 20d100", seed=seed) for seed in (0, 0, 1)]
    assert first == again != other


async def test_text_stays_text():
    played = await play_script("a\x1b\x07b: /roll 1 label:[bold]x[/] :smile: \x1b[2J\x9b31m\u202e\n# \x1b[H\n/\x1b[H")
    assert played.output.count("[bold]x[/] :smile:") == 2
    assert played.output.replace("\n", "").isprintable()


async def test_files_are_saved_and_never_overwritten(tmp_path):
    played = await play_script("ana: /attack rolled:2 5\n/log\n/attack rolled:2 6\n/log", folder=tmp_path)
    first, second = (Path(line.partition("Saved as ")[2]) for line in played.output.splitlines() if "Saved as" in line)
    assert second.name == f"{first.stem}-2{first.suffix}"
    assert "6 damage" not in first.read_text(encoding="utf-8")
    assert "6 damage" in second.read_text(encoding="utf-8")
    assert "was not saved" in (await play_script("ana: /attack\n/log", folder=tmp_path / "gone")).output


async def test_a_file_option_takes_a_path(tmp_path):
    option, roster = Option("A file", kind=Upload), tmp_path / "my foes.csv"
    roster.write_bytes(b"name\nImp")
    upload = read_value(option, str(roster), Speakers())
    assert (upload.name, upload.size, await upload.read()) == ("my foes.csv", 8, b"name\nImp")
    for path in (tmp_path, tmp_path / "missing.csv", "x" * 5000, "\0", "~\0", "~\ud800"):
        with pytest.raises(RuleError, match="file"):
            read_value(option, str(path), Speakers())


SCRIPT = "Zoë: /char set name:Kel D’Arc\r\n/attack rolled:2 5\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_script_plays_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "script.txt").write_bytes(SCRIPT.encode(encoding))
    result = CliRunner().invoke(app, ["play", str(tmp_path / "script.txt")])
    assert result.exit_code == 0
    assert "Zoë: /attack rolled:2 5\n  Kel D’Arc attacks: 5 damage" in result.stdout


@pytest.mark.parametrize("label", ["🐉🐉🐉 ½ × −", "竜の息 Змей", "é", "“#$%^&*”~~||"])
def test_standard_input_is_a_script(label):
    for mark in (b"", codecs.BOM_UTF8):
        result = CliRunner().invoke(app, ["play"], input=mark + f"/roll 1 label:x {label}".encode())
        assert result.exit_code == 0
        assert result.stdout.count(label) == 2


def test_only_a_line_that_cannot_be_played_fails_the_script():
    assert CliRunner().invoke(app, ["play"], input="/roll 1d20 adv").exit_code == 0
    result = CliRunner().invoke(app, ["play", "-"], input="/rol d6\n/roll 7\n[Join]")
    assert result.exit_code == 1
    assert "gm rolls 7" in result.stdout
    assert result.stderr.startswith("Lines 1 and 3 of the script could not be played")


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["no-such-script.txt"], "cannot be read"),
        (["--database", "game.db"], "write sqlite:///"),
        (["--database", f"sqlite:///{__file__}/game.db"], "point --database somewhere else"),
    ],
)
def test_a_bad_argument_gets_one_sentence(arguments, told):
    result = CliRunner().invoke(app, ["play", *arguments], input="/roll 1")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert told in result.stderr


async def test_a_button_is_pressed_by_its_first_words_if_they_are_unique():
    played = await play_script(
        """/game start
        ana: /char set hp:40 stats:surges 8
        /hp change:-15
        bryn: /char set hp:40
        /hp change:-5
        gm: /fight rest kind:short
        [Heal up]
        [Heal up: A]
        [Surge: Bryn]
        /fight rest kind:short
        [Heal up]"""
    )
    assert played.unplayed == [7, 8]
    assert "could be [Heal up: ana] or [Heal up: bryn]" in played.output
    assert "ana regains 15" in played.output
