"""The board, its buttons, and health in hits."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.cogs.attacks.buttons import MORE
from bot.cogs.attacks.panel import Aim
from bot.cogs.skill.form import DeclareForm
from bot.cogs.skill.phrases import arithmetic, brief, hits, plan, rows, who
from bot.replies.board import DONE, NOW, OUT, WAITING, Row, entries, entry, side_heading
from bot.replies.presenter import PRESENTERS, Presenter
from bot.replies.reply import Button, Line
from rules.core.action import Attack, Next
from rules.core.game import SIDES, Combatant
from rules.core.health import Health
from rules.core.view import View
from rules.dnd4e.stats import DEFENCES
from rules.systems.skill.hits import HITS, LAST_PRINTED_LEVEL, base_damage, class_hp, full_hits, hit_rows
from rules.systems.skill.order import RollRound
from rules.systems.skill.passing import PassTrigger
from rules.systems.skill.pausing import awaited, offers
from rules.systems.skill.resolve import ResolveRound
from rules.systems.skill.state import Declaration, has_action_left, may_declare, state, triggers_of, unready
from rules.systems.skill.taps import Ready, SameAgain
from rules.systems.skill.trigger import FireTrigger

UNSURE = "?"
_MOST_OFFERS = 5  # the most buttons shown; Trigger reaches the rest


def in_sight(view: View, keys: Iterable[int]) -> list[Combatant]:
    """Return the combatants with these ids whom the viewer can see."""
    return view.among(view.game.combatants[key] for key in keys)


def anyone_may_declare(view: View) -> bool:
    return any(may_declare(view.game, one) for one in view.combatants)


def waiting_lines(view: View) -> Iterator[Line]:
    """Say who has yet to declare or press Ready before the roll."""
    declared, waiting = state(view.game).declared, view.among(unready(view.game))
    if silent := [one for one in waiting if one.id not in declared]:
        yield Line(f"Still to declare: {who(silent)}", keep=True)
    if unsure := [one for one in waiting if one.id in declared]:
        yield Line(f"Not Ready since the change: {who(unsure)}", keep=True)
    if not anyone_may_declare(view):
        yield Line("Nobody can declare. The GM taps Next round.", keep=True)
    elif not waiting:
        yield Line("Everyone is Ready for the GM to roll.", keep=True)


def pause_line(view: View) -> Line:
    """Say whom a paused round is waiting for."""
    if waiting := awaited(view.game):
        return Line(f"Paused: {who(waiting)} may fire a trigger first. The GM's Resolve goes on.", keep=True)
    return Line("Paused. The GM's Resolve goes on.", keep=True)


def _pause_buttons(view: View) -> Iterator[Button]:
    offered = offers(view.game)
    several = len({one.id for one, _ in offered}) > 1
    for one, place in offered[:_MOST_OFFERS]:
        label = f"{one.name if several else 'Fire'}: {brief(triggers_of(view.game, one)[place])}"
        yield Button(label, FireTrigger(actor=one.id, which=place, choose=True), "main")
    if offered:
        yield Button("Pass", PassTrigger())
        yield Button("Pass all round", PassTrigger(for_the_round=True), tucked="board")


def _declaring_buttons(view: View) -> Iterator[Button]:
    """The main one is Roll once all are Ready, Same again while anyone can repeat themselves, and else Declare."""
    game, now = view.game, state(view.game)
    idle = (one for one in in_sight(view, now.previous) if one.id not in now.declared and one.standing)
    again = [Button("Same again", SameAgain())] if any(has_action_left(game, one) for one in idle) else []
    declare, roll = Button("Declare", DeclareForm()), Button("Roll", RollRound())
    first, *rest = (*again, declare, roll) if view.among(unready(game)) else (roll, *again, declare)
    yield from (first._replace(tone="main"), Button("Aim", Aim()))
    yield Button("Attack", Attack(choose=True), tucked="board")
    yield from (button._replace(tucked="board") for button in rest)
    due = [one for one in game.opposition if one.able and has_action_left(game, one)]
    if due[1:] and not game.is_surprised("foes"):
        yield Button("All attack", Attack(together="side"), tucked="board")
    yield Button("Ready", Ready(), tucked="panel")


def _plan(view: View, one: Combatant, declaration: Declaration) -> str:
    triggers = triggers_of(view.game, one)
    return plan(view, one, declaration) + (f" · trigger: {brief('; '.join(triggers))}" if triggers else "")


def _declaring(view: View) -> Iterator[Line]:
    now = state(view.game)
    yield from waiting_lines(view)
    for side in SIDES:
        if members := view.among(view.game.on(side)):
            yield side_heading(view, side)
        places = []
        for one in members:
            declaration, ready = now.declared.get(one.id), one.id in now.ready
            mark = DONE if ready else UNSURE if declaration else WAITING
            detail = _plan(view, one, declaration) if declaration else "does nothing" if ready else ""
            places.append(Row(one, mark, detail))
        yield from entries(view, places)


def _resolving(view: View) -> Iterator[Line]:
    now = state(view.game)
    rolls, up = now.rolls or {}, in_sight(view, now.pending)[:1]
    if now.pause:
        yield pause_line(view)
    for one in in_sight(view, rolls):
        mark = NOW if one in up else WAITING if one.id in now.pending else OUT if one.id in now.lost else DONE
        roll = arithmetic(view, one, rolls[one.id]) if view.gm else f"rolled {rolls[one.id].total}"
        lost = ", lost" if one.id in now.lost else ""
        yield entry(view, one, mark, f"{roll}{lost} · {_plan(view, one, now.declared[one.id])}")
    if idle := [one for one in view.combatants if one.id not in rolls]:
        yield Line("No action this round", "heading")
        yield from entries(view, map(Row, idle))


class SkillPresenter(Presenter):
    sheet_stats = (*DEFENCES, "attack")
    declares_ahead = True
    character_fields = ("hp", "level", "role")
    foe_fields = ("level", "role")

    def nouns(self, unit: str) -> tuple[str, str]:
        return "hit", "hits"

    def examples(self, unit: str) -> tuple[str, str]:
        return ("2", "1, surge, or 5 temp HP, which make 1 hit") if unit == HITS else super().examples(unit)

    def amount(self, points: int, unit: str) -> str:
        return hits(points) if unit == HITS else super().amount(points, unit)

    def quantity(self, points: int, unit: str) -> str:
        return hits(points) if unit == HITS else super().quantity(points, unit)

    def gauge(self, health: Health) -> str:
        text = f"{super().gauge(replace(health, temporary=0))} {'hits' if health.unit == HITS else 'HP'}"
        return f"{text} +{health.temporary} temp" if health.temporary else text

    def defaults(self, view: View, combatant: Combatant) -> list[str]:
        given = combatant.foe or {"class_hp", "hits"} & combatant.sheet.stats.keys()
        return super().defaults(view, combatant) + ([] if given else [f"class HP {class_hp(combatant)}"])

    def sheet(self, view: View, combatant: Combatant) -> Iterator[Line]:
        if not view.knows(combatant):
            return
        sheet = combatant.sheet
        parts = () if "hits" in sheet.stats else tuple(row for row in hit_rows(combatant) if row[1])
        working = f": {rows(parts)}" if parts[1:] else ""
        beyond = f" (extrapolated past level {LAST_PRINTED_LEVEL})" if sheet.level > LAST_PRINTED_LEVEL else ""
        yield Line(f"Takes {hits(full_hits(combatant).left)}{working}. Base damage {base_damage(sheet.level)}{beyond}")

    def turn(self, view: View) -> str:
        now = state(view.game)
        if now.rolls is None:
            return "declaring"
        up = in_sight(view, now.pending)
        return f"{up[0].name} goes next" if up else "resolved"

    def board(self, view: View) -> Iterator[Line]:
        return _declaring(view) if state(view.game).rolls is None else _resolving(view)

    def buttons(self, view: View) -> Iterator[Button]:
        now = state(view.game)
        if now.rolls is None and anyone_may_declare(view):
            yield from _declaring_buttons(view)
            return
        yield from _pause_buttons(view)
        if left := in_sight(view, now.pending):
            resolve = Button("Resolve", ResolveRound())
            yield resolve._replace(tucked="board") if offers(view.game) else resolve._replace(tone="main")
            if len(left) > 1:
                yield Button("Step", ResolveRound(steps=1), tucked="board")
        else:
            yield Button("Next round", Next(), "main")
            if in_sight(view, now.lost):
                yield Button("Force", ResolveRound(force=True), tucked="board")
        if any(triggers_of(view.game, one) for one in in_sight(view, now.rolls or ())):
            yield Button("Trigger", FireTrigger(choose=True), tucked="board")
        yield MORE


PRESENTERS["skill"] = SkillPresenter()
