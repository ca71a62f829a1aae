"""A game as the forecast plays it: who fights, in what state, and which moves each of them prefers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from statistics import fmean

import numpy as np

from rules.actions.fight import StartFight
from rules.analysis.forecast.draws import GM, Draw, Draws, Move
from rules.analysis.forecast.results import AREA_TARGETS
from rules.core.counters import paying
from rules.core.effects import SAVE_ON
from rules.core.game import Combatant, Game
from rules.core.names import listed
from rules.core.play import Play
from rules.core.power import USAGES, Power, kinds, without
from rules.core.usage import at_will, spent_as
from rules.core.wielding import as_played, powers_of
from rules.dnd4e.conditions import MARKED, ONGOING, REGEN
from rules.dnd4e.stats import SAVES
from rules.errors import RuleError
from rules.powers.helping import lacks_amount, surges_left
from rules.systems import system_of

OPENING, LATER = 0, 1  # the round under way, and the rest
MOST_MOVES = 63  # of one combatant for one action: each is a bit of a word
_MOST_HEALS = 20
_MOST_USES = 10
_LASTING = ("removed", "fight")


def unhidden(game: Game) -> Game:
    return replace(game, combatants={key: replace(c, sheet=c.sheet.unhidden()) for key, c in game.combatants.items()})


class Lineup:
    """The fighters, party first, with arrays in that order. Some have a row for `OPENING` and one for `LATER`."""

    def __init__(self, game: Game, draws: Draws) -> None:
        game, self.system, self.draws = unhidden(game), system_of(game), draws
        self.under_way, self.groups = game.fight is not None, self.system.initiative_groups(game)
        game = game if self.under_way else _started(game)
        self._play = Play(game, self.system, StartFight(), GM, None)
        party = [one for one in game.on("party") if not (one.away or one.health.dead)]
        foes = [one for one in game.on("foes") if one.standing]
        _check(party, foes)
        self.fighters = fighters = party + foes
        self.sides = range(len(party)), range(len(party), len(fighters))
        self.party_shares_turn = any({one.id for one in party} <= set(group.members) for group in self.groups)
        self.maximum = np.array([one.health.maximum for one in fighters])
        self.left = np.array([one.standing and one.health.left + one.health.temporary for one in fighters], np.int64)
        self.save_chance = np.array([(21 - SAVE_ON + SAVES.of(one.sheet)) / 20 for one in fighters])
        self.ongoing = [draws.ongoing(self._play, one, one.conditions(ONGOING)) for one in fighters]

        self.stocks: dict[tuple[int, str], int] = {}  # the counters that pay costs, by their owner and name

        self._games = replace(game, state=None), _later(game)  # positions are left out with the system's state
        self._states = [[phase.combatants[one.id] for one in fighters] for phase in self._games]
        markers = {mark.by for one in fighters for mark in one.conditions(MARKED)}
        self._kinds = [[_kind(phase, phase.combatants[one.id], markers) for one in fighters] for phase in self._games]
        self.regeneration = np.array(
            [[draws.regeneration(self._play, one).place for one in row] for row in self._states]
        )
        self.acts = np.array([[not self.system.loses_turn(one) for one in row] for row in self._states])
        self.starts_turn, self.ends_turn = np.ones_like(self.acts), np.ones_like(self.acts)
        begun = {one.id for one in self.system.acting(game)} if self.under_way else set()
        healed = _unhurt(game)  # the fallen may be up again by the time their place comes
        for place, one in enumerate(fighters):
            coming = not self.under_way or self.system.has_yet_to_act(healed, healed.combatants[one.id])
            due = coming and not game.is_surprised(one.side)
            self.acts[OPENING, place] &= due
            if self.system.simultaneous:
                self.starts_turn[OPENING, place] = not self.under_way
            else:
                self.starts_turn[OPENING, place], self.ends_turn[OPENING, place] = due and one.id not in begun, due

    def allies(self, place: int) -> range:
        return self.sides[place in self.sides[1]]

    def enemies(self, place: int) -> range:
        return self.sides[place in self.sides[0]]

    def draw(self, phase: int, user: int, move: Move, target: int) -> Draw:
        """What this move by one fighter on another may come to, in that phase."""
        kinds, states = self._kinds[phase], self._states[phase]
        surge = 0 if move.power.attacks else states[target].health.maximum
        key = kinds[user], move.power, move.targets, kinds[target], surge
        return self.draws.of(key, self._games[phase], states[user], move, states[target])

    def moves(self, place: int, standard: bool) -> dict[Move, list[int]]:
        """A fighter's moves for the standard action or the lesser one, and whom each suits. Heals come first."""
        one = self.fighters[place]
        powers = [as_played(self._play, one, power) for power in powers_of(self._play, one)]
        powers += [basic] if (basic := as_played(self._play, one, at_will(one))) not in powers else []
        heals, attacks = list[Move](), list[Move]()
        for power in powers:
            if power.action != "immediate" and (power.action == "standard") == standard:
                if power.deed == "attack" or (power.attacks and self._lingers(place, power)):
                    attacks += self._ways(one, power)
                elif power.deed == "heal" and not lacks_amount(self._play, power):
                    heals += self._ways(one, power)
        heals.sort(key=lambda move: (USAGES.index(move.power.usage), self.draw(LATER, place, move, place).points.sum()))
        moves = {move: self._patients(place, move.power) for move in heals[:_MOST_HEALS]}
        return moves | self._best_attacks(place, attacks, MOST_MOVES - len(moves))

    def _best_attacks(self, place: int, attacks: list[Move], room: int) -> dict[Move, list[int]]:
        """An attack suits an enemy if it is the best plain attack on them, or does more than that one."""
        enemies, suited = self.enemies(place), dict[Move, list[int]]()
        worths = [[self._worth(place, move, enemy) for enemy in enemies] for move in attacks]
        means = [fmean(row) for row in worths]

        def ranked(on_first: list[float]) -> list[Move]:
            totals = [
                first + (move.targets - 1) * mean for move, first, mean in zip(attacks, on_first, means, strict=True)
            ]
            worth = {move: round(total, 6) for move, total in zip(attacks, totals, strict=True)}
            return sorted(
                attacks,
                key=lambda move: (-worth[move], USAGES.index(move.power.usage), bool(move.power.costs), move.targets),
            )

        for number, enemy in enumerate(enemies):
            for move in ranked([row[number] for row in worths]):
                suited.setdefault(move, []).append(enemy)
                if move.plain:
                    break
        best = [move for move in ranked(means) if move in suited]
        plain = [move for move in best if move.plain][:room]
        special = [move for move in best if not move.plain][: room - len(plain)]
        return {move: suited[move] for move in special + plain}

    def _ways(self, user: Combatant, power: Power) -> Iterator[Move]:
        """Each use of the power, on each number of targets."""
        if power.usage == "at-will":
            uses = 1
        elif power.number("recharge") or power.number("cooldown"):
            uses = power.number("uses") or 1
        else:
            uses = uses_left(user, power)
        if not power.attacks:
            counts = [1]
        elif (times := power.number("attacks")) > 1 and not power.is_area:
            counts = [1, times]
        else:
            counts = list(range(1, max(self.system.target_limit(power) or 1, AREA_TARGETS if power.is_area else 1) + 1))
        return (Move(power, targets, use) for use in range(min(uses, _MOST_USES)) for targets in counts)

    def _worth(self, place: int, move: Move, enemy: int) -> float:
        return self.draw(LATER, place, move, enemy).worth(int(self.maximum[enemy]))

    def _lingers(self, place: int, power: Power) -> bool:
        return any(self.draw(LATER, place, Move(power), enemy).ongoing for enemy in self.enemies(place))

    def _patients(self, healer: int, power: Power) -> list[int]:
        reached = [healer] if "personal" in power.traits else self.allies(healer)
        surges = {ally: surges_left(self.fighters[ally]) if "surge" in power.traits else None for ally in reached}
        return [ally for ally, left in surges.items() if left is None or left > 0]

    def costs(self, place: int, power: Power) -> Counter[int]:
        """What the power takes from each of `stocks`. A cost with no counter is only a note."""
        user, costs = self.fighters[place], Counter[int]()
        for cost, amount in () if user.foe else power.costs.items():
            if found := paying(self._play.game, user, cost):
                owner, counter = found
                self.stocks.setdefault(key := (owner.id if owner else 0, counter.name), counter.value)
                costs[list(self.stocks).index(key)] += amount
        return costs

    def order_bonus(self, place: int, move: Move) -> int:
        return self.system.order_bonus(self._games[LATER], self._states[LATER][place], move.power)


def uses_left(user: Combatant, power: Power) -> int:
    if power.usage == "at-will":
        return 1
    return 0 if spent_as(power) in user.spent else (power.number("uses") or 1) - user.used.get(spent_as(power), 0)


def _check(party: list[Combatant], foes: list[Combatant]) -> None:
    if not foes:
        raise RuleError("There is no standing foe to fight. /foe add brings some in, or name a prepared encounter.")
    if not any(one.standing for one in party):
        raise RuleError("There is no standing character to fight. /char set makes one, and /hp heals one.")
    if endless := [one.name for one in party + foes if one.health.maximum is None]:
        raise RuleError(
            f"{listed(endless)} cannot go down without hit points. Give hp with /char set or /foe edit, and ask again."
        )


def _started(game: Game) -> Game:
    """With health as the system counts it in a fight, and before anyone's ongoing damage or regeneration."""

    def calm(one: Combatant) -> Combatant:
        stats = without(one.sheet.stats, REGEN, *(f"{REGEN} {die}" for die in kinds(one.sheet.stats, REGEN)))
        return replace(one, effects=(), sheet=replace(one.sheet, stats=stats))

    calmed = replace(game, combatants={key: calm(one) for key, one in game.combatants.items()})
    play = Play(calmed, system_of(game), StartFight(), GM, Random(0))
    play.action.run(play)
    combatants = {key: replace(one, health=play.game.combatants[key].health) for key, one in game.combatants.items()}
    return replace(play.game, combatants=combatants)


def _unhurt(game: Game) -> Game:
    return replace(game, combatants={key: replace(c, health=c.health.losing(0)) for key, c in game.combatants.items()})


def _later(game: Game) -> Game:
    """The game once any surprise and all passing effects are over."""
    combatants = {
        key: replace(one, effects=tuple(effect for effect in one.effects if effect.until in _LASTING))
        for key, one in game.combatants.items()
    }
    return replace(game, state=None, combatants=combatants, fight=game.fight and replace(game.fight, surprised=()))


def _kind(game: Game, one: Combatant, markers: set[int]) -> str:
    """The same for those who attack alike and are hit alike. A mark tells its maker from their like."""
    conditions = [effect.conditions for effect in one.effects]
    return repr(
        (
            one.id if one.id in markers or not one.foe else 0,
            replace(one.sheet, hp=None),
            conditions,
            game.is_surprised(one.side),
        )
    )
