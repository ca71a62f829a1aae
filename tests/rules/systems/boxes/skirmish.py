"""A hit-box game played straight through the rules."""

from rules import Attack, Caller, Game, apply
from rules.actions.characters import SetCharacter
from rules.actions.fight import StartFight
from rules.actions.foes import AddFoe
from rules.actions.sheets import SheetEdit
from rules.systems import SYSTEMS
from rules.systems.boxes.attack import Attacked

GM = Caller(1, "Gwen", gm=True)
BOXES = SYSTEMS["boxes"]


class Skirmish:
    def __init__(self, random=None, **settings):
        self.game, self.random = Game(system="boxes", settings=settings), random

    def do(self, action):
        self.outcome = apply(self.game, action, GM, self.random)
        self.game = self.outcome.game
        return self

    def character(self, name="Ana", **sheet):
        return self.do(SetCharacter(name=name, edit=SheetEdit(**sheet)))

    def foe(self, name="Orc", count=None, **sheet):
        return self.do(AddFoe(name=name, count=count, edit=SheetEdit(**sheet)))

    def start(self, rolled=None, **bonuses):
        return self.do(StartFight(rolled=rolled, **bonuses))

    def attack(self, rolled=None, target="Orc", actor="Ana", **options):
        """The hits that each target took."""
        self.do(Attack(actor=actor, target=target, rolled=rolled, agreed=("close",), **options))
        (self.attacked,) = (event for event, _ in self.outcome.told if isinstance(event, Attacked))
        return [swing.counted.halves / 2 for swing in self.attacked.swings]

    def __getitem__(self, name):
        return next(one for one in self.game.combatants.values() if one.name == name)

    def ticked(self, name):
        return self[name].health.lost / 2

    @property
    def up(self):
        return next((one.name for one in BOXES.acting(self.game)), None)
