"""What is said as a fight starts, turns pass and it ends."""

from bot.replies.folding import Summary
from bot.replies.phrases import summed
from bot.replies.presenter import Presenter, presenter
from bot.replies.reply import Accent, Button, Folded, Line, Pieces, describe, turn_line
from rules.actions.fight import FightEnded, StartAnyFight
from rules.core.events import (
    OrderStated,
    RoundBegan,
    TurnBegan,
)
from rules.core.game import SIDES, Tally
from rules.core.names import counted, listed
from rules.core.settings import TURN_PINGS
from rules.core.sides import SideInitiative
from rules.core.view import View, team, versus

_MOST_OTHERS = 3  # lines of a fight's summary, after the party's
START_FIGHT = Button("Start the fight", StartAnyFight())


@describe.register
def _round_began(event: RoundBegan, view: View) -> Pieces:
    yield turn_line(f"Round {event.round}.")


@describe.register
def _turn_began(event: TurnBegan, view: View) -> Pieces:
    one, name = event.combatant, team(view.game, event.side)
    yield Accent.FOES if event.side == "foes" else Accent.PARTY
    if one and event.still:
        yield turn_line(f"It is still {one.name}'s turn.")
    elif one:
        yield turn_line(f"{one.name} is next.", (one.borrower or one.player) if TURN_PINGS.of(view.game) else None)
    elif any(one.health.down for one in view.among(view.game.on(event.side))):
        fallen = f"{name} is" if name else "The party is" if event.side == "party" else "The foes are"
        yield turn_line(f"{fallen} down. /fight end finishes the fight, or /next plays on.")
    elif name:
        yield turn_line(f"{name} is away: /next passes the turn.")
    else:
        side = "The party's" if event.side == "party" else "The foes'"
        yield turn_line(f"{side} turn, with nobody to take it: /next passes it.")


@describe.register
def _order_stated(event: OrderStated, view: View) -> Pieces:
    if view.game.duel:
        yield Line(f"The order: {versus(view.game)}", keep=True)
        return
    party = event.party
    if event.next_fight:  # after a friendly fight, the fallen are up again
        party = tuple(view.game.find(one.id) or one for one in party)
    leader = next((one for one in party if one.standing), party[0])
    order = [
        one.name + (" (away)" if one.away else "") + (f" ({one.health.condition})" if one.health.down else "")
        for one in party
    ]
    if not (view.game.fight or party[0].standing):  # who leads depends on who is up again by then
        yield Line(f"The order for the next fight: {', '.join(order)}", keep=True)
        return
    leads = f"{leader.name} leads the {'next fight' if event.next_fight else 'party'}"
    if not party[1:]:
        yield Line(f"{leads}.", keep=True)
    elif leader is party[0]:
        yield Line(f"{leads}, then {', '.join(order[1:])}", keep=True)
    else:
        yield Line(f"{leads}: {', '.join(order)}", keep=True)


@describe.register
def _side_initiative(event: SideInitiative, view: View) -> Pieces:
    ours, theirs = (team(view.game, side) or side for side in SIDES)
    name = team(view.game, event.first) or ("The party" if event.first == "party" else "")
    first = f"{name} goes first" if name else "The foes go first"
    if view.game.is_surprised(event.first):  # they go first only from round 2
        first = f"{name} wins initiative" if name else "The foes win initiative"
    for place, (party, foes) in enumerate(event.rolls, 1):
        verdict = first if place == len(event.rolls) else "A tie, rolled again"
        dice = f"{ours} {summed(party, event.party_bonus)}, {theirs} {summed(foes, event.foe_bonus)}"
        yield Line(f"{verdict}: {dice}", short=verdict, small=f"d20: {dice}")


@describe.register
def _fight_ended(event: FightEnded, view: View) -> Pieces:
    look, tallies = presenter(view), sorted(event.fight.tallies.values(), key=lambda tally: -tally.dealt)
    name = f": {event.fight.name}" if event.fight.name else ""
    yield Folded(Line(f"Fight {event.fight.number} ends in round {event.fight.round}{name}", "headline"), Summary())
    if won := event.winners:
        yield Line(f"{listed(one.name for one in won)} {'win' if won[1:] else 'wins'}.", keep=True)
    elif won is not None:
        yield Line("Neither side has won.", keep=True)
    party = [event.fight.tallies[one.id] for one in view.party if one.id in event.fight.tallies]
    others = [tally for tally in tallies if tally not in party]
    if others[_MOST_OTHERS:]:
        lesser = [event.fight.tallies.get(key) for key in event.numbered]
        others.sort(key=lambda tally: (tally in lesser, -tally.dealt - tally.taken))
        rest = others[_MOST_OTHERS - 1 :]
        dealt, taken, crits = map(sum, zip(*((one.dealt, one.taken, one.crits) for one in rest), strict=True))
        others[_MOST_OTHERS - 1 :] = [Tally(f"{len(rest)} others", dealt, taken, crits)]
    for heading, some in (("Party", sorted(party, key=lambda tally: -tally.dealt)), ("Everyone else", others)):
        yield from [Line(heading, "heading")] if party and others else []
        yield from (_tally(look, tally, event.unit) for tally in some)
    best = max(tallies, key=lambda tally: tally.biggest, default=None)
    if best and best.biggest:
        amount = look.amount(best.biggest, event.unit)
        yield Line(f"Biggest hit: {best.name}, {amount}", keep=True, symbol="crit", stress=amount)


def _tally(look: Presenter, tally: Tally, unit: str) -> Line:
    """Omit zeros: damage that the GM deals a foe in secret is not counted, so "took 0" might be untrue."""
    figures = (
        f"dealt {look.amount(tally.dealt, unit)}" if tally.dealt else "",
        f"landed {counted(tally.crits, 'crit')}" if tally.crits else "",
        f"took {look.amount(tally.taken, unit)}" if tally.taken else "",
    )
    said = ", ".join(filter(None, figures))
    return Line(f"{tally.name}: {said}", short=tally.name, small=said)
