"""The forecast's policy, played one command at a time through `apply`. Only the ranking of moves is the forecast's."""

from dataclasses import replace
from fractions import Fraction

from rules import apply
from rules.actions.effects import Save
from rules.actions.fight import StartFight
from rules.analysis.forecast.draws import Draws
from rules.analysis.forecast.lineup import LATER, Lineup, uses_left
from rules.core.action import Next, Use
from rules.core.counters import can_pay
from rules.core.effects import saves_due
from rules.core.game import other
from rules.powers.helping import surges_left
from rules.systems import SYSTEMS
from rules.systems.boxes.holding import PassOpportunity
from rules.systems.boxes.position import CLOSING
from rules.systems.boxes.state import state
from rules.systems.skill.order import RollRound
from rules.systems.skill.resolve import ResolveRound
from tests.rules.analysis.games import GM


def left(one):
    return one.standing and one.health.left + one.health.temporary


class ByHand:
    def __init__(self, game, focus, random):
        self.start, self.focus, self.random, self.system = game, focus, random, SYSTEMS[game.system]
        self.lineup = Lineup(game, Draws())
        self.places = {one.id: place for place, one in enumerate(self.lineup.fighters)}
        self.moves = {
            (key, standard): self.lineup.moves(place, standard)
            for key, place in self.places.items()
            for standard in (False, True)
        }

    def fight(self):
        """Whether the party won, in how many rounds, and how many of them went down."""
        self.game, self.fell, rounds = self.start, set(), 0
        if not self.game.fight:
            self.do(StartFight())
        first = self.start.round or 1
        while self.going:
            if rounds != (rounds := self.game.round - first + 1):
                party = self.game.party
                hurt = 3 * sum(map(left, party)) <= 2 * sum(one.health.maximum for one in party)
                self.pressed = hurt or not all(one.standing for one in party)
            self.round() if self.system.simultaneous else self.turn()
        if self.system.simultaneous:  # ongoing damage may have ended it as a round opened
            rounds = self.game.round - first + 1
        return any(one.standing for one in self.game.party), rounds, len(self.fell)

    @property
    def going(self):
        return len({one.side for one in self.game.combatants.values() if one.standing}) == 2

    def do(self, action):
        self.game = apply(self.game, action, GM, self.random).game
        if state(self.game).held:  # the forecast makes no opportunity attacks
            self.game = apply(self.game, PassOpportunity(), GM, self.random).game
        self.fell |= {one.id for one in self.game.party if one.health.down and self.start.combatants[one.id].standing}
        for one in saves_due(self.game.combatants.values()):
            self.game = apply(self.game, Save(who=one.id), GM, self.random).game

    def turn(self):
        (up,), key = self.system.acting(self.game), self.system.turn_key(self.game)
        for standard in (False, True):
            health = {one.id: left(one) for one in self.game.combatants.values()}
            if self.going and (choice := self.choose(up.id, standard, health)):
                self.use(up.id, *choice)
        if self.going and self.system.turn_key(self.game) == key:
            self.do(Next())

    def round(self):
        foreseen = {one.id: left(one) for one in self.game.combatants.values()}
        for one in self.game.party + self.game.foes:
            if one.standing and not self.game.is_surprised(one.side):
                choices = []
                for standard in (True, False):
                    if choice := self.choose(one.id, standard, foreseen):
                        choices.append(choice)
                        for target in choice[1] if choice[0].power.attacks else ():
                            rest = foreseen[target.id] - self.usual_hit(one.id, choice[0], target.id)
                            foreseen[target.id] = rest if rest > 0 else 10**9
                for choice in reversed(choices):
                    self.use(one.id, *choice)
        self.do(RollRound())
        self.do(ResolveRound())
        if self.going:
            self.do(Next())

    def use(self, key, move, targets):
        names = ", ".join(one.name for one in targets)
        self.do(Use(actor=key, power=move.power.name or None, target=names, agreed=(CLOSING,)))
        if not move.power.attacks:  # the forecast leaves out what else a heal does, such as Second Wind's defences
            patient = replace(self.game.combatants[targets[0].id], effects=targets[0].effects)
            self.game = replace(self.game, combatants={**self.game.combatants, patient.id: patient})

    def usual_hit(self, key, move, target):
        return self.lineup.draw(LATER, self.places[key], move, self.places[target]).usual_hit

    def choose(self, key, standard, health):
        user, game, moves = self.game.combatants[key], self.game, self.moves[key, standard]
        ready = [move for move in moves if uses_left(user, move.power) and can_pay(game, user, move.power)]
        ready = [move for move in ready if move.power.usage != "daily" or user.foe or self.pressed]

        allies = [one for one in game.on(user.side) if one.standing or not one.foe]
        neediest = min(allies, key=lambda one: (Fraction(left(one), one.health.maximum), self.random.random()))
        for patient in (neediest, user):
            for move in ready:
                reaches = patient is user or "personal" not in move.power.traits
                has_surge = "surge" not in move.power.traits or surges_left(patient) is None or surges_left(patient) > 0
                needs = left(patient) * (4 if standard else 2) <= patient.health.maximum
                if not move.power.attacks and reaches and has_surge and needs:
                    return move, [patient]

        enemies = [one for one in game.on(other(user.side)) if one.standing]
        self.random.shuffle(enemies)
        if self.focus or not user.foe:
            enemies.sort(key=lambda one: health[one.id])
        ready = [move for move in ready if self.places[enemies[0].id] in moves[move]]
        easy_prey = any(move.plain and left(enemies[0]) <= self.usual_hit(key, move, enemies[0].id) for move in ready)
        for move in ready:
            overkill = easy_prey and move.targets == 1 and not move.power.spends_nothing
            if move.power.attacks and move.targets <= len(enemies) and not overkill:
                return move, enemies[: move.targets]
        return None
