"""No word is accepted and then ignored: it changes an evening of play, or the reply that saves it calls it a note."""

from contextlib import suppress
from random import Random

import pytest

from bot.cogs import commands
from bot.replies.reply import Message, describe
from rules import Caller, Game, RuleError, apply
from rules.core.action import Question
from rules.core.damage import DAMAGE_TYPES
from rules.core.view import View
from rules.dnd4e.conditions import MODIFIERS, STATES
from rules.dnd4e.stats import ABILITIES, DEFENCES, SKILLS
from rules.systems import ANY_SYSTEM, SYSTEMS

GM = Caller(1, "Gwen", gm=True)
SEEDS = 25
CONDITIONS = [
    *(state if state != "marked" else "marked by Orc 2" for state in STATES),
    *(f"+4 {modifier}" for modifier in MODIFIERS),
    *("ongoing 5", "regen 5", "resist 5 fire", "vulnerable 5 fire", "immune fire"),
]
# What a trait is told apart from, or needs beside it, where that is not a plain attack.
RIVALS = {"at-will": "daily", "melee": "ranged", "standard": "minor", "vs ac": "vs will"}
BESIDE = {"reliable": "daily", "personal": "heal", "high crit": "5 attacks", "pull": "ranged"}


class Evening:
    def __init__(self, system, seed):
        commands()
        self.game, self.random, self.told = Game(system), Random(seed), []

    def do(self, command, /, **options):
        """Play a command as the GM, taking the first answer to any question. Returns the reply."""
        request = commands()[command].request({name.removesuffix("_"): value for name, value in options.items()})
        with suppress(RuleError):
            while True:
                try:
                    outcome = apply(self.game, request, GM, self.random)
                    break
                except Question as question:
                    request = question.choices[0].request
            self.game, view = outcome.game, View(outcome.game, gm=True)
            lines = Message.of(piece for event, _ in outcome.told for piece in describe(event, view)).lines
            self.told += [line.text for line in lines]
        return "\n".join(self.told)

    def set_up(self, kind):
        self.do("char set", name="Ana", hp=200, stats="wis +1, str +2, con +3, dex +4, int +5, cha +6")
        self.do("char set", name="Bryn", hp=200, level=9)
        self.do("foe add", name="Orc", count=2, hp=200, rank="solo", stats=f"vulnerable {kind}, fortitude 9, will 20")
        self.do("power set", name="Jab", damage="2d6+1", as_="Bryn, Ana")
        self.do("power set", name="Bite", damage=f"2d6+1 {kind}", as_="Orc")
        self.told.clear()

    def play(self, check):
        self.told.clear()
        self.do("hp", who="Ana", change="-3")
        self.do("check", skill=check, as_="Ana")
        self.do("fight start")
        for defence in DEFENCES:
            self.do("position", change="leave", who="Ana")
            self.do("use", power="Jab", target="Orc 1", as_="Ana")
            self.do("use", power="Jab", as_="Ana")
            self.do("declare", text="leaps", kind="move", as_="Ana") if defence == "will" else None
            self.do("attack", target="Ana", as_="Orc 1", traits=f"vs {defence}")
            self.do("attack", target="Orc 1, Orc 2", as_="Bryn", traits="area")
            for command in ("round roll", "round resolve", "morale", "next", "next"):
                self.do(command)
        self.do("attack", target="Orc 1, Orc 2", as_="Ana", power="Jab")
        self.do("attack", target="Orc 1", as_="Ana", traits="str")
        for command in ("round roll", "round resolve", "next"):
            self.do(command)
        self.do("effect add", who="Orc 1", name="prone")
        self.do("attack", target="Orc 1", as_="Ana", power="Jab")
        for command in ("round roll", "round resolve"):
            self.do(command)
        self.do("effect add", who="Ana", name="cursed")
        self.do("effect save", who="Ana", name="cursed")
        self.do("hp", who="Ana", change="surge")
        self.do("hp", who="Orc 1", change="=0")
        for command in ("morale", "fight end"):
            self.do(command)
        self.do("order", names="ranged")
        return self.do("fight rest", kind="short")


def ignored(system, words, save):
    """The words that `save` takes without a note, and that change nothing in any of the evenings."""
    plain = {}

    def works(name, typed):
        kind = next((kind for kind in DAMAGE_TYPES if kind in name), "fire")
        check = name if name in (*SKILLS, *ABILITIES) else "stealth"
        for seed in range(SEEDS):
            evening = Evening(system, seed)
            evening.set_up(kind)
            reply = save(evening, f"{typed}, {BESIDE[name]}" if name in BESIDE else typed)
            assert reply, f"{typed} was refused"
            if "only a note" in reply.lower():
                return True
            if (key := (seed, kind, check, RIVALS.get(name) or BESIDE.get(name))) not in plain:
                other = Evening(system, seed)
                other.set_up(kind)
                if key[-1]:
                    save(other, key[-1])
                plain[key] = other.play(check)
            if evening.play(check) != plain[key]:
                return True
        return False

    return [typed for name, typed in words.items() if not works(name, typed)]


def typed(vocabulary, number):
    return {
        name: word.write(min(number, word.bounds[1]) if word.bounds else None)
        for name, word in vocabulary.words.items()
    }


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_stat(system):
    def save(evening, stats):
        if stats in ("hidden", "leader", "fearless"):
            return evening.do("foe edit", name="Orc 1" if stats == "leader" else "Orc", stats=stats)
        return evening.do("char set", name="Ana", stats=f"{stats}, con +3" if "con" not in stats.lower() else stats)

    assert ignored(system, typed(ANY_SYSTEM.stats, 30), save) == []


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_trait(system):
    def save(evening, traits):
        return evening.do("power set", name="Jab", traits=traits, as_="Ana")

    assert ignored(system, typed(ANY_SYSTEM.traits, 3), save) == []


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_condition(system):
    def save(evening, name):
        return evening.do("effect add", who="Ana", name=name)

    assert ignored(system, {name: name for name in CONDITIONS}, save) == []
