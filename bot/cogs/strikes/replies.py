"""Strikes: attacks, combos and their cards."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from bot.cogs.attacks.buttons import MORE, aim_button, attack_button, usual_moves
from bot.cogs.attacks.replies import attack_headline
from bot.cogs.strikes.roll_table import RollTableForm
from bot.cogs.strikes.teaching import STATED, rules_card, strikes_in_words, taught
from bot.replies.board import side_board, side_turn
from bot.replies.phrases import attack_marks, changes, several
from bot.replies.presenter import PRESENTERS, Presenter
from bot.replies.reply import (
    CHANGED_CARDS,
    Button,
    CardMark,
    Line,
    Message,
    Pieces,
    Symbol,
    Title,
    describe,
    portrait,
    turn_line,
    with_dice,
)
from rules.core.action import Attack, Next
from rules.core.conditions import Condition
from rules.core.game import Combatant, Game, other
from rules.core.health import HIT_POINTS
from rules.core.names import listed
from rules.core.power import Power
from rules.core.settings import TURN_PINGS
from rules.core.sides import current, waiting
from rules.core.view import View
from rules.dnd4e.conditions import ADVANTAGE, DISADVANTAGE, STRIKES, written
from rules.systems import SYSTEMS
from rules.systems.strikes.attack import Part, Share, Struck
from rules.systems.strikes.combo import (
    CancelCombo,
    Combo,
    DeclineCombo,
    JoinCombo,
    LeaveCombo,
    RollCombo,
)
from rules.systems.strikes.combo_card import CardClosed, CardShown, holding_up, rolls_itself, showing, unanswered
from rules.systems.strikes.dealing import damage_of
from rules.systems.strikes.house_rules import DEFAULT_DAMAGE, STRIKE_TABLE, TO_HIT, HouseRules
from rules.systems.strikes.modifiers import TO_HIT_CONDITIONS
from rules.systems.strikes.state import state
from rules.systems.strikes.strike import Strike

_MOST_LINKS = 6  # a longer chain of crits goes on one line


class StrikesPresenter(Presenter):
    rules_forms: ClassVar = {STRIKE_TABLE.name: Button("Roll table", RollTableForm(), "main")}
    stated_settings = STATED
    rolls_to_hit = False

    def attack(self, power: Power) -> list[str]:
        return ["no damage" if power.deed == "no damage" else str(damage_of(power))]

    def taught(self, game: Game) -> dict[str, str]:
        return taught(HouseRules.of(game))

    def rules(self, game: Game) -> Pieces:
        return rules_card(game)

    def odds_hints(self, game: Game, powers: Sequence[Power]) -> Iterator[str]:
        changing = any((power.bonus and not power.name) or power.one_of(TO_HIT_CONDITIONS) for power in powers)
        if changing and not TO_HIT.of(game):
            yield "While the setting to hit is off, a bonus and advantage are left out."

    def defaults(self, view: View, combatant: Combatant) -> list[str]:
        return [] if combatant.sheet.damage or combatant.sheet.default_power.damage else [f"damage {DEFAULT_DAMAGE}"]

    def foes_turn(self, view: View) -> bool:
        turns = state(view.game).turns
        return turns is not None and turns.side == "foes"

    def turn(self, view: View) -> str:
        turns = state(view.game).turns
        if held := holding_up(view.game):
            return f"a combo waits for {listed((one.name for one in held[1]), most=4)}"
        return side_turn(view, turns) if turns else ""

    def board(self, view: View) -> Iterator[Line]:
        if turns := state(view.game).turns:
            yield from side_board(view, turns)

    def buttons(self, view: View) -> Iterator[Button]:
        turns = state(view.game).turns
        up = current(view.game, turns) if turns else None
        due = waiting(view.game, turns) if turns else []
        end_turn = Button("End turn", Next(who=up.id if up else None))
        if up is None:
            yield from (end_turn._replace(tone="main"), MORE)
            return
        if view.enemies(up) or not view.among(view.game.on(other(up.side))):
            together = Button("All attack", Attack(actor=up.id, together="side"))
            mob = [together] if up.foe and sum(one.foe for one in due) > 1 else []
            yield from usual_moves(up, *mob, attack_button(view, up))
            yield aim_button(up)
            yield Button("Combo", Combo(actor=up.id), tucked="board")
            yield end_turn._replace(tucked="board")
        else:
            yield from usual_moves(up, end_turn)
            yield aim_button(up, attacks=False)
        if due[1:] and not up.foe:
            yield Button("Go later", Next(who=up.id, later=True), tucked="panel")


PRESENTERS["strikes"] = StrikesPresenter()


def _weapon(power: Power) -> str:
    return ", ".join(filter(None, (power.name, str(damage_of(power)))))


def _working(strike: Strike, alone: bool) -> str:
    """A strike's dice, in brackets unless they are one number or stand alone."""
    rolls = strike.rolls
    texts = [roll.working + (", counts as 0" if roll.total < 0 else "") for roll in rolls]
    if rolls[1:]:
        texts = [f"({text})" if roll.total < 0 else text for roll, text in zip(rolls, texts, strict=True)]
    simple = not rolls[1:] and rolls[0].simple and rolls[0].total >= 0
    return " + ".join(texts) if alone or simple else f"({' + '.join(texts)})"


def _term(strike: Strike, alone: bool) -> str:
    """A strike in the sum of them all. A crit's dice are on the chain's line."""
    return str(strike.damage) if strike.critical else _working(strike, alone)


def _sum(part: Part) -> str:
    strikes = part.flurry.strikes
    return " + ".join(_term(strike, len(strikes) == 1) for strike in strikes)


def _links(part: Part) -> Iterator[Line]:
    """Each crit, with the chain's die that led to it, and the die that broke the chain."""
    for strike in part.flurry.strikes:
        chain = "" if strike.chain is None else f"chain {strike.chain}, "
        if strike.critical:
            working = f"{_working(strike, alone=False)} x {part.modifiers.multiplier}"
            yield Line(f"{chain}crit {working} = {strike.damage}", symbol="crit", stress=str(strike.damage))
        elif chain:
            yield Line(f"{chain}broken", "dice")


def _chain(part: Part) -> str:
    """The same on one line: `crit 4 x 4 = 16; chain 8, crit 2 x 4 = 8; chain 3, broken`."""
    return "; ".join(link.text for link in _links(part))


def _attack_roll(part: Part, rules: HouseRules) -> str:
    """The die and what moved it: `d10: 4`, or `d10: 7 and 3, advantage keeps 7 + 1 (bonus) = 8`."""
    flurry, modifiers, entry = part.flurry, part.modifiers, rules.table[part.flurry.face - 1]
    text = f"d{rules.die}: {flurry.faces[0]}"
    if modifiers.edge:
        text += f" and {flurry.faces[1]}, {ADVANTAGE if modifiers.edge > 0 else DISADVANTAGE} keeps {flurry.face}"
    steps = (("bonus", modifiers.bonus), ("defences", -min(share.guard for share in part.shares)))
    if changes(steps) and not (entry.critical or entry.fumble):
        text += f"{changes(steps)} = {flurry.face + sum(change for _, change in steps)}"
    return text


def _flurry(part: Part, event: Struck, view: View) -> Iterator[Line]:
    strikes, roll = part.flurry.strikes, _attack_roll(part, event.rules)
    if part.power.deed == "no damage":
        name = part.power.name if view.knows(part.attacker) else ""
        yield Line(f"{roll}{f' ({name})' if name else ''}", "dice")
        return
    head = f"{roll}, {strikes_in_words(len(strikes))}"
    if strikes:
        head += f"{_more_strikes(part)} ({_weapon(part.power)})"
    text = f"{head}: {_sum(part)}" if strikes else head
    yield Line(text, "dice")
    if (crits := part.flurry.crits) > 1:
        cheer = f"A chain of {crits} crits!"
        yield Line(cheer, symbol="chain", stress=cheer)
    if crits > _MOST_LINKS:
        yield Line(_chain(part), "dice")
    elif crits:
        yield from (link._replace(text=link.text[0].upper() + link.text[1:]) for link in _links(part))
    yield from (Line(change, "dice") for change in _adjustments(part, view))


def _more_strikes(part: Part) -> str:
    more = part.modifiers.strikes
    return f" with {written(Condition(STRIKES, more))}" if more else ""


def _adjustments(part: Part, view: View) -> Iterator[str]:
    """How the damage was changed. A foe's armor and wards are its secret, so players see only their result."""
    for share in part.shares:
        if share.target and share.count < part.flurry.count:
            yield f"{share.target.name}'s defences leave {strikes_in_words(share.count)}"
        shown, steps = share.dealt if share.target and view.knows(share.target) else share.bare
        text = f"{share.rolled}{changes(steps)} = {shown}" if steps else str(shown)
        if share.target and shown != share.damage:
            yield f"{text}, but {share.target.name} takes {share.damage}"
        elif steps:
            yield f"{share.target.name}: {text}" if share.target and part.shares[1:] else text


def _result(event: Struck, place: int) -> str:
    """What the target at this place got."""
    shares = [part.shares[place] for part in event.parts]
    if event.miss and event.miss.critical:
        return "Critical Miss"
    if not any(share.hit for share in shares):
        return "no strike" if any(part.flurry.count for part in event.parts) else "miss"
    if all(part.power.deed == "no damage" for part in event.parts):
        return "hit"
    return f"{sum(share.damage for share in shares)} damage"


def _outcome(event: Struck) -> Line:
    """What follows the word attacks: ` Imp 1: 35 damage`. Targets with the same result share it."""
    alike: dict[str, list[Share]] = {}
    for place, share in enumerate(event.parts[0].shares):
        alike.setdefault(_result(event, place), []).append(share)
    texts = []
    for result, shares in alike.items():
        whom = several([share.target for share in shares if share.target])
        figure = result + (" each" if shares[1:] and shares[0].damage else "")
        texts.append(f"{whom and ' ' + whom}: {figure}")
    return Line(";".join(texts), stress=figure if event.damage and not texts[1:] else "")


def _briefly(event: Struck, view: View, symbol: Symbol | None) -> Line:
    """One of a mob's attacks, with every die, on one line."""
    (part,), outcome = event.parts, _outcome(event)
    dice = [_attack_roll(part, event.rules) + (f", then {event.miss.face}" if event.miss else "")]
    if part.flurry.strikes:
        dice += [f"{damage_of(part.power).expression.text}: {_sum(part)}{_more_strikes(part)}", _chain(part)]
    working = " · ".join(filter(None, (*dice, *_adjustments(part, view))))
    return with_dice(f"{part.attacker.name} →{outcome.text}", working, symbol, outcome.stress)


@describe.register
def _struck(event: Struck, view: View) -> Pieces:
    first = event.parts[0]
    hit, critical = any(part.flurry.count for part in event.parts), any(part.flurry.crits for part in event.parts)
    accent, symbol = attack_marks(first.attacker, event.volley, hit, critical)
    yield accent
    if event.brief:
        yield _briefly(event, view, symbol)
        return
    yield from portrait(view, first.attacker)
    outcome = _outcome(event)._replace(symbol=None if critical else symbol)  # the chain has a crit's
    if len(event.parts) == 1:
        yield attack_headline(view, first.attacker, event.volley, outcome, event.damage, HIT_POINTS)
        yield from _flurry(first, event, view)
    else:
        yield outcome._replace(text=f"Combo{' on' if first.shares[0].target else ''}{outcome.text}", style="headline")
        for part in event.parts:
            yield Line(f"{part.attacker.name} deals {part.damage}")
            yield from _flurry(part, event, view)
        if event.rules.combo_maximum and not event.miss:
            yield Line("House rule: in a combo, every damage die counts its highest face.", "hint")
    if event.miss:
        save = event.rules.critical_miss_save
        verdict = f"under {save}" if event.miss.critical else f"{save} or more, so only a plain miss"
        yield Line(f"Second d{event.rules.die}: {event.miss.face}, {verdict}", "dice")
        if event.miss.critical and event.narrated:
            yield Line("The GM says what goes wrong.", "hint")


def _member(view: View, one: Combatant) -> int | None:
    """Whom to ping for this character."""
    return (one.borrower or one.player) if TURN_PINGS.of(view.game) else None


def _calls(view: View, invited: Sequence[Combatant]) -> Iterator[Line]:
    """Ping each member once, however many of their characters are invited."""
    for member in dict.fromkeys(filter(None, (_member(view, one) for one in invited))):
        yield turn_line(f"{listed(one.name for one in invited if _member(view, one) == member)}, are you in?", member)


@describe.register
def _card(event: CardShown, view: View) -> Pieces:
    card, everyone = event.card, view.game.combatants
    seated = [seat.combatant for seat in card.seats]
    # An edit pings nobody, so a card that goes back to its opener is closed and posted anew.
    yield CardMark(card.id, "closed" if event.stuck else "opened" if event.new else "changed")
    if (mover := everyone.get(event.mover)) and view.sees(mover):
        deed = "opens a" if event.new else "joins the" if mover.id in seated else "leaves the"
        deed = "stays out of the" if mover.id in card.declined else deed
        yield Title(f"{mover.name} {deed} combo")
    # A new card has the words from its command. Their speaker may have hidden since.
    if card.said and not event.new and all(view.sees(everyone[key]) for key in seated):
        yield from describe(card.said, view)
    yield Line(f"Combo{f' against {event.target.name}' if event.target else ''}: who is in?", "headline")
    for seat in card.seats:
        if view.sees(one := everyone[seat.combatant]):
            yield with_dice(f"✓ {one.name}", _weapon(seat.power)) if view.knows(one) else Line(f"✓ {one.name}")
    for one in view.among(everyone[key] for key in seated):
        if unfit := one.why_out or SYSTEMS[view.game.system].loses_turn(one):
            yield Line(f"{one.name} is {unfit}, but joins anyway.", "warning")
    if out := view.among(everyone[key] for key in card.declined if key in everyone):
        yield Line(f"Without {listed(one.name for one in out)}")
    if waiting := unanswered(view.game, card):
        yield Line(f"Waiting for {listed(one.name for one in waiting)}")
    if event.stuck and view.sees(opener := everyone[seated[0]]):
        yield turn_line(f"{opener.name}, this combo could not roll by itself. Tap Roll.", _member(view, opener))
    elif waiting and rolls_itself(view.game, card):
        yield Line("Tap Join or Decline. It rolls when the last has answered.", "hint")
    else:
        yield Line("Tap Join. Then the opener or the GM taps Roll.", "hint")
    if event.new:
        yield from _calls(view, waiting)
    yield Button("Join", JoinCombo(card=card.id), "main")
    if waiting:
        yield Button("Decline", DeclineCombo(card=card.id))
    yield Button("Leave", LeaveCombo(card=card.id))
    yield Button("Roll", RollCombo(card=card.id), "main")
    yield Button("Cancel", CancelCombo(card=card.id), "danger")


@describe.register
def _card_closed(event: CardClosed, view: View) -> Pieces:
    yield CardMark(event.card, "closed")
    if one := event.alone:
        yield Line(f"Nobody joins {one.name}, so the combo is off.", "status")
        up = one in SYSTEMS[view.game.system].acting(view.game)
        yield turn_line(f"It is {one.name}'s turn again." if up else f"{one.name} can act alone.", _member(view, one))
    elif not event.rolled:
        yield Line("The combo is called off.", "status")


@CHANGED_CARDS.append
def _combo_cards(view: View, before: Game) -> Iterator[Message]:
    was, now = ({card.id: card for card in state(game).cards} for game in (before, view.game))
    yield from (Message(card=CardMark(key, "closed")) for key in was if key not in now)
    for card in now.values():
        if card != was.get(card.id):
            yield Message.of(describe(showing(view.game, card), view))
