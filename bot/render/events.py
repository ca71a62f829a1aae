"""The events that every system shares."""

from bot.render.folding import News, Standing, Summary
from bot.render.phrases import glossary, passed, summed, surprise_text
from bot.render.presenter import presenter
from bot.render.reply import Accent, Folded, Line, Pieces, describe, turn_line
from rules.actions.fight import FightEnded
from rules.actions.game import SettingsListed
from rules.actions.roll import Rolled
from rules.actions.showing import RolledForGm
from rules.core.effects import SAVE_ON
from rules.core.events import (
    Blow,
    HealthChanged,
    HealthStated,
    Note,
    OrderStated,
    RoundBegan,
    Said,
    SavesDue,
    SurpriseStated,
    TurnBegan,
)
from rules.core.game import Tally
from rules.core.names import counted, listed, tidy
from rules.core.settings import TURN_PINGS
from rules.core.sides import SideInitiative
from rules.core.view import View
from rules.powers.saves import SaveRolled

_MOST_OTHERS = 3  # lines of a fight's summary, after the party's


@describe.register
def _note(event: Note, view: View) -> Pieces:
    text = event.text
    if event.names and not text.startswith(tuple(one.name for one in event.names)):  # a name keeps its spelling
        text = text[0].upper() + text[1:]
    line = Line(text, event.tone)
    yield Folded(line, News()) if event.tone == "status" else line


@describe.register
def _blow(event: Blow, view: View) -> Pieces:
    yield from ()


@describe.register
def _rolled(event: Rolled, view: View) -> Pieces:
    """A label that all the rolls share goes in the headline, and any other beside its own total."""
    labels = [tidy(expression.label) for expression, _ in event.rolls]
    shared = labels[0] if len(set(labels)) == 1 else ""
    totals = [
        (counted(roll.total, "success", "successes") if expression.counts_successes else str(roll.total))
        + (f" ({label})" if label and not shared else "")
        for (expression, roll), label in zip(event.rolls, labels, strict=True)
    ]
    about = ", ".join(filter(None, (event.label, shared)))
    result = listed(totals, most=len(totals))
    if about:
        result = f"{about}: {result}" if totals[1:] else f"{result} ({about})"
    yield Line(f"{event.roller} rolls {result}", "headline")
    yield from (Line(f"{expression.text}: {roll.working}", "dice") for expression, roll in event.rolls)
    yield from (Line(hint, "hint") for hint in dict.fromkeys(one.hint for one, _ in event.rolls) if hint)


@describe.register
def _rolled_for_gm(event: RolledForGm, view: View) -> Pieces:
    what = f"{'A blind roll' if event.blind else 'A roll'} for the GM{f' ({event.skill})' if event.skill else ''}"
    yield Line(f"{what}, by {event.roller}" if event.roller else "The GM rolls in secret", "headline")


@describe.register
def _said(event: Said, view: View) -> Pieces:
    yield Line(f"{event.speaker}: “{event.text}”", keep=True, section="result")


@describe.register
def _health_stated(event: HealthStated, view: View) -> Pieces:
    one, look = event.combatant, presenter(view)
    line = look.health_line(view, one, f"{one.name}: ", ".", "status")._replace(keep=True)
    if one.health.dead or not look.shows_gauge(view, one):
        condition = one.health.condition
        yield Folded(line._replace(text=f"{one.name} is {condition}.", short=""), Standing((one.name,), condition))
    elif one.health.down:
        yield line._replace(text=f"{one.name} is down: {look.gauge(one.health)}.", short=f"{one.name} is down")
    else:
        yield line


@describe.register
def _health_changed(event: HealthChanged, view: View) -> Pieces:
    one, look, unit = event.combatant, presenter(view), event.combatant.health.unit
    if not (event.by_hand or view.knows(one) or look.shows_gauge(view, one)) and event.how == "healing":
        if one.health.condition != event.before.condition:  # otherwise the table has nothing to notice
            yield Line(f"{one.name} recovers, and is {one.health.condition}.", "status")
        return
    # Players see only a foe's new health, since the amount or its cause could reveal the foe's sheet.
    if not view.knows(one) and (event.by_hand or (event.how != "damage" and not look.shows_gauge(view, one))):
        yield from _health_stated(HealthStated(one), view)
        return
    change = {
        "damage": f" takes {look.amount(event.points, unit)}",
        "healing": f" regains {look.quantity(event.before.lost - one.health.lost, unit)}",
        "temporary": f" gains {look.quantity(event.points, unit)} (temporary)"
        if event.points
        else " has no temporary points",
        "set": "",
    }[event.how]
    cause = f" ({event.cause})" if event.cause and (view.knows(one) or event.how == "damage") else ""
    before = f"{one.name}{change}{cause}: "
    if event.by_hand:
        yield Accent.HEALING if event.how in ("healing", "temporary") else Accent.NEUTRAL
        yield look.health_line(view, one, before, style="headline")
    elif event.how == "damage" and not event.points:
        yield Line(f"{one.name} takes no damage{cause}.", "status")
    else:
        line = look.health_line(view, one, before, ".", "status")
        yield Folded(line, Standing((one.name,), one.health.condition, only=False))


@describe.register
def _round_began(event: RoundBegan, view: View) -> Pieces:
    yield turn_line(f"Round {event.round}.")


@describe.register
def _turn_began(event: TurnBegan, view: View) -> Pieces:
    one = event.combatant
    yield Accent.FOES if event.side == "foes" else Accent.PARTY
    if one and event.still:
        yield turn_line(f"It is still {one.name}'s turn.")
    elif one:
        yield turn_line(f"{one.name} is next.", (one.borrower or one.player) if TURN_PINGS.of(view.game) else None)
    elif any(one.health.down for one in view.among(view.game.on(event.side))):
        fallen = "The party is" if event.side == "party" else "The foes are"
        yield turn_line(f"{fallen} down. /fight end finishes the fight, or /next plays on.")
    else:
        side = "The party's" if event.side == "party" else "The foes'"
        yield turn_line(f"{side} turn, with nobody to take it: /next passes it.")


@describe.register
def _surprise_stated(event: SurpriseStated, view: View) -> Pieces:
    cost = "round 1 is empty" if len(event.surprised) > 1 else "round 1 is lost to them"
    yield Line(surprise_text(event.surprised) + (f", so {cost}." if event.surprised else " after all."))


@describe.register
def _order_stated(event: OrderStated, view: View) -> Pieces:
    leader = next((one for one in event.party if one.standing), event.party[0])
    order = ", ".join(
        one.name + (" (away)" if one.away else "") + (f" ({one.health.condition})" if one.health.down else "")
        for one in event.party
    )
    if not (view.game.fight or event.party[0].standing):  # who leads depends on who is up again by then
        yield Line(f"The order for the next fight: {order}", keep=True)
        return
    when = " the next fight" if event.next_fight else " the party"
    yield Line(f"{leader.name} leads{when}{f': {order}' if event.party[1:] else '.'}", keep=True)


@describe.register
def _side_initiative(event: SideInitiative, view: View) -> Pieces:
    for place, (party, foes) in enumerate(event.rolls, 1):
        first = "The party goes first" if event.first == "party" else "The foes go first"
        if view.game.is_surprised(event.first):  # they go first only from round 2
            first = "The party wins initiative" if event.first == "party" else "The foes win initiative"
        verdict = first if place == len(event.rolls) else "A tie, rolled again"
        dice = f"party {summed(party, event.party_bonus)}, foes {summed(foes, event.foe_bonus)}"
        yield Line(f"{verdict}: {dice}", short=verdict, small=f"d20: {dice}")


@describe.register
def _fight_ended(event: FightEnded, view: View) -> Pieces:
    look, tallies = presenter(view), sorted(event.fight.tallies.values(), key=lambda tally: -tally.dealt)
    name = f": {event.fight.name}" if event.fight.name else ""
    yield Folded(Line(f"Fight {event.fight.number} ends in round {event.fight.round}{name}", "headline"), Summary())
    party = [event.fight.tallies[one.id] for one in view.party if one.id in event.fight.tallies]
    others = [tally for tally in tallies if tally not in party]
    if others[_MOST_OTHERS:]:
        lesser = [event.fight.tallies.get(key) for key in event.numbered]
        others.sort(key=lambda tally: (tally in lesser, -tally.dealt - tally.taken))
        rest = others[_MOST_OTHERS - 1 :]
        dealt, taken, crits = map(sum, zip(*((one.dealt, one.taken, one.crits) for one in rest), strict=True))
        others[_MOST_OTHERS - 1 :] = [Tally(f"{len(rest)} others", dealt, taken, crits)]
    for tally in sorted(party, key=lambda tally: -tally.dealt) + others:
        # Omit zeros: damage that the GM deals a foe in secret is not counted, so "took 0" might be untrue.
        sums = {"dealt": tally.dealt, "took": tally.taken}
        figures = [f"{verb} {look.amount(points, event.unit)}" for verb, points in sums.items() if points]
        if tally.crits:
            figures.append(counted(tally.crits, "crit"))
        short = f"{tally.name}: {', '.join(figures[:1])}"
        yield Line(f"{tally.name}: {', '.join(figures)}", short=short, small=", ".join(figures[1:]))
    best = max(tallies, key=lambda tally: tally.biggest, default=None)
    if best and best.biggest:
        yield Line(f"Biggest hit: {best.name}, {look.amount(best.biggest, event.unit)}", keep=True, symbol="crit")


@describe.register
def _save_rolled(event: SaveRolled, view: View) -> Pieces:
    verdict = "saves" if event.saved else "fails to save"
    text, symbol = f"{event.combatant.name} {verdict} against {event.name}", passed(event.saved)
    known = view.knows(event.combatant)
    die = f"d20: {summed(event.face, event.bonus)}" if known else f"Total {event.face + event.bonus}"
    if event.unasked:
        yield Line(f"{text} ({die.lower()}).", "status", symbol=symbol)
    else:
        yield Line(text, "headline", symbol=symbol)
        yield Line(f"{die}, needing {SAVE_ON}", "dice")


@describe.register
def _saves_due(event: SavesDue, view: View) -> Pieces:
    """Only those that the bot has not had to roll since."""
    one = view.game.combatants.get(event.combatant.id)
    if one and (due := [effect.name for effect in one.effects if effect.save_due]):
        yield Folded(Line(f"{one.name} may save against {listed(due)}.", "status"), News())


@describe.register
def _settings_listed(event: SettingsListed, view: View) -> Pieces:
    for name in event.names:
        setting = glossary(view).settings[name]
        changed = f" (default {setting.default})" if name in view.game.settings else ""
        yield Line(f"{name} = {setting.text(view.game)}{changed}: {setting.about}")
