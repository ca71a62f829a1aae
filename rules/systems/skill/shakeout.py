"""Real hit points become hits for a fight, and are shaken out again after it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core.events import Event, HealthStated
from rules.core.game import Combatant
from rules.core.health import Health
from rules.core.play import Play
from rules.systems.skill.hits import HITS, as_hits, full_hits, surge_value
from rules.systems.skill.state import OldWounds, state, update_state


@dataclass(frozen=True)
class Share:
    """One character's result. `hits` and `surges` are their net loss in the fight, and negative for a gain."""

    character: Combatant
    hits: int
    maximum: int
    surges: int
    hp_before: Health | None


@dataclass(frozen=True)
class ShakenOut(Event):
    """What the fight's hits came to for each character, once it is over."""

    shares: tuple[Share, ...]


def enter_fight(play: Play, characters: Sequence[Combatant]) -> None:
    """Convert their hit points to hits, and record the wounds that they start with."""
    entries = dict(state(play.game).entries)
    for one in characters:
        health, real = one.health, one.health.unit != HITS
        left_with = next((old for old in one.converted if old.unit == HITS), None)
        if real and left_with and one.id in entries and health in one.converted:  # back, and just as they left
            back = play.update(one, health=left_with.resized(full_hits(one).maximum))
            if back.health.lost:
                play.tell(HealthStated(back))
            continue
        entries.pop(one.id, None)
        if real:
            health = health.scaled_to(full_hits(one)).shielded(as_hits(health.temporary))
            play.update(one, health=health)
        if one.health.lost:
            entries[one.id] = OldWounds(health.lost, one.health.lost if real else 0, health.maximum, one.sheet.hp)
            play.tell(HealthStated(play.latest(one)))
    update_state(play, entries=entries)


def surges_lost(hits_lost: int, health: Health) -> int:
    """Convert hits lost to surges, rounding up. A net gain returns one surge for each full surge's worth of hits."""
    if hits_lost < 0:
        return -(-hits_lost // surge_value(health))
    return -(-4 * hits_lost // (health.maximum or 1))


def _share(play: Play, one: Combatant, entry: OldWounds) -> Share:
    hits, hp = one.health, one.sheet.hp
    hits_before = Health(entry.hits).losing(entry.hits_lost).resized(hits.maximum)
    net = hits.lost - hits_before.lost
    surges = surges_lost(net, hits)
    if hp is None:  # with nothing to turn them into, the wounds stay as hits
        return Share(play.update(one, health=replace(hits, temporary=0)), net, hits.maximum or 0, surges, None)
    before = Health(entry.hp).losing(entry.hp_lost).resized(hp)
    if not entry.hp_lost:  # hit points may have been given during the fight
        before = hits_before.scaled_to(before)
    lost = hp if hits.down else min(before.lost + surges * surge_value(before), hp - 1)
    after = before.killed() if hits.dead else before.losing(lost)
    return Share(play.update(one, health=after), net, hits.maximum or 0, surges, before)


def shake_out(play: Play, characters: Sequence[Combatant]) -> None:
    """Convert the hits that each character lost in the fight back to hit points. A friendly fight leaves none."""
    entries = state(play.game).entries
    if play.fight.friendly is not None:
        return
    if shares := tuple(_share(play, one, entries.get(one.id, OldWounds())) for one in characters):
        play.tell(ShakenOut(shares))


def step_out(play: Play, characters: Sequence[Combatant]) -> None:
    """Shake out those who leave early. Converting rounds, so their hits are kept in case they come back."""
    shake_out(play, characters)
    entries = dict(state(play.game).entries)
    for one in characters:
        if (health := play.latest(one).health).unit == HITS:
            entries.pop(one.id, None)
        else:
            play.update(one, converted=(replace(one.health, temporary=0), health))
            entries.setdefault(one.id, OldWounds())
    update_state(play, entries=entries)
