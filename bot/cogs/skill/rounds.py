"""Declarations, the order, and the shake-out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from bot.cogs.skill.board import in_sight, pause_line, waiting_lines
from bot.cogs.skill.phrases import added, brief, deed, hits, plan, targets, who
from bot.replies.phrases import followers, plus, several, written_traits
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Line, Pieces, Title, describe, portrait
from rules.core.game import Combatant
from rules.core.names import counted, listed
from rules.core.power import FORCED_MOVES, SURGES, Power
from rules.core.settings import TURN_PINGS
from rules.core.view import View
from rules.dnd4e.stats import title
from rules.systems.skill.damage import dealt
from rules.systems.skill.dc import versus
from rules.systems.skill.declare import Declared, Harmless, MakeAttack, MobDeclared, StartOver
from rules.systems.skill.describing import first_target
from rules.systems.skill.hits import surge_value
from rules.systems.skill.joining import has_room
from rules.systems.skill.modifier import modifier
from rules.systems.skill.order import RoundRolled
from rules.systems.skill.pausing import Paused, awaited
from rules.systems.skill.rounds import RoundStands
from rules.systems.skill.shakeout import ShakenOut, Share
from rules.systems.skill.state import CheckRoll, Declaration, SkillState, state, unready

_MOST_PINGS = 8
_HELPS = {"heal": "Heals", "temp": "Shields"}
_CUES = {
    "hit": "hits {}",
    "move": "moves",
    "opening": "moves, or hits from afar",
    "any": "moves, or hits {} or an ally",
}
_AGAINST = {"level": "against the difficulty table", "contest": "in a contest"}


def _terms(view: View, actor: Combatant, declaration: Declaration) -> str:
    """How the bot has read a declaration, so that a slip can be put right before the roll."""
    vs, aim, power = versus(declaration), targets(view, declaration), declaration.power
    against = "to foil any lower attack" if declaration.kind == "defend" else _AGAINST.get(vs, f"against {title(vs)}")
    aimed = f" → {aim}" if aim and declaration.text else ""
    kind = declaration.kind.title() + aimed
    if not view.knows(actor):
        return f"{kind} {against}"
    target = first_target(view.game, declaration)
    parts = modifier(view.game, actor, declaration, target if target and view.sees(target) else None)
    using = f" with {power.name}" if power.name else ""
    if declaration.kind == "help":
        gift = _gift(power)
        verb = _HELPS.get(power.deed, "Gives" if gift else "Utility")
        return f"{verb}{aimed}{using if declaration.text else ''}: {gift or 'the GM says what it does'}"
    stake = ""
    if declaration.kind == "attack":
        stake = (
            ", for no damage" if power.deed == "no damage" else f", for {hits(dealt(actor, power, None, True).hits)}"
        )
        stake += f", on each of {times} attacks" if (times := power.number("attacks")) else ""
        stake += "".join(f", {one}" for one in followers(power))
    elif power.usage != "at-will":
        stake = f", as {'a' if power.usage == 'daily' else 'an'} {power.usage} power"
    return f"{kind}{using}: d20{added(parts)} {against}{stake}"


def _gift(power: Power) -> str:
    """What a power that makes no attack gives."""
    dice = power.damage if power.deed != "utility" else None
    more = "one more action" if "extra action" in power.traits else None
    moves = written_traits({name: power.number(name) for name in FORCED_MOVES if name in power.traits})
    gifts = (dice, "a surge" if power.one_of(SURGES) else None, power.effect and power.effect.name, *moves, more)
    return listed(map(str, filter(None, gifts)))


def _verb(event: Declared, several: bool) -> str:
    verb = "change" if event.changed else "also declare" if event.joins else "declare"
    return verb + ("" if several else "s") + (" to" if event.changed else " again" if event.again else "")


def _guarding(now: SkillState, actor: Combatant) -> Iterator[Line]:
    """Of a defence among several actions, say when it is rolled."""
    main, joined = now.declared[actor.id], now.joined.get(actor.id, ())
    if main.kind == "defend" and main.power.action == "standard" and main.after:
        yield Line(f"The round's d20 is for the defence, and sets {actor.name}'s place.", "hint")
    if any(one.kind == "defend" and one.power.action != "immediate" for one in joined):
        which = "The further defence" if main.kind == "defend" else "The defence"
        yield Line(f"{which} is rolled when {actor.name}'s place comes, and guards only from then.", "warning")


@describe.register
def _declared(event: Declared, view: View) -> Pieces:
    declaration, actor = event.declaration, event.actors[0]
    heading = f"{who(event.actors)} {_verb(event, len(event.actors) > 1)}:"
    if not event.actors[1:]:
        yield from portrait(view, actor)
    if brief(declaration.text) != declaration.text:
        yield Line(heading, "headline")
        yield Line(declaration.text)
    else:
        yield Line(f"{heading} {declaration.text or deed(view, actor, declaration)}", "headline")
    if declaration.kind != "help" or view.knows(actor):
        yield Line(_terms(view, actor, declaration), "dice")
    for trigger, cue in zip(declaration.triggers, state(view.game).declared[actor.id].cues, strict=False):
        yield Line(f"Trigger: {trigger}")
        if not actor.hidden:
            yield Line(f"Resolve pauses for it before an enemy {_CUES[cue].format(who(event.actors))}.", "hint")
    if declaration.power.action == "immediate":
        yield Line("It waits as a trigger: after the roll, More has a Trigger button that fires it.", "hint")
    if event.actors[1:] or not (event.joins or declaration.power.action != "standard"):
        return
    now = state(view.game)
    yield from _guarding(now, actor)
    if has_room(now, actor):
        taken = now.declared[actor.id].power.action == "standard"
        yield Line(f"{actor.name} can still declare {'another' if taken else 'an'} action.", "hint")
    elif event.joins and declaration.power.action != "immediate":
        yield Line(f"In all: {plan(view, actor, declaration)}", "hint")
    yield Button("Start over", StartOver(actor=actor.id))


@describe.register
def _mob_declared(event: MobDeclared, view: View) -> Pieces:
    first, members = event.parts[0], [one for part in event.parts for one in part.actors]
    if all(part.declaration == first.declaration for part in event.parts):
        yield from describe(replace(first, actors=tuple(members)), view)
        return
    yield Line(f"{several(members)} {_verb(first, True)}: {first.declaration.text or 'attacks'}", "headline")
    by_aim: dict[str, list[Combatant]] = {}
    for part in event.parts:
        by_aim.setdefault(targets(view, part.declaration), []).extend(part.actors)
    yield from (Line(f"{who(some)} → {aim}" if aim else who(some)) for aim, some in by_aim.items())
    triggers = dict.fromkeys(trigger for part in event.parts for trigger in part.declaration.triggers)
    yield from (Line(f"Trigger: {trigger}") for trigger in triggers)


@describe.register
def _harmless(event: Harmless, view: View) -> Pieces:
    cure = "tap Make it an attack" if event.actor else "declare it again with kind:attack"
    yield Line(f"This deals no damage. For that, {cure}.", "hint")
    if event.actor:
        yield Button("Make it an attack", MakeAttack(actor=event.actor.id))


def _pings(view: View, waiting: list[Combatant], words: str) -> list[Line]:
    """A line for each of their players, or none if pings are off or would be too many."""
    called = {member: one for one in reversed(waiting) if (member := one.borrower or one.player)}
    if not TURN_PINGS.of(view.game) or len(called) > _MOST_PINGS:
        return []
    return [Line(f"{one.name}, {words}", ping=member) for member, one in reversed(called.items())]


def _calls(view: View) -> Iterator[Line]:
    """Ping each player who has yet to declare, or just list who is awaited if pings are off or too many."""
    yield from _pings(view, unready(view.game), "what do you do?") or waiting_lines(view)


@describe.register
def _paused(event: Paused, view: View) -> Pieces:
    """Only of a character is it said that the attack would hit: a foe's defences are secret."""
    actor = event.actor
    whom = listed(one.name if total is None else f"{one.name} ({total})" for one, total in event.threats)
    if any(total is not None for _, total in event.threats):
        news = f"is about to {'attack' if any(one.foe for one, _ in event.threats) else 'hit'} {whom}"
    else:
        news = f"is about to act: {plan(view, actor, state(view.game).declared[actor.id])}"
    yield Line(f"{actor.name} {news}", "headline", keep=True)


@describe.register
def _stands(event: RoundStands, view: View) -> Pieces:
    if event.resolving:
        yield Title(f"Resolving round {view.game.round}")
    yield from (line._replace(section="turn") for line in _standing(event, view))


def _standing(event: RoundStands, view: View) -> Iterator[Line]:
    now = state(view.game)
    if event.opening:
        yield from _calls(view)
        if view.game.round == 1:
            yield Line("Everyone: Declare, or Aim an attack. Then the GM taps Roll.", "hint")
    elif now.rolls is None:
        yield from (line._replace(style="hint") for line in waiting_lines(view))
    elif now.pause:
        yield pause_line(view)
        yield from _pings(view, awaited(view.game), "fire it or pass.")
    elif up := in_sight(view, now.pending):
        yield Line(f"{up[0].name} goes next, on {now.rolls[up[0].id].total}.", "hint", keep=True)
    else:
        yield Line(f"Round {view.game.round} is resolved.", "hint", keep=True)


def _initiative(view: View, one: Combatant, roll: CheckRoll) -> str:
    def tie(face: int) -> str:
        return f"{face + roll.initiative}" + (f" (d20: {face}{plus(roll.initiative)})" if view.knows(one) else "")

    return f"{one.name} on {', then '.join(map(tie, roll.ties))}"


@describe.register
def _rolled(event: RoundRolled, view: View) -> Pieces:
    order = event.order
    yield Line(f"Round {event.round}: {f'{order[0][0].name} goes first' if order else 'nobody acts'}", "headline")
    for place, (one, declaration, roll) in enumerate(order, 1):
        working = f"d20: {roll.face}{added(roll.parts)}" if view.knows(one) else ""
        deeds = plan(view, one, declaration)
        text = f"{place}. {one.name}, {roll.total}{working and f' ({working})'}: {deeds}"
        yield Line(text, "step", short=f"{roll.total} · {one.name}: {deeds}", small=working)
    for total, group in groupby(order, key=lambda rolled: rolled[2].total):
        if len(tied := [_initiative(view, one, roll) for one, _, roll in group]) > 1:
            yield Line(f"Tie on {total}, settled by initiative: {'; '.join(tied)}", "dice")
    acting = {one.id for one, _, _ in order}
    if unsure := [one for one in event.unready if one.id in acting]:
        yield Line(f"Not Ready: {who(unsure)}.", "warning", keep=True)
    if silent := [one for one in event.unready if one.id not in acting]:
        yield Line(f"Not Ready, and doing nothing: {who(silent)}.", "warning", keep=True)
    if order:
        yield Line("The GM's Resolve plays these in order.", "hint", section="turn")


def _share(view: View, share: Share) -> Iterator[Line]:
    one, before = share.character, share.hp_before
    look = presenter(view)
    if not share.hits:
        yield look.health_line(view, one, f"{one.name} is no worse off: ")
        return
    verb, surges = "loses" if share.hits > 0 else "regains", counted(abs(share.surges), "surge")
    working = f"{abs(share.hits)} of {hits(share.maximum)}"
    if before is None:
        yield Line(f"{one.name} {verb} {surges} ({working})")
        return
    change = one.health.lost - before.lost
    yield look.health_line(view, one, f"{one.name} {verb} {abs(change)} HP: ")
    capped = "" if change == share.surges * surge_value(before) else ", but still standing" if share.hits > 0 else ""
    outcome = f", and {one.health.condition}" if one.health.down else capped
    yield Line(f"{working}: {surges} of {surge_value(before)} HP{outcome}", "hint")


@describe.register
def _shaken_out(event: ShakenOut, view: View) -> Pieces:
    yield Line("Shake it out", "headline")
    for share in event.shares:
        yield from _share(view, share)
    if any(share.hp_before is None and share.character.health.lost for share in event.shares):
        yield Line("Without hp on the sheet, wounds stay as hits until healed. /char set hp gives real ones.", "hint")
