"""Playing thousands of fights at once. An array of state has a row for each fighter and a column for each fight.

Most methods take `users` and `fights`, which pair up: in each of those fights, that one fighter acts.
"""

from collections import Counter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rules.analysis.forecast.choices import IDLE, MOST_TARGETS, Bits, Choices
from rules.analysis.forecast.draws import ROLLS, Draw
from rules.analysis.forecast.lineup import LATER, OPENING, Lineup
from rules.analysis.forecast.results import MAX_ROUNDS, Fights, Forecast
from rules.dice.chances import Values
from rules.dice.deadline import check_time

T = TypeVar("T", bound=np.generic)

_PARTY, _FOES = 0, 1
_LAST_RESORT = 1 << 30  # more health than anyone has, so that they are picked last
_NOBODY = np.uint64(2**64 - 1)
_SPARE_NOISE = 1000  # each choice takes its tie-breakers from a random place in one long row
_PLACE_BITS = 8  # enough for a game's limit of combatants
_DRAW_BITS = 32
_DRAW_MASK = (1 << _DRAW_BITS) - 1


class _Plan(NamedTuple):
    """Each user's move, its targets in rows, and the roll against the first."""

    moves: Values
    targets: Values
    rolls: Values


def play_out(lineup: Lineup, count: int, seed: int, stragglers: float = 0) -> Forecast:
    """Play `count` fights for each of the foes' tactics.

    The last few to end take most of the steps. That share, `stragglers`, goes to the side with more of its health left.
    """
    return _Simulation(lineup, count, seed).run(stragglers)


class _Simulation:
    def __init__(self, lineup: Lineup, count: int, seed: int) -> None:
        self.lineup, self.count, self.random, self.phase = lineup, count, np.random.default_rng(seed), OPENING
        size, total = len(lineup.fighters), 2 * count
        lesser, standard = Choices(lineup, standard=False), Choices(lineup, standard=True)
        self.actions = [lesser, standard] if len(lesser.targets) > 1 else [standard]

        self.has_late_turns = lineup.party_shares_turn and any(action.heals_others.any() for action in self.actions)

        draws = lineup.draws.all
        self.points = np.array([draw.points for draw in draws])
        self.misses = np.array([draw.misses for draw in draws])
        self.usual_hit = np.array([draw.usual_hit for draw in draws])
        types = list(
            dict.fromkeys(kind for amounts in (*lineup.ongoing, *(d.ongoing for d in draws)) for kind in amounts)
        )
        self.leaves = [np.array([_ranked(draw.ongoing.get(kind)) for draw in draws]) for kind in types]

        def in_each_fight(values: Values | list[int]) -> Values:
            return np.repeat(np.asarray(values, np.int64)[:, None], total, axis=1)

        self.left = in_each_fight(lineup.left)
        self.ongoing = [in_each_fight([_ranked(amounts.get(kind)) for amounts in lineup.ongoing]) for kind in types]
        self.ready = {action: np.repeat(action.ready[:, None], total, axis=1) for action in self.actions}
        self.cooling = {action: [in_each_fight(turns) for *_, turns in action.cooldowns] for action in self.actions}
        self.stocks = in_each_fight(list(lineup.stocks.values()))
        self.standing = in_each_fight([int(np.count_nonzero(lineup.left[side])) for side in lineup.sides])
        self.side_of = np.repeat([_PARTY, _FOES], [len(side) for side in lineup.sides])
        self.fell = np.zeros((size, total), bool)
        self.raised = np.zeros((size, total), bool)  # healed from down, and yet to take a turn
        self.going = np.ones(total, bool)
        self.pressed = np.zeros(total, bool)
        self.foes_see = np.repeat([1, _LAST_RESORT], count)  # foes who spread see no difference in health
        noise = self.random.integers(1 << 24, size=(size, 2 * total + _SPARE_NOISE), dtype=np.int64)
        self.tie_breakers = noise << _PLACE_BITS | np.arange(size)[:, None]

    def run(self, stragglers: float) -> Forecast:
        rounds, party = np.zeros(2 * self.count, np.int64), len(self.lineup.sides[_PARTY])
        order = None if self.lineup.system.simultaneous else self._initiative()
        for number in range(1, MAX_ROUNDS + 1):
            if (fights := _where(self.going)).size <= stragglers * len(self.going):
                self._award(fights)
                break
            rounds[fights], left = number, self.left[:party, fights]
            hurt = 3 * left.sum(axis=0) <= 2 * self.lineup.maximum[:party].sum()
            self.pressed[fights] = hurt | (self.standing[_PARTY, fights] < party)
            if order is None:
                self._simultaneous_round(fights)
            else:
                for users in self._without_fallen(order[:, fights], fights):
                    self._turn(users, fights)
                    if self.has_late_turns:
                        self._late_turns(users, fights)
            self.phase = LATER
        return Forecast(*(self._totals(slice(start, start + self.count), rounds) for start in (0, self.count)))

    def _award(self, fights: Values) -> None:
        party, foes = (
            self.left[side][:, fights].sum(axis=0) / self.lineup.left[side].sum() for side in self.lineup.sides
        )
        self.standing[np.where(party > foes, _FOES, _PARTY), fights] = 0
        self.going[fights] = False

    def _totals(self, part: slice, rounds: Values) -> Fights:
        fighters = self.lineup.fighters
        party = [place for place in self.lineup.sides[_PARTY] if fighters[place].standing]
        fell = self.fell[party, part]
        return Fights(
            party_wins=int(np.count_nonzero((self.standing[_FOES, part] == 0) & (self.standing[_PARTY, part] > 0))),
            undecided=int(self.going[part].sum()),
            rounds=Counter({length: int(n) for length, n in enumerate(np.bincount(rounds[part])) if n}),
            downs={fighters[place].id: int(times) for place, times in zip(party, fell.sum(axis=1), strict=True)},
            costly=int(fell.any(axis=0).sum()),
        )

    def _roll(self, sides: int, count: int) -> Values:
        """From 0 up. `Generator.integers` takes several times as long for a few."""
        return (self.random.random(count) * sides).astype(np.int64)

    # The order of play

    def _initiative(self) -> Values:
        """Who acts first in each fight, who second, and so on."""
        lineup, total = self.lineup, 2 * self.count
        places = {one.id: place for place, one in enumerate(lineup.fighters)}
        listed = [places[key] for group in lineup.groups for key in group.members if key in places]
        if lineup.under_way:
            return np.repeat(np.array(listed)[:, None], total, axis=1)
        ranks = np.array(
            [
                (self._roll(20, total) + group.bonus) * 1000 + group.tie_break + self.random.random(total)
                for group in lineup.groups
            ]
        )
        group_of = [number for number, group in enumerate(lineup.groups) for key in group.members if key in places]
        order: Values = np.array(listed)[np.argsort(-ranks[group_of], axis=0, kind="stable")]
        return order

    def _without_fallen(self, order: Values, fights: Values) -> Values:
        """The order with fallen foes moved to the end, and cut short. The last rounds then take few steps."""
        gone = (self.left[order, fights] == 0) & (self.side_of[order] == _FOES)
        if not (spare := gone.sum(axis=0).min()):
            return order
        return np.take_along_axis(order, np.argsort(gone, axis=0, kind="stable")[:-spare], axis=0)

    def _able(self, users: Values, fights: Values) -> Values:
        """The places in `users` of those who stand in a fight that is not over."""
        return _where((_at(self.left, users, fights) > 0) & self.going[fights])

    def _turn(self, users: Values, fights: Values) -> None:
        check_time()
        able = self._able(users, fights)
        users, fights = self._start_turn(users[able], fights[able])
        sides = self.side_of[users]
        for side in (_PARTY, _FOES):
            some = _where(sides == side)
            for action in self.actions:
                if action is not self.actions[0]:
                    some = some[self.going[fights[some]]]
                due = some[self._has_move(action, side, users[some], fights[some])]
                if due.size:
                    these, there = users[due], fights[due]
                    self._carry_out(action, these, there, self._plan(action, side, these, there, self.left))

    def _late_turns(self, users: Values, fights: Values) -> None:
        """Those who were down when their place came still get their turn, while it is their side's."""
        self.raised[users, fights] = False
        some = _where(np.take(self.raised.any(axis=0), fights))
        while some.size:
            first = self.raised[:, fights[some]].argmax(axis=0)
            late = _where(self.raised[first, fights[some]] & (first < users[some]))
            some, first = some[late], first[late]
            self.raised[first, fights[some]] = False
            self._turn(first, fights[some])

    def _simultaneous_round(self, fights: Values) -> None:
        """All declare, each moving on from a target at whom enough is aimed. Then the highest total acts first."""
        lineup, size, shape = self.lineup, len(self.lineup.fighters), self.left.shape
        declaring, held = [], [ongoing[:, fights] > 0 for ongoing in self.ongoing]
        for user in range(size):
            able = fights[(self.left[user, fights] > 0) & self.going[fights]]
            declaring.append(self._start_turn(np.full(len(able), user), able)[1])
        foreseen = self.left.copy()
        declared = {
            action: _Plan(
                np.full(shape, IDLE), np.empty((action.targets.max(), *shape), np.int64), np.zeros(shape, np.int64)
            )
            for action in self.actions
        }
        for user, there in enumerate(declaring):
            check_time()
            there = there[(self.left[user, there] > 0) & self.going[there]]
            for action in reversed(self.actions):
                due = there[self._has_move(action, self.side_of[user], np.full(len(there), user), there)]
                if due.size:
                    plan = self._plan(action, self.side_of[user], np.full(len(due), user), due, foreseen)
                    for whole, part in zip(declared[action], plan, strict=True):
                        whole[..., user, due] = part
                    self._foresee(action, plan, due, foreseen)

        main, bonuses = declared[self.actions[-1]], {group.members[0]: group.bonus for group in lineup.groups}
        totals = main.rolls[:, fights] * 20 // ROLLS + self.actions[-1].order_bonus[main.moves[:, fights]]
        ties = self.random.random(totals.shape) * 20 + np.array([bonuses[one.id] for one in lineup.fighters])[:, None]
        ranks = np.where(self.left[:, fights] > 0, -(totals * 10_000 + ties), np.inf)
        for users in np.argsort(ranks, axis=0)[: self.standing[:, fights].sum(axis=0).max()]:
            for action in self.actions:
                some = self._able(users, fights)
                some = some[declared[action].moves[users[some], fights[some]] != IDLE]
                if some.size:
                    these, there = users[some], fights[some]
                    self._carry_out(
                        action, these, there, _Plan(*(part[..., these, there] for part in declared[action]))
                    )
        for ongoing, old in zip(self.ongoing, held, strict=True):  # saves come last, against what the round began with
            ongoing[:, fights] *= ~old | (self.random.random(old.shape) >= lineup.save_chance[:, None])

    def _foresee(self, action: Choices, plan: _Plan, fights: Values, foreseen: Values) -> None:
        counts = action.targets[plan.moves] * action.attacks[plan.moves]
        for number, targets in enumerate(plan.targets):
            some = _where(counts > number)
            targets, there = targets[some], fights[some]
            left = foreseen[targets, there] - self.usual_hit[action.draws[self.phase][plan.moves[some], targets]]
            foreseen[targets, there] = np.where(left > 0, left, _LAST_RESORT)

    def _start_turn(self, users: Values, fights: Values) -> tuple[Values, Values]:
        """Ongoing damage and its save, regeneration, recharges and cooldowns. Returns those who go on to act."""
        lineup = self.lineup
        starting, regeneration = lineup.starts_turn[self.phase][users], lineup.regeneration[self.phase]
        for ongoing in self.ongoing:
            if (some := _where(lineup.ends_turn[self.phase][users] & (_at(ongoing, users, fights) > 0))).size:
                these, there = users[some], fights[some]
                self._hurt(these, there, self._each_turn(ongoing[these, there] & _DRAW_MASK) * starting[some])
                if not lineup.system.simultaneous:
                    ongoing[these, there] *= self.random.random(len(some)) >= lineup.save_chance[these]
        if regeneration.any():
            some = _where(starting & (regeneration[users] > 0) & (_at(self.left, users, fights) > 0))
            self._hurt(users[some], fights[some], self._each_turn(regeneration[users[some]]))
        for action, ready in self.ready.items():
            for bits, needed in action.recharges:
                some = _where(starting & (bits[users] > 0))
                some = some[self._roll(6, len(some)) + 1 >= needed[users[some]]]
                some = some[ready[users[some], fights[some]] & bits[users[some]] == 0]
                ready[users[some], fights[some]] |= bits[users[some]]
            for (bits, turns, _), cooling in zip(action.cooldowns, self.cooling[action], strict=True):
                some = _where(starting & (bits[users] > 0))
                cells, its_bits = (users[some], fights[some]), bits[users[some]]
                left = np.where(ready[cells] & its_bits == 0, cooling[cells] - 1, turns[cells[0]] + 1)
                ready[cells] |= its_bits * (left == 0)
                cooling[cells] = np.where(left == 0, turns[cells[0]] + 1, left)
        if self.ongoing:
            able = self._able(users, fights)
            users, fights = users[able], fights[able]
        if lineup.acts[self.phase].all():
            return users, fights
        acting = _where(lineup.acts[self.phase][users])
        return users[acting], fights[acting]

    def _each_turn(self, draws: Values) -> Values:
        return _at(self.points, draws, self._roll(ROLLS, len(draws)))

    # Choosing

    def _has_move(self, action: Choices, side: int, users: Values, fights: Values) -> Values | slice:
        """The places of those who may have a use for this action. Most have no lesser one, and are spared a plan."""
        if action is self.actions[-1]:
            return slice(None)
        ready, allies = _at(self.ready[action], users, fights), self.lineup.sides[side]
        if (some := _where(ready)).size and not (ready & ~action.heals[users]).any():
            left = self.left[allies.start : allies.stop].take(fights[some], axis=1)
            return some[(action.heals_at * left <= self.lineup.maximum[allies, None]).any(axis=0)]
        return some

    def _plan(self, action: Choices, side: int, users: Values, fights: Values, health: Values) -> _Plan:
        """Each user's best move. Targets are picked by `health`."""
        enemies = self.lineup.sides[1 - side]
        ready = _at(self.ready[action], users, fights)
        if side == _PARTY:
            ready = np.where(self.pressed[fights], ready, ready & action.at_leisure[users])
        for cost in action.costs:
            ready[(users == cost.user) & (self.stocks[cost.stock, fights] < cost.amount)] &= ~cost.bits
        ranks = self._ranks(side, health[enemies.start : enemies.stop].take(fights, axis=1), enemies, fights)
        targets = np.empty((action.targets.max(), len(users)), np.int64)
        targets[0] = _first(ranks)

        usable = ready & _at(action.attacks_among, np.minimum(self.standing[1 - side][fights], MOST_TARGETS), users)
        usable &= _at(action.suits, users, targets[0])
        if action.overkill[self.lineup.sides[side].start : self.lineup.sides[side].stop].any():
            nearly_down = _at(self.left, targets[0], fights) <= _at(action.finishes, users, targets[0])
            usable &= ~(action.overkill[users] * nearly_down)
        moves = action.best(users, usable)
        if (healers := _where(ready & action.heals[users])).size:
            heals, patients = self._heal(action, side, users[healers], fights[healers], ready[healers])
            healing = _where(heals)
            moves[healers[healing]], targets[0, healers[healing]] = heals[healing], patients[healing]

        for number in range(1, len(targets)):
            if not (some := _where(action.targets[moves] > number)).size:
                break
            ranks[targets[number - 1, some] - enemies.start, some] = _NOBODY
            targets[number, some] = _first(ranks.take(some, axis=1))
        return _Plan(moves, targets, self._roll(ROLLS, len(users)))

    def _ranks(self, side: int, health: Values, enemies: range, fights: Values) -> Bits:
        """For each enemy a word of their health, a random number and their place. The least is attacked first."""
        if side == _FOES:
            np.minimum(health, self.foes_see[fights], out=health)
        start = int(self.random.random() * (self.tie_breakers.shape[1] - len(fights)))
        health -= 1  # the fallen become negative, which unsigned is the greatest
        health <<= 32
        health |= self.tie_breakers[enemies.start : enemies.stop, start : start + len(fights)]
        return health.view(np.uint64)

    def _heal(self, action: Choices, side: int, users: Values, fights: Values, ready: Bits) -> tuple[Values, Values]:
        """Each user's heal, or `IDLE`, and its patient: the worst hurt of their side, or else themselves."""
        allies, maximum = self.lineup.sides[side], self.lineup.maximum

        def usable(these: Values, patients: Values, there: Values) -> Bits:
            heals = _at(action.suits, these, patients)
            return heals * (action.heals_at * _at(self.left, patients, there) <= maximum[patients])

        patients, heals = users.copy(), ready & usable(users, users, fights)
        if (some := _where(ready & action.heals_others[users])).size:
            left = self.left[allies.start : allies.stop].take(fights[some], axis=1)
            shares = (left << 20) // maximum[allies.start : allies.stop, None]
            shares = shares + 1 if side == _PARTY else shares  # a fallen foe stays down
            neediest = _first(self._ranks(_PARTY, shares, allies, some))
            theirs = ready[some] & usable(users[some], neediest, fights[some])
            helped = _where(theirs)
            patients[some[helped]], heals[some[helped]] = neediest[helped], theirs[helped]
        return action.best(users, heals), patients

    # Acting

    def _carry_out(self, action: Choices, users: Values, fights: Values, plan: _Plan) -> None:
        """Deal or heal what the rolls say. A power is not spent on the fallen, nor a reliable one on a miss."""
        counts, went_off = action.targets[plan.moves], np.zeros(len(users), bool)
        for number, targets in enumerate(plan.targets):
            if not (some := _where(counts > number)).size:
                break
            moves, rolls, targets, there = plan.moves[some], plan.rolls[some], targets[some], fights[some]
            if number:
                rolls = np.where(action.shares_roll[moves], rolls, self._roll(ROLLS, len(some)))
            draws = _at(action.draws[self.phase], moves, targets)
            points, hits = _at(self.points, draws, rolls), rolls >= self.misses[draws]
            before = self._hurt(targets, there, points)
            went_off[some] |= ((before > 0) | (points < 0)) & (hits | ~action.reliable[moves])
            for ongoing, leaves in zip(self.ongoing, self.leaves, strict=True):
                if (hit := _where(hits * leaves[draws] * (before > points))).size:
                    cells = targets[hit], there[hit]
                    ongoing[cells] = np.maximum(ongoing[cells], leaves[draws[hit]])
        if (some := _where(action.spends[plan.moves] * went_off)).size:
            self.ready[action][users[some], fights[some]] &= ~action.spends[plan.moves[some]]
        for cost in action.costs:
            self.stocks[cost.stock, fights[went_off & cost.paid_by[plan.moves]]] -= cost.amount

    def _hurt(self, targets: Values, fights: Values, points: Values) -> Values:
        """Take these points off, or heal negative ones. Returns the health that each had before."""
        left, cells = self.left.ravel(), targets * len(self.going) + fights
        before: Values = left[cells]
        after = np.minimum(np.maximum(before - points, 0), np.maximum(before, self.lineup.maximum[targets]))
        left[cells] = after
        if (some := _where((before > 0) != (after > 0))).size:
            targets, fights, up = targets[some], fights[some], after[some] > 0
            standing = self.standing[self.side_of[targets], fights] + 2 * up - 1
            self.standing[self.side_of[targets], fights] = standing
            self.going[fights] &= standing > 0
            self.fell[targets, fights] |= ~up
            self.raised[targets, fights] = up
        return before


def _ranked(ongoing: Draw | None) -> int:
    """Ongoing damage as a number that is greater for the one that counts. Its low bits are its draw."""
    return (max(0, round(2 * ongoing.size)) << _DRAW_BITS | ongoing.place) if ongoing else 0


def _first(ranks: Bits) -> Values:
    """The place of the enemy who ranks first in each fight."""
    places: Values = ranks.min(axis=0).view(np.int64) & (1 << _PLACE_BITS) - 1
    return places


def _where(flags: NDArray[Any]) -> Values:
    """`np.flatnonzero`, less the wrappers that cost more than the search in a short array."""
    return flags.nonzero()[0]


def _at(table: NDArray[T], rows: Values, columns: Values) -> NDArray[T]:
    """`table[rows, columns]`, in half the time."""
    cells: Values = rows * table.shape[1] + columns
    return table.ravel()[cells]
