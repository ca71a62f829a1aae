"""How plain d20 looks."""

from collections.abc import Iterator

from rules.systems.d20.system import ARMOUR, Swung, turns_of

from bot.replies.board import side_board, side_turn
from bot.replies.presenter import PRESENTERS, Presenter
from bot.replies.reply import Button, Line, Pieces, describe
from rules.core.action import Attack, Next
from rules.core.view import View
from rules.systems import SYSTEMS


class D20Presenter(Presenter):
    sheet_stats = (ARMOUR.name,)

    def turn(self, view: View) -> str:
        turns = turns_of(view.game)
        return side_turn(view, turns) if turns else ""

    def board(self, view: View) -> Iterator[Line]:
        if turns := turns_of(view.game):
            yield from side_board(view, turns)

    def buttons(self, view: View) -> Iterator[Button]:
        for up in SYSTEMS["d20"].acting(view.game):
            yield Button("Attack", Attack(actor=up.id), "main")
        yield Button("End turn", Next())


PRESENTERS["d20"] = D20Presenter()


@describe.register
def _swung(event: Swung, view: View) -> Pieces:
    for swing in event.swings:
        result = "miss" if swing.damage is None else f"{swing.damage} damage"
        yield Line(f"{event.attacker.name} attacks {swing.target.name}: {result}", "headline")
        armour = f" {ARMOUR.of(swing.target.sheet)}" if view.knows(swing.target) else ""
        yield Line(f"d20: {swing.face} against armour{armour}")
