"""A Skill Combat game played through the rules alone, as the GM."""

from random import Random

from rules import Attack, Caller, Game, apply
from rules.actions.characters import SetCharacter
from rules.actions.fight import StartFight
from rules.actions.foes import AddFoe
from rules.actions.sheets import SheetEdit
from rules.systems.skill.acting import Checked
from rules.systems.skill.declare import Declare
from rules.systems.skill.order import RollRound
from rules.systems.skill.resolve import ResolveRound

GM = Caller(1, "Gwen", gm=True)


class Fight:
    def __init__(self, seed=None):
        self.game, self.random = Game(system="skill"), None if seed is None else Random(seed)

    def do(self, *actions):
        """Returns the last action's events."""
        for action in actions:
            outcome = apply(self.game, action, GM, self.random)
            self.game = outcome.game
        return [event for event, _ in outcome.told]

    def character(self, name, **sheet):
        self.do(SetCharacter(name=name, edit=SheetEdit(**sheet)))
        return self

    def foe(self, name, count=1, **sheet):
        self.do(AddFoe(name=name, count=count, edit=SheetEdit(**sheet)))
        return self

    def start(self):
        self.do(StartFight())
        return self

    def __getitem__(self, name):
        return next(one for one in self.game.combatants.values() if one.name == name)

    def attack(self, actor, target, **options):
        self.do(Attack(actor=actor, target=target, **options))

    def declare(self, actor, **options):
        self.do(Declare(actor=actor, text="does something", **options))

    def play(self, rolled, then=None):
        """Roll and resolve. Returns each check, in the order made."""
        events = self.do(RollRound(rolled=str(rolled)), ResolveRound(rolled=then))
        return [event for event in events if isinstance(event, Checked)]

    def order(self):
        return [self.game.combatants[key].name for key in self.game.state.rolls]
