"""From /attack, /use or a button to acts: who acts, alone or as a mob, with which power, and on whom."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import names, targeting, wielding
from rules.core.action import Attack, Refs, Use
from rules.core.effects import warn_if_turn_is_lost
from rules.core.events import Audience, Blow, Event
from rules.core.game import Combatant, other
from rules.core.glossary import CORE_TRAITS, COSTS
from rules.core.narration import give_voice
from rules.core.play import Play
from rules.core.power import SITUATIONAL, Power
from rules.errors import RuleError
from rules.powers.act import Act
from rules.powers.aiming import aim, aim_mob, area_limit, suits
from rules.powers.effects import tell_what_waits
from rules.powers.slips import ask_about_slips, lone_words

# The traits that mean something on a power that makes no attack.
_OF_HELP = {word.name for word in CORE_TRAITS} - {"attacks", "reliable"} | {"extra action"}
_EARLY = "early"


@dataclass(frozen=True)
class MobAttacked(Event):
    """The heading of a group's attacks."""

    members: tuple[Combatant, ...]
    points: int
    unit: str


def use(play: Play, action: Attack) -> None:
    """Play any power, for one combatant or for a group."""
    members = _members(play, action)
    if len(members) > 1:
        give_voice(play, members)
        power = _react(play, action, members) or _together(play, action, members)
    else:
        user = members[0] if members else user_of(play, action)
        if user.id != targeting.OFF_THE_BOOKS or action.actor is not None:  # or it is nobody in particular
            give_voice(play, [user])
        power = _wield(play, user, action, action.choose)
        targets = aim(play, user, power, action.target, action.choose)
        warn_if_turn_is_lost(play, user)
        play.system.perform(play, Act(user, power, tuple(targets), action))
        members = [user]
    if action.traits:
        note_idle_traits(play, action.traits, power, members[0])


def note_idle_traits(play: Play, typed: str, power: Power, owner: Combatant, bonus: int = 0) -> None:
    """Say which of the typed traits do nothing, in this system, on this power or under these settings."""
    vocabulary = play.system.glossary.traits
    entries = [entry for entry in vocabulary.read(typed) if not entry.removed]
    idle = [
        word.write(number)
        for word, number, _, _ in entries
        if vocabulary.is_idle(word) or not (power.attacks or word.name in _OF_HELP or word.family == COSTS)
    ]
    notes = []
    if idle:
        where = f"In {play.system.title}" if power.attacks else "On a power that makes no attack"
        notes.append(f"{where}, {names.listed(idle)} {'are' if idle[1:] else 'is'} only a note.")
    if any(entry.word.name == SITUATIONAL for entry in entries):
        notes.append(f"In play, {SITUATIONAL} is only a note. A forecast does not count on such a power.")
    if any(entry.suffix and entry.word.group == "reach" for entry in entries):
        notes.append("Sizes and ranges are left to the GM.")
    if notes:
        play.note(" ".join(notes), owner)
    words = {entry.word.name: entry.word.write(entry.number) for entry in entries}
    words |= {"bonus": f"{bonus:+} to hit"} if bonus else {}
    tell_what_waits(play, words if power.attacks else {}, Audience.GM if owner.foe else Audience.TABLE)


def _wield(play: Play, user: Combatant, action: Attack, choose: bool = False, ask: bool = True) -> Power:
    power = wielding.wield(play, user, action.power, action.damage, action.traits, action.bonus, choose, ask)
    if action.damage and power.attacks:
        ask_about_slips(play, lone_words(power.damage), action.damage, lambda text: replace(action, damage=text))
    if user.foe and action.power is not None and (isinstance(action, Use) or not power.attacks):
        play.hide_options = True  # the name of a foe's power is its secret
    return power


def user_of(play: Play, action: Attack) -> Combatant:
    """Whoever is named. A player who taps another's Attack button may go early with their own character."""
    if early := goes_early(play, action.actor):
        up = play.system.acting(play.game)[0]
        play.confirm(_EARLY, f"It is {up.name}'s turn. Go early, and use {early.name}'s turn now?", "Go early")
        return targeting.actor(play, early.id)
    if action.actor is None and targeting.own(play) is None:
        return targeting.attacker(play, wielding.holder(play, action.power))
    return targeting.attacker(play, action.actor)


def goes_early(play: Play, ref: Refs | None) -> Combatant | None:
    """If the caller has tapped another character's button: their own, who may act ahead of that one."""
    tapped = play.game.combatants.get(ref) if isinstance(ref, int) else None
    if tapped and not play.caller.controls(tapped) and not tapped.foe and play.system.acting(play.game):
        for mine in (targeting.own(play), *play.game.party):
            if mine and play.caller.plays(mine) and play.system.may_go_early(play.game, mine):
                return mine
    return None


def _members(play: Play, action: Attack) -> list[Combatant]:
    """Those who act together; nobody if the action is one combatant's."""
    found: list[Combatant] = []
    if action.together == "side":
        side = "foes" if action.actor is None else targeting.find(play, action.actor).side
        found = [one for one in play.game.foes if one.able and one.side == side]
    elif action.together and action.actor is not None:
        first = targeting.find(play, action.actor)
        found = [one for one in play.game.foes if one.able and (one.group, one.side) == (first.group, first.side)]
    elif isinstance(action.actor, tuple):
        found = targeting.find_all(play, action.actor, only=targeting.able)
    elif isinstance(action.actor, str):
        if (
            play.caller.gm
            and action.power is None
            and targeting.are_labels(play, action.actor)
            and "," not in action.actor
        ):
            return []
        typed = targeting.split(action.actor, play.view.combatants)
        members = targeting.group(action.actor, play.view.combatants)
        if members and all(one.hidden for one in members):
            raise RuleError("All of them are hidden. Name each, or reveal them with /foe edit and stats:no hidden.")
        if members or typed[1:]:
            found = targeting.find_all(play, action.actor, only=targeting.able)
        if members and all(one.foe for one in found):  # those who have gone over to the party act apart
            found = [one for one in found if not one.ally] or found
    if action.together and not found:
        raise RuleError("No foe is able to attack.")
    if any(one.side != found[0].side for one in found):
        raise RuleError("Those who act together have to be on one side.")
    return [targeting.control(play, one) for one in found]


def _react(play: Play, action: Attack, members: list[Combatant]) -> Power | None:
    """If this attack answers someone who provoked, each member who may makes an opportunity attack, and no more."""
    provokers = play.system.provokers(play.game, members)
    takers = [one for one in members if one.id in provokers]
    alike = bool(takers) and are_alike(takers)
    armed = [(one, _wield(play, one, action, ask=alike)) for one in takers]
    if not (armed := [(one, power) for one, power in armed if power.attacks and power.reach == "melee"]):
        return None
    named = {one.id for one in aim_mob(play, armed, action.target)}
    if not named <= {each.id for one, _ in armed for each in provokers[one.id]}:
        return None
    start, acted = len(play.told), set()
    for one, power in armed:
        meant = (play.latest(each) for each in provokers[one.id] if each.id in named or not named)
        if target := next((each for each in meant if each.standing), None):
            play.system.perform(play, Act(play.latest(one), power, (target,), action))
            acted.add(one.id)
    play.gather(start)
    if idle := [one for one in members if one.id not in acted]:
        who = names.listed((one.name for one in idle), most=3)
        play.say(f"{who} {'have' if idle[1:] else 'has'} no opportunity attack to make.", *idle, tone="hint")
    return armed[-1][1]


def _together(play: Play, action: Attack, members: list[Combatant]) -> Power:
    """An act for each member who has yet to act, or for all if none has. Returns the last power used."""
    due = [one for one in members if play.system.has_turn_coming(play.game, one)]
    acting = due or members
    alike = are_alike(acting)
    powers = [_wield(play, one, action, ask=alike) for one in acting]
    armed = list(zip(acting, powers, strict=True))
    named = aim_mob(play, armed, action.target) if powers[0].attacks else []
    start, aimed_at, acted = len(play.told), Counter[int](), []
    aimed_at.update(one.last_target or 0 for one in acting)
    turn = 0
    for place, (one, power) in enumerate(armed):
        if named and all(each.standing and play.latest(each).health.down for each in named):
            if waiting := due[place:]:
                held = f"{names.listed((each.name for each in waiting), most=3)} {'have' if waiting[1:] else 'has'}"
                play.say(f"With no target left, {held} yet to act.", *waiting)
            due = due[:place]
            break
        if due and power.action == "standard":
            play.system.begin_mob_turn(play, one)
        if (one := play.latest(one)).health.down:
            continue
        if condition := play.system.loses_turn(one):
            play.say(f"{one.name} is {condition}, and does not act.", one)
            continue
        if action.target is None and not _is_hostile(power):
            targets = [one]
        elif not power.attacks and (action.target is not None or power.is_area):
            targets = aim(play, one, power, action.target)
        elif named:
            targets, turn = _in_turn(play, named, turn, (area_limit(play, power) or len(named)) if power.is_area else 1)
        elif not (targets := _spread(play, one, aimed_at)) and play.view.among(play.game.on(other(one.side))):
            break  # nobody is left to attack
        play.system.perform(play, Act(one, power, tuple(targets), action, mob=True, others=tuple(named)))
        acted.append(one)
    if not acted and len(play.told) == start:
        raise RuleError("Nobody is left standing for them to attack.")
    if powers[0].action == "standard":
        play.system.end_mob_turns(play, due)
    play.gather(start)
    _add_heading(play, start, acted)
    return powers[-1]


def are_alike(members: Sequence[Combatant]) -> bool:
    """Whether one answer to "With which power?" would serve them all."""
    return all(one.sheet.powers == members[0].sheet.powers for one in members)


def _is_hostile(power: Power) -> bool:
    return suits(power) == "enemies" or (suits(power) == "anyone" and power.forced_move is not None)


def _in_turn(play: Play, named: Sequence[Combatant], turn: int, most: int) -> tuple[list[Combatant], int]:
    """Up to `most` of the named from `turn` on, passing over the fallen while any stands; and the next one's turn."""
    places = [(turn + step) % len(named) for step in range(len(named))]
    taken = [place for place in places if not play.latest(named[place]).health.down][:most] or places[:1]
    return [play.latest(named[place]) for place in sorted(taken)], taken[-1] + 1


def _spread(play: Play, attacker: Combatant, aimed_at: Counter[int]) -> list[Combatant]:
    """Their last target while it stands; otherwise whoever has the fewest of the mob on them."""
    enemies = targeting.likely_targets(play.view, attacker)
    if len(enemies) <= 1:
        return enemies
    least = min(enemies, key=lambda one: aimed_at[one.id])
    aimed_at[least.id] += 1
    return [least]


def _add_heading(play: Play, start: int, members: Sequence[Combatant]) -> None:
    blows = [event for event, to in play.told[start:] if isinstance(event, Blow) and to is Audience.TABLE]
    if blows:
        heading = MobAttacked(tuple(map(play.latest, members)), sum(blow.points for blow in blows), blows[0].unit)
        play.told.insert(start, (heading, Audience.TABLE))
