"""An attack or a combo, from the first d10 to the end of the turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import sides, targeting
from rules.core.damage import Damage
from rules.core.effects import warn_if_turn_is_lost
from rules.core.events import HealthStated, Result
from rules.core.game import Combatant
from rules.core.play import Play
from rules.core.power import Power
from rules.core.wounds import land
from rules.dnd4e.attacks import damage_types_of
from rules.dnd4e.conditions import Parts, extra_damage
from rules.dnd4e.wards import changed, wards_by_part
from rules.powers.act import NOBODY, Act
from rules.powers.resolving import follow_up, planned_effects, resolve
from rules.powers.saves import roll_saves_before
from rules.systems.strikes.house_rules import DEFAULT_DAMAGE, HouseRules
from rules.systems.strikes.state import state, update_state
from rules.systems.strikes.strike import Flurry, MissCheck, Strike, flurry, miss_check


@dataclass(frozen=True)
class Share:
    """What one attacker deals to one target: the strikes, the attacker's effects, the target's wards, weakness."""

    target: Combatant | None
    hit: bool
    rolled: int = 0
    effects: Parts = ()
    wards: Parts = ()
    weakened: bool = False

    def halving(self, wards: Parts) -> Parts:
        """What weakness takes off the damage, if the target had these wards."""
        whole = changed(changed(self.rolled, self.effects), wards)
        return (("weakened", whole // 2 - whole),) if self.weakened else ()

    def after(self, wards: Parts) -> int:
        """The damage after the attacker's effects and these wards."""
        return changed(changed(self.rolled, self.effects), wards + self.halving(wards))

    @property
    def damage(self) -> int:
        return self.after(self.wards)


@dataclass(frozen=True)
class Part:
    """One attacker's share of an attack or combo."""

    attacker: Combatant
    power: Power
    flurry: Flurry
    shares: tuple[Share, ...]

    @property
    def damage(self) -> int:
        return sum(share.damage for share in self.shares)


@dataclass(frozen=True)
class Struck(Result):
    """The result of an attack, which has one part, or of a combo, which has several. A mob's are `brief`."""

    parts: tuple[Part, ...]
    miss: MissCheck | None
    rules: HouseRules
    brief: bool = False

    @property
    def damage(self) -> int:
        return sum(part.damage for part in self.parts)


def damage_of(power: Power) -> Damage:
    return power.damage or DEFAULT_DAMAGE


def with_extra(amount: int, extra: int) -> tuple[int, int]:
    """A part's damage with a modifier, and what is left of a penalty for the next part."""
    return max(0, amount + extra), min(0, amount + extra)


def share(
    attacker: Combatant, power: Power, target: Combatant | None, strikes: Sequence[Strike], first: bool = True
) -> Share:
    """What these strikes deal. A damage modifier counts once an attack: for the `first` target's first part."""
    left = extra = extra_damage(attacker) if first and attacker.effects else 0
    parts = []
    for place, types in enumerate(damage_types_of(power)):
        amount, left = with_extra(sum(strike.amounts[place] for strike in strikes), left)
        parts.append((amount, types))
    return Share(
        target,
        hit=True,
        rolled=sum(strike.damage for strike in strikes),
        effects=(("effect", extra),) if extra else (),
        wards=wards_by_part(target, parts, int) if target else (),
        weakened=bool(attacker.effects and attacker.conditions("weakened")),
    )


def _shares(attacker: Combatant, power: Power, rolled: Flurry, targets: Sequence[Combatant]) -> tuple[Share, ...]:
    """An area deals the total to each target. Any other attack deals its strikes round them."""
    aimed: Sequence[Combatant | None] = targets or [None]
    area, shares = power.is_area, []
    for place, target in enumerate(aimed):
        if not (rolled.count if area else rolled.count > place):
            shares.append(Share(target, hit=False))
        elif power.deed == "no damage":
            shares.append(Share(target, hit=True))
        else:
            strikes = rolled.strikes if area else rolled.strikes[place :: len(aimed)]
            shares.append(share(attacker, power, target, strikes, area or not place))
    return tuple(shares)


def _strike(play: Play, acts: Sequence[Act], targets: Sequence[Combatant]) -> list[Part]:
    """Roll an attack or a combo, tell of it, and deal its damage."""
    rules, unseen = HouseRules.of(play.game), targets[0] if targets and all(one.hidden for one in targets) else None
    faces = [play.dice_of(act.user, unseen).roll(10, "attack") for act in acts]
    maximum, parts = rules.combo_maximum and len(acts) > 1, []
    for seat, (act, face) in enumerate(zip(acts, faces, strict=True), 1):
        damage = None if act.power.deed == "no damage" else damage_of(act.power)
        rolled = flurry(face, damage, play.dice_of(act.user, unseen), rules, maximum, seat)
        parts.append(Part(act.user, act.power, rolled, _shares(play.latest(act.user), act.power, rolled, targets)))
    miss = miss_check([part.flurry for part in parts], play.dice_of(acts[0].user, unseen), rules)

    def struck(places: tuple[int, ...]) -> Struck:
        told = (replace(part, shares=tuple(part.shares[place] for place in places)) for part in parts)
        return Struck(tuple(told), miss, rules, acts[0].mob)

    play.tell_of(range(len(targets) or 1), lambda place: targets[place] if targets else acts[0].user, struck)
    for part in parts:
        for place, one in enumerate(part.shares):
            land(play, part.attacker, one.target, one.damage, 0 if place else part.flurry.crits)
    for place, target in enumerate(targets):
        if target.id != targeting.OFF_THE_BOOKS and any(part.shares[place].damage for part in parts):
            play.tell(HealthStated(play.latest(target)))
    return parts


def _hit(part: Part) -> list[Combatant]:
    return [one.target or NOBODY for one in part.shares if one.hit]


def _begin(play: Play, acts: Sequence[Act]) -> list[Act]:
    """Bring the users out of hiding, and start the turns of those who go early."""
    users = [targeting.begin_action(play, act.user, act.aim) for act in acts]
    for user, act in zip(users, acts, strict=True):
        if (turns := state(play.game).turns) and act.power.action == "standard" and not act.mob:
            sides.warn_out_of_turn(play, turns, [user])
            if (opened := sides.open_turn(play, turns, user)) is not turns:
                update_state(play, turns=opened)
    return [replace(act, user=play.latest(user)) for user, act in zip(users, acts, strict=True)]


def end_turns(play: Play, combatants: Sequence[Combatant]) -> None:
    if combatants and (turns := state(play.game).turns):
        update_state(play, turns=sides.finish(play, turns, combatants))


def perform(play: Play, act: Act) -> None:
    """Any one power. A standard action ends its user's turn."""
    (act,) = _begin(play, [act])
    resolve(play, act, lambda targets: _hit(_strike(play, [act], targets)[0]))
    if act.power.action == "standard" and not act.mob:
        end_turns(play, [act.user])


def combo(play: Play, ready: Sequence[tuple[Combatant, Power]], target: Combatant | None) -> None:
    """One d10 each at one target. It takes every participant's turn."""
    targets = (target,) if target else ()
    for one, _ in ready:
        warn_if_turn_is_lost(play, one)
    acts = _begin(play, [Act(one, power, targets) for one, power in ready])
    effects = [planned_effects(play, act) for act in acts]
    roll_saves_before(play, acts)
    parts = _strike(play, acts, [play.latest(one) for one in targets])
    for act, planned, part in zip(acts, effects, parts, strict=True):
        follow_up(play, act, planned, _hit(part))
        if act.power.number("attacks") > 1:
            play.note(f"In a combo, {act.user.name} makes one attack.", act.user)
    end_turns(play, [act.user for act in acts])
