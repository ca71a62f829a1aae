"""Whatever is typed is read or refused."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from bot.cogs import commands
from bot.terminal.lines import find_command, read_options, split_speaker
from bot.terminal.speakers import Speakers
from bot.terminal.values import read_value
from rules import Caller, apply
from rules.actions.words import DefineWord
from rules.core.damage import read_damage
from rules.core.game import Game
from rules.core.names import new_name
from rules.core.power import Power
from rules.core.sheet import Sheet
from rules.dice import Dice, faces, parse, parse_all
from rules.dice.notation import parse_typed
from rules.dnd4e.conditions import read_effect
from rules.systems import ANY_SYSTEM
from rules.validation import check_game, check_part
from tests.fuzz.fuzzing import attempt, runs, soup

DICE = ("d", "d6", "2d20", "d1", "d%", "1000d1000000", *"+-*x×/()!<>=", "kh", "kl", "dh", "dl", "ro", "rr", "mi", "ma")
BORROWED = ("e", "ie", "k", "t7", "f1", "dF", ">=", "r", "adv", " dis", "[cold]", "[W]", "6#", "3 ", "hit: ", *";#[]")


@runs(300)
@given(soup(*DICE, *BORROWED, " fire"))
def test_dice(text):
    attempt(faces, text)
    for one in attempt(parse_all, text) or ():
        attempt(one.roll, Dice(Random(1)), "roll")
    if expression := attempt(parse, text):
        attempt(expression.roll, Dice(Random(1)), "roll")
        stored = attempt(read_damage, text)
        assert stored is None or (
            read_damage(str(stored)) == stored and stored.expression.tree == parse_typed(text).tree
        )


@runs(150)
@given(
    soup(
        *ANY_SYSTEM.stats.plain[:6],
        *ANY_SYSTEM.stats.numbered[::3],
        "boxes",
        "resist",
        "armor class",
        *("armor", "immune to", "regen", "d6", "holy", "and"),
        "no",
        ",",
        "+",
        "-",
        ":",
    )
)
def test_stats(text):
    if sheet := attempt(ANY_SYSTEM.with_stats, Sheet(), text):
        check_part(sheet, Game(), "sheet")


@runs(150)
@given(
    soup(
        *ANY_SYSTEM.traits.plain[::3],
        *ANY_SYSTEM.traits.numbered,
        *("2[W]", "w", "vs.", "will", "no", ",", "+", "-", "costs", "a", "and", "d6", "damage"),
    )
)
def test_traits(text):
    if traits := attempt(ANY_SYSTEM.with_traits, {"daily": 0, "ongoing": 5}, text):
        check_part(Power(traits=traits), Game(), "power")


@runs(300)
@given(
    soup("d6", "2d4", "str", "level", "spell power", "+", "-", "+str", "[cold]", "[holy]", " fire", "(", ")", "*", "#")
)
def test_damage_with_stats(text):
    sheet = Sheet(stats={"str": -2, "spell power": 3})
    if damage := attempt(ANY_SYSTEM.damage, text, sheet):
        for form in (damage, damage.filled_in(sheet.numbers)):
            check_part(form, Game(), "damage")
        assert ANY_SYSTEM.damage(str(damage), sheet).stats == damage.stats


EFFECTS = ("ongoing", "regen", "resist", "immune", "armor", "d6", "+1d6", "damage", "strike", "holy", "fire", "takes")


@runs(300)
@given(soup("bleeding", "on fire", "dazed", *EFFECTS[:3]), soup(*EFFECTS, "and", "from", ",", "+", "-", "marked"))
def test_words(name, means):
    if outcome := attempt(apply, Game(), DefineWord(name=name, means=means), Caller(1, "Gwen", gm=True)):
        check_game(outcome.game)
    if effect := attempt(lambda: read_effect(new_name(means, commas=True))):
        check_part(effect, Game(), "effect")


@st.composite
def lines(draw):
    command = draw(st.sampled_from(list(commands().values())))
    words = soup(*(f" {name}:" for name in command.options), "Imp", "true", "d6", '"', "~", "/", "[", "#")
    return f"{draw(st.sampled_from(['', 'ana: ']) | words)}/{command.name} {draw(words)}"


def read_line(line):
    speakers = Speakers()
    name, text = split_speaker(line)
    if name:
        speakers.named(name)
    command, rest = find_command(text)
    typed = read_options(command, rest)
    return command.request({name: read_value(command.options[name], value, speakers) for name, value in typed.items()})


@runs(200)
@given(lines() | st.text())
def test_terminal_lines(line):
    request = attempt(read_line, line)
    assert request is None or request.command.startswith("/")
