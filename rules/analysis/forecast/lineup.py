"""A game as the forecast plays it: who fights, in what state, and what the system says that each power does."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache, partial
from random import Random

import numpy as np

from rules.actions.fight import StartFight
from rules.analysis.forecast import draws as tables
from rules.analysis.forecast.arrays import flags, numbers
from rules.analysis.forecast.draws import Draw, Draws, Table
from rules.core.conditions import Condition
from rules.core.counters import paying
from rules.core.effects import SAVE_ON
from rules.core.game import SIDES, Caller, Combatant, Effect, Game, Side
from rules.core.names import listed
from rules.core.play import Play
from rules.core.power import Power, kinds, without
from rules.core.settings import DEATH_SAVES
from rules.core.usage import spent_as
from rules.dice.deadline import OutOfTime
from rules.dnd4e.conditions import MARKED, REGEN
from rules.dnd4e.stats import SAVES
from rules.errors import RuleError
from rules.systems import system_of

PARTY, FOES = 0, 1
_GM = Caller(0, "The forecast", gm=True)

# The conditions that someone is under. The two below count among them, and a mark only while it hinders.
Stance = frozenset[Condition]
CALM = Stance()
SURPRISED, FLANKING, MARK = Condition("surprised"), Condition("flanking"), Condition(MARKED)


def unhidden(game: Game) -> Game:
    return replace(game, combatants={key: replace(c, sheet=c.sheet.unhidden()) for key, c in game.combatants.items()})


class Lineup:
    """The fighters, party first, with arrays in that order. A fighter is known by their place among them."""

    def __init__(self, game: Game, draws: Draws) -> None:
        game, self.system, self.draws = unhidden(game), system_of(game), draws
        self.under_way, self.groups = game.fight is not None, self.system.initiative_groups(game)
        self.game = game = game if self.under_way else _started(game)
        self.play = Play(game, self.system, StartFight(), _GM, None)
        party, foes = ([one for one in game.on(side) if one.standing or _may_rise(one)] for side in SIDES)
        _check(party, foes)
        self.fighters = fighters = party + foes
        self.places = {one.id: place for place, one in enumerate(fighters)}
        self.sides = range(len(party)), range(len(party), len(fighters))
        self.side_of = np.repeat([PARTY, FOES], [len(party), len(foes)])
        self.party_shares_turn = any({one.id for one in party} <= set(group.members) for group in self.groups)
        self.maximum = numbers(one.health.maximum or 0 for one in fighters)
        self.left = numbers(one.standing and one.health.left + one.health.temporary for one in fighters)
        self.save_chance = np.array([(21 - SAVE_ON + SAVES.of(one.sheet)) / 20 for one in fighters])
        self.death_saves = flags(DEATH_SAVES.of(game) and not one.foe for one in fighters)
        self.positions = self.system.positions(game)
        self.stocks: dict[tuple[int, str], int] = {}  # the counters that pay costs, by their owner and name
        self.under, self._game = cache(self._under), cache(self._game_with)
        self.characters = flags(not one.foe for one in fighters)
        self.kinds = [draws.kind(_likeness(one)) for one in fighters]

        # The first round may be partly over, or lost to surprise.
        self._healed = healed = _unhurt(game)  # the fallen may be up again by the time their place comes
        acting = {one.id for one in self.system.acting(game)} if self.under_way else set()
        coming = (not self.under_way or self.system.has_yet_to_act(healed, healed.combatants[o.id]) for o in fighters)
        self.acts = flags(coming) & ~flags(game.is_surprised(one.side) for one in fighters)
        extra = self.system.extra_actions(game) if self.under_way else {}
        self.has_extra = flags(extra.get(one.id) == game.round for one in fighters)
        if self.system.simultaneous:
            self.starts_turn, self.ends_turn = flags(not self.under_way for _ in fighters), flags(fighters)
        else:
            begun = flags(one.id in acting for one in fighters)
            self.starts_turn, self.ends_turn = self.acts & ~begun, self.acts | begun

    def allies(self, place: int) -> range:
        return self.sides[place in self.sides[FOES]]

    def enemies(self, place: int) -> range:
        return self.sides[place in self.sides[PARTY]]

    def working(self, conditions: Iterable[Condition]) -> list[Condition]:
        """Those that do something in this game. A mark needs its maker."""
        return [
            one
            for one in conditions
            if self.system.acts_on(self.game, one.kind) and (one.kind != MARKED or one.by in self.places)
        ]

    def _under(self, place: int, stance: Stance) -> Combatant:
        """The fighter with just these conditions. A mark is made their own, so that no target is its maker."""
        one = self.fighters[place]
        conditions = tuple(replace(each, by=one.id) if each == MARK else each for each in sorted(stance, key=repr))
        return replace(one, effects=(Effect(0, "", conditions=conditions),) if conditions else ())

    def _game_with(self, surprised: tuple[Side, ...], flanks: bool) -> Game:
        game = self._healed
        fight = game.fight and replace(game.fight, round=1, surprised=surprised)
        return replace(game, fight=fight, state=game.state if flanks else None)

    def draw(self, user: int, power: Power, target: int, among: int, ours: Stance, theirs: Stance) -> Draw:
        """What one attack, or a power's help, may come to. `ours` is its user's stance, and `theirs` its target's."""
        attacker, victim = self.under(user, ours), self.under(target, theirs)
        if not power.attacks:
            key: Hashable = power, self.kinds[target], victim.health.maximum
            return self._drawn(key, user, power.name, partial(tables.help_table, self.play, power, victim))
        game = self._game((victim.side,) if SURPRISED in theirs else (), FLANKING in ours)
        key = self.kinds[user], power, self.kinds[target], among, self.system.odds_key(game, attacker, power, victim)
        return self._drawn(key, user, power.name, partial(tables.attack_table, game, attacker, power, victim, among))

    def each_turn(self, place: int, stance: Stance) -> list[Draw]:
        """Their ongoing damage, and their regeneration."""
        one = self.under(place, stance)
        return [
            self.draws.of((table, self.kinds[place], stance), partial(table, self.play, one))
            for table in (tables.ongoing_table, tables.regeneration_table)
        ]

    def _drawn(self, key: Hashable, user: int, name: str, work: Callable[[], Table]) -> Draw:
        try:
            return self.draws.of(key, work)
        except OutOfTime:
            raise
        except RuleError as refusal:
            raise RuleError(f"{self.fighters[user].name}'s {name or 'attack'} cannot be forecast. {refusal}") from None

    def costs(self, place: int, power: Power) -> Counter[int]:
        """What the power takes from each of `stocks`. A cost with no counter is only a note."""
        user, costs = self.fighters[place], Counter[int]()
        for cost, amount in () if user.foe else power.costs.items():
            if found := paying(self.game, user, cost):
                owner, counter = found
                self.stocks.setdefault(key := (owner.id if owner else 0, counter.name), counter.value)
                costs[list(self.stocks).index(key)] += amount
        return costs

    def order_bonus(self, user: int, power: Power, ours: Stance = CALM, theirs: Stance = CALM) -> int:
        """Of its first target, only the stance matters."""
        target = self.under(self.enemies(user)[0], theirs)
        game = self._game((target.side,) if SURPRISED in theirs else (), FLANKING in ours)
        return self.system.order_bonus(game, self.under(user, ours), power, target)


def uses_left(user: Combatant, power: Power) -> int:
    if power.usage == "at-will":
        return 1
    return 0 if spent_as(power) in user.spent else (power.number("uses") or 1) - user.used.get(spent_as(power), 0)


def _may_rise(one: Combatant) -> bool:
    return not (one.foe or one.away or one.health.dead)


def _check(party: list[Combatant], foes: list[Combatant]) -> None:
    if not any(one.standing for one in foes):
        raise RuleError("There is no standing foe to fight. /foe add brings some in, or name a prepared encounter.")
    if not any(one.standing for one in party):
        raise RuleError("There is no standing character to fight. /char set makes one, and /hp heals one.")
    if endless := [one.name for one in party + foes if one.health.maximum is None]:
        raise RuleError(
            f"{listed(endless)} cannot go down without hit points. Give hp with Edit, /char set or /foe edit."
        )


def _started(game: Game) -> Game:
    """With health as the system counts it in a fight, and before anyone's ongoing damage or regeneration."""

    def calm(one: Combatant) -> Combatant:
        stats = without(one.sheet.stats, REGEN, *(f"{REGEN} {die}" for die in kinds(one.sheet.stats, REGEN)))
        return replace(one, effects=(), sheet=replace(one.sheet, stats=stats))

    calmed = replace(game, combatants={key: calm(one) for key, one in game.combatants.items()})
    play = Play(calmed, system_of(game), StartFight(), _GM, Random(0))
    play.action.run(play)
    combatants = {key: replace(one, health=play.game.combatants[key].health) for key, one in game.combatants.items()}
    return replace(play.game, combatants=combatants)


def _unhurt(game: Game) -> Game:
    return replace(game, combatants={key: replace(c, health=c.health.losing(0)) for key, c in game.combatants.items()})


def _likeness(one: Combatant) -> str:
    """The same for those who attack alike and are hit alike, given the power and their conditions."""
    return repr((one.side, one.foe, replace(one.sheet, hp=None, powers=(), notes=())))
