from io import StringIO

import pytest
from rich.text import Text

from bot.cogs.attacks.panel import Aim
from bot.replies.reply import Accent, Bar, Button, Line, public, turn_line, with_dice
from bot.terminal.screen import Screen


class Terminal(StringIO):
    def isatty(self):
        return True


def shown(output, look):
    reply = public(
        Accent.CRIT,
        Line("Ana attacks [bold]Imp\x1b[2J: 35 damage", "headline", symbol="crit"),
        with_dice("Imp: 3", "d10: 9"),
        Line("Ana: 1/40", "status", bar=Bar(1, 40)),
        Line("竜: 1.5/3", "status", bar=Bar(1.5, 3, boxes=True)),
        turn_line("Bryn is next."),
        Button("Undo", Aim(page=1), aside=True),
        Button("Attack", Aim(), about="Greataxe at Imp"),
    )
    reply.public.look = look
    Screen(output).show(reply, "ana")
    return Text.from_ansi(output.getvalue()).plain.splitlines()


def test_a_terminal_gets_a_card():
    assert shown(Terminal(), "cards") == [
        "  ▌ ★ Ana attacks [bold]Imp[2J: 35 damage",
        "  ▌ Imp: 3  d10: 9",
        "  ▌ Ana: 1/40  ▰▱▱▱▱▱▱▱▱▱",
        "  ▌ 竜: 1.5/3  ■◧□",
        "  ▌",
        "  ▌ Bryn is next.",
        "  ▌ [Attack] Greataxe at Imp    [Undo]",
    ]


@pytest.mark.parametrize(("output", "look"), [(Terminal, "plain"), (StringIO, "cards")])
def test_a_pipe_or_the_plain_look_gets_text_alone(output, look):
    assert shown(output(), look) == [
        "  Ana attacks [bold]Imp[2J: 35 damage",
        "  Imp: 3 (d10: 9)",
        "  Ana: 1/40 竜: 1.5/3 Bryn is next.",
        "  [Undo] [Attack]",
    ]
