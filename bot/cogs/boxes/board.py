"""The boxes, the board and its buttons."""

from collections.abc import Iterator, Sequence
from typing import Literal

from bot.cogs.attacks.buttons import MORE, aim_button, attack_button, usual_moves
from bot.replies.board import Row, entries, side_turn, turn_mark
from bot.replies.presenter import PRESENTERS, Presenter
from bot.replies.reply import Bar, Button, Line
from rules.core import sides
from rules.core.action import Attack, Next
from rules.core.game import Combatant, Game, other
from rules.core.health import Health
from rules.core.usage import must_choose
from rules.core.view import View, team
from rules.dnd4e.stats import DEFENCES
from rules.systems.boxes import holding, initiative
from rules.systems.boxes.attack import Opportunity
from rules.systems.boxes.hits import HIT, UNIT
from rules.systems.boxes.position import CLOSING, Position, may_flank
from rules.systems.boxes.state import state
from rules.systems.boxes.turns import current, has_action, has_turn_coming


def figure(halves: int) -> str:
    """Write a number of halves as `0`, `½`, `1` or `1½`."""
    whole, half = divmod(halves, HIT)
    return f"{whole or ''}½" if half else str(whole)


def hits(halves: int) -> str:
    return f"{figure(halves)} {'hit' if 0 < halves <= HIT else 'hits'}"


def boxes(halves: int) -> str:
    return f"{figure(halves)} {'box' if 0 < halves <= HIT else 'boxes'}"


def drawn(health: Health) -> str:
    """Draw the boxes as `XX/|000`, with the bar at the bloodied mark, rounded up to a whole box."""
    count = (health.maximum or 0) // HIT
    whole, half = divmod(health.lost, HIT)
    row, mark = ("X" * whole + "/" * half).ljust(count, "0"), (count + 1) // 2
    return f"{row[:mark]}|{row[mark:]}" if count > 1 else row


_MOST_COMING = 4
_MOST_OPPORTUNITIES = 6  # the most buttons shown; any further attacks must be typed


def opportunity_buttons(chances: Sequence[tuple[Combatant, Combatant]]) -> Iterator[Button]:
    """A button for each provoker and taker."""
    several = len({provoker.id for provoker, _ in chances}) > 1
    for provoker, taker in chances[:_MOST_OPPORTUNITIES]:
        whom = f" on {provoker.name}" if several else ""
        yield Button(f"Opportunity: {taker.name}{whom}", Opportunity(actor=taker.id, target=provoker.id), "danger")


def _temporary(health: Health) -> str:
    return f" +{figure(health.temporary)} temp" if health.temporary else ""


class BoxesPresenter(Presenter):
    sheet_stats = (*DEFENCES, "attack")
    character_fields = ("level", "role", "damage")
    foe_fields = ("level", "role")

    def nouns(self, unit: str) -> tuple[str, str]:
        return "hit", "hits"

    def health_nouns(self, unit: str) -> tuple[str, str]:
        return ("box", "boxes") if unit == UNIT else super().health_nouns(unit)

    def examples(self, unit: str) -> tuple[str, str]:
        return ("1, 0.5 or 1 fire", "1, 0.5, surge or 1 temp") if unit == UNIT else super().examples(unit)

    def amount(self, points: int, unit: str) -> str:
        return hits(points) if unit == UNIT else super().amount(points, unit)

    def quantity(self, points: int, unit: str) -> str:
        return boxes(points) if unit == UNIT else super().quantity(points, unit)

    def gauge(self, health: Health) -> str:
        lone = health.maximum == HIT and not health.lost  # drawn, it would read as the number 0
        return (boxes(HIT) if lone else drawn(health)) + _temporary(health)

    def bar(self, view: View, combatant: Combatant) -> Bar | None:
        health = combatant.health
        return Bar(health.left / HIT, health.maximum // HIT, boxes=True) if health.maximum else None

    def figures(self, health: Health) -> str:
        return f"{figure(health.left)}/{figure(health.maximum or 0)}{_temporary(health)}"

    def sheet(self, view: View, combatant: Combatant) -> Iterator[Line]:
        halves = combatant.health.maximum or 0
        yield Line(f"{boxes(halves)}, bloodied at {figure(halves // 2)}")

    def foes_turn(self, view: View) -> bool:
        up = current(view.game)
        return up is not None and up.side == "foes"

    def turn(self, view: View) -> str:
        if by_side := state(view.game).sides:
            return side_turn(view, by_side)
        up = current(view.game)
        return f"{up.name}'s turn" if up else "nobody can act"

    def board(self, view: View) -> Iterator[Line]:
        now = state(view.game)
        if now.turns is None:
            return
        everyone = _in_turn_order(view)
        if now.held:
            yield Line(holding.waiting_text(view.game), keep=True)
        if coming := _coming(view, everyone):
            yield Line(f"Then {', '.join(one.name for one in coming)}", "hint", keep=True)
        totals = {place.combatant: place.total for place in now.initiative.order} if now.initiative else {}
        for title, in_melee in (("In melee", True), ("Out of melee", False)):
            if group := [one for one in everyone if (one.id in now.melee) == in_melee]:
                yield Line(title, "heading", keep=True)
            rows = []
            for one in group:
                details = ["flanking"] if one.id in now.flanking else []
                if view.game.duel and everyone[2:]:
                    details.append(team(view.game, one.side, whole=True))
                if view.game.is_surprised(one.side):
                    details.append("surprised")
                mark = turn_mark(one, now.turns.current, now.turns.acted)
                rows.append(Row(one, mark, ", ".join(details), f"init {totals[one.id]}" if one.id in totals else ""))
            yield from entries(view, rows)

    def buttons(self, view: View) -> Iterator[Button]:
        game, now, up = view.game, state(view.game), current(view.game)
        if now.held:
            users = (game.combatants[held.user] for held in now.held)
            yield from opportunity_buttons(
                [(user, one) for user in users for one in holding.interrupters(game, user.id)]
            )
            yield from (Button("Pass", holding.PassOpportunity()), MORE)
            return
        if up is None:
            yield from [Button("End turn", Next(), "main")] if now.sides else []
            yield MORE
            return
        done, end_turn = not has_action(game, up), Button("End turn", Next(who=up.id))
        attacks = not done and bool(view.enemies(up) or not view.among(game.on(other(up.side))))
        yield from usual_moves(up, *(_attack_buttons(view, up) if attacks else [end_turn]))
        if not done:
            yield aim_button(up, attacks)
        else:  # whether a foe has a lesser power or an Action Point is its secret
            yield aim_button(up) if up.foe or any(power.action != "standard" for power in up.sheet.powers) else MORE
        if up.id not in now.melee:
            yield Button("Enter melee", Position(change="enter", who=up.id), tucked="board")
        else:
            yield Button("Leave melee", Position(change="leave", who=up.id), tucked="board")
            if up.id not in now.flanking and may_flank(game, up):
                yield Button("Flank", Position(change="flank", who=up.id), tucked="board")
        if attacks:
            yield end_turn._replace(tucked="board")
        if not up.foe and not done and _someone_follows(game):
            yield Button("Go later", Next(who=up.id, later=True), tucked="panel")


PRESENTERS["boxes"] = BoxesPresenter()


def _attack_buttons(view: View, up: Combatant) -> Iterator[Button]:
    together: Literal["group", "side"] = "side" if state(view.game).sides else "group"
    beside = (one for one in view.foes if one.side == up.side)
    mob = [one for one in beside if one.able and (together == "side" or one.group == up.group)]
    if up.foe and sum(has_turn_coming(view.game, one) for one in mob) > 1:
        yield Button("All attack", Attack(actor=up.id, together=together))
    far = up.id not in state(view.game).melee
    if far and not view.knows(up):  # a foe's reach is its secret, so its button cannot say whether it closes in
        yield attack_button(view, up, (CLOSING,))
    elif far and up.sheet.default_power.at_arms_length and not must_choose(up):
        attack = attack_button(view, up, (CLOSING,))
        yield attack._replace(about=", ".join(filter(None, (attack.about, "closing to melee"))))
    else:
        yield attack_button(view, up)


def _someone_follows(game: Game) -> bool:
    now = state(game)
    if now.sides:
        return len(sides.waiting(game, now.sides)) > 1
    return bool(now.initiative and initiative.waiting(game, now.initiative))


def _in_turn_order(view: View) -> list[Combatant]:
    now = state(view.game)
    if now.initiative:
        places = {place.combatant: at for at, place in enumerate(now.initiative.order)}
        return sorted(view.combatants, key=lambda one: places.get(one.id, len(places)))
    first = now.sides.first if now.sides else "party"
    return view.among(view.game.on(first) + view.game.on(other(first)))


def _coming(view: View, everyone: list[Combatant]) -> list[Combatant]:
    """List who takes the next few turns, since grouping the board by melee obscures the order."""
    game, now, up = view.game, state(view.game), current(view.game)
    if up is None or now.turns is None:
        return []
    later = everyone[everyone.index(up) :] if now.initiative else everyone
    due = [one for one in later if one is not up and one.id not in now.turns.acted and not game.is_surprised(one.side)]
    if now.sides and now.sides.side != now.sides.first:
        due = [one for one in due if one.side == up.side]
    turns = {one.id: one for one in due + everyone if one.able}
    return [one for one in turns.values() if one is not up][:_MOST_COMING]
