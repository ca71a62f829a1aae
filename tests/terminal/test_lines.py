from contextlib import suppress
from random import Random

import pytest

from bot.cogs import commands
from bot.terminal.completion import LineCompleter
from bot.terminal.lines import find_command, read_options, split_speaker
from bot.terminal.speakers import Speakers
from bot.terminal.table import open_table
from bot.terminal.values import read_value
from rules.errors import RuleError


def read(text):
    command, rest = find_command(text)
    typed = read_options(command, rest)
    return command.name, {name: read_value(command.options[name], value, Speakers()) for name, value in typed.items()}


@pytest.mark.parametrize(
    ("line", "command", "values"),
    [
        ("/attack target:Imp 2 damage:d8", "attack", {"target": "Imp 2", "damage": "d8"}),
        ("/ATTACK  Target: Imp 2\tDAMAGE: d8 ", "attack", {"target": "Imp 2", "damage": "d8"}),
        ("/attack target: bonus:−2", "attack", {"bonus": -2}),
        ("/attack as:Imp traits:vs:reflex", "attack", {"as": "Imp", "traits": "vs:reflex"}),
        ("/Char  Set stats:ac:17, will:12 hp:+30", "char set", {"stats": "ac:17, will:12", "hp": 30}),
        ('/char set name:Kel "Red" D’Arc 🐉 hp:3', "char set", {"name": 'Kel "Red" D’Arc 🐉', "hp": 3}),
        ('/char set name:"Red" Kel', "char set", {"name": '"Red" Kel'}),
        ("/foe add name:'Tis rank:ELITE", "foe add", {"name": "'Tis", "rank": "elite"}),
        ("/roll 1d20+5", "roll", {"expression": "1d20+5"}),
        ("/roll 2d6 + 3 fire secret:True", "roll", {"expression": "2d6 + 3 fire", "secret": True}),
        ("/roll d6 label:Round two: at 12:30", "roll", {"expression": "d6", "label": "Round two: at 12:30"}),
        ("/roll d6 label:see https://a.example", "roll", {"expression": "d6", "label": "see https://a.example"}),
        (
            '/roll "d6" label:"a secret:yes" rolled:3',
            "roll",
            {"expression": "d6", "label": "a secret:yes", "rolled": "3"},
        ),
        ("/roll d6 label:“a secret:yes”", "roll", {"expression": "d6", "label": "a secret:yes"}),
        ("/roll d6 label:'it's rolled:3'", "roll", {"expression": "d6", "label": "it's rolled:3"}),
        ("/effect add dazed who:Imp", "effect add", {"name": "dazed", "who": "Imp"}),
        ("/fight start party-bonus:2", "fight start", {"party_bonus": 2}),
        ("/help strikes", "help", {"topic": "strikes"}),
    ],
)
def test_a_line_is_read_as_discord_would_send_it(line, command, values):
    assert read(line) == (command, values)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("/atack damage:d6", "Did you mean /attack?"),
        ("attack", "Did you mean /attack?"),
        ("/fight strat", "Did you mean /fight start?"),
        ("/fihgt start", "Did you mean /fight start?"),
        ("/fight", "Choose from /fight end, /fight join, /fight leave, /fight rest or /fight start."),
        ("/", "Try /help."),
        ("/attack target:Imp dmg:d8", "Did you mean damage?"),
        ("/attack target:Imp damge: d8", "Did you mean damage?"),
        ("/attack Imp", "Say which option “Imp” is for"),
        ("/attack damage=d6", "as in option:value"),
        ("/attack damage:d6 damage:d8", "damage is given twice"),
        ('/attack target:"Imp damage:d8', "never closed"),
        ("/attack bonus:1.5", "bonus takes a whole number"),
        ("/attack bonus:" + "9" * 5000, "at most 15 digits"),
        ("/roll", "/roll needs expression"),
        ("/roll d6 secret:maybe", "true or false"),
        ("/game start system:strike", "Did you mean strikes?"),
        ("/undo twice", "takes no options"),
    ],
    ids=lambda text: text[:30],
)
def test_a_refusal_names_the_cure(line, told):
    with pytest.raises(RuleError) as refusal:
        read(line)
    assert told in str(refusal.value)


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("bryn: /roll d6", ("bryn", "/roll d6")),
        ("  Old Bryn:[Join]", ("Old Bryn", "[Join]")),
        ("bryn:", ("bryn", "")),
        ("/roll label: /x", (None, "/roll label: /x")),
        ("[Save: Ogre]", (None, "[Save: Ogre]")),
        ("# note: /roll d6", (None, "# note: /roll d6")),
    ],
)
def test_the_speaker_is_optional(line, parts):
    assert split_speaker(line) == parts


SCRAPS = [
    *" \t:/[]#\"'“”’,\\\x00\x1b\ud800²٣é🐉~@",
    "  ",
    "-3",
    "d6",
    "10 4",
    "yes",
    "Imp",
    "9" * 40,
    "bryn: ",
    "[Undo]",
]


def garbled(random):
    command = random.choice(list(commands().values()))
    scraps = [*SCRAPS, *(f" {name}:" for name in command.options for _ in range(3))]
    line = f"{random.choice(['', 'ana: '])}/{command.name} {''.join(random.choices(scraps, k=random.randrange(7)))}"
    cut = random.randrange(len(line))
    return line if random.random() < 0.7 else line[:cut] + random.choice(SCRAPS) + line[cut + 1 :]


def test_garbled_lines_are_read_or_refused():
    random, accepted = Random(1), 0
    for _ in range(4000):
        with suppress(RuleError):
            accepted += bool(read(split_speaker(garbled(random))[1]))
    assert 400 < accepted < 3600


async def test_garbled_lines_are_completed_and_played_without_a_fault(caplog):
    random = Random(2)
    async with open_table("sqlite://", seed=1) as table:
        for _ in range(600):
            line = garbled(random)
            await LineCompleter(table).offers(line)
            with suppress(RuleError):
                await table.say(line)
            assert [record for record in caplog.records if record.levelname == "ERROR"] == [], line
