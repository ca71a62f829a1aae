"""Whatever is played, a table reads only its own system's words, no stored name, and no slash syntax from a form."""

import re
from dataclasses import replace
from itertools import product

import pytest

from bot.cogs import commands
from bot.cogs.help.topics import topics_for
from bot.commands.panels import Press
from bot.commands.suggest import Typing, suggestions
from bot.service.button_ids import decode_request
from bot.service.undo import Undo
from bot.terminal.inputs import inputs_of
from rules.actions.game import StartGame
from rules.core.action import Action
from tests.properties.test_layout import use_a_control
from tests.properties.walk import CHANNEL, GM, PLAYERS, Walk

D20 = r"combat advantage|Second Wind|"
D20 += r"\bAC\b|fortitude|reflex|half on miss|Action Point|Defaults.*Will \d+\b(?! for)"
STRIKES = (
    r"\bstrikes?\b(?! or pass)|\bcombos?\b|sweet spot|critical (miss|fail)"
    r"|crit (multiplier|x)|roll table|\barmor\b"
)
BOXES = r"\bbox(es)?\b|soft hit|\bflank|opportunity|insubstantial|damage (threshold|multiples)|/position"
SKILL = r"\bdeclar|class HP|\btriggers? for|sneak attack|/round|/trigger"
FOREIGN = {
    "strikes": rf"{D20}|{BOXES}|{SKILL}|surge|\b(defender|striker|controller|minion)\b",
    "boxes": rf"{STRIKES}|{SKILL}|foe health",
    "skill": rf"{STRIKES}|{BOXES}|carry order",
}
STORED_NAME = r"\b[a-z]+_[a-z_]+\b(?!:)|\b[Ii]n (strikes|boxes|skill)\b|armor per strike|more armor"
SLASH_SYNTAX = r"\b(?!https)[a-z_]+:[^\s/]|the options? "
# The other systems may be chosen, and a table may take up surges.
OFFERS = r"Play (Strikes|Hit boxes|Skill Combat)|To take up 4e's healing surges.*|Goblin Cutter Level 1 Minion"
OWN_COMMANDS = ("declare", "round", "position", "combo")  # each is refused outside its system
SLIPS = ["0", "99999999", "lots", "2d6 heal", "d6+str", "d6 dazed", "hp 30", "lvl 3", "healer", "d8", "heal 5", "a, b"]


def shown(reply):
    """All the words of a reply."""
    for message in (reply.public, reply.private, *reply.cards):
        yield from (line.text for line in message.written)
        yield from (f"{button.label} {button.about}" for button in message.buttons)
        for menu in message.menus:
            yield from (menu.label, *(f"{one.label} {one.about}" for one in menu.options))
    for field in reply.form.fields if reply.form else ():
        yield from (field.label, field.example, field.value, *(one.label for one in field.options))


def faults(pattern, texts):
    return {text for text in texts if re.search(pattern, re.sub(OFFERS, "", text))}


def wrong_words(system, texts):
    return faults(f"(?i:{FOREIGN.get(system, STORED_NAME)})|{STORED_NAME}", texts)


def _changes_system(request):
    return isinstance(request, Press) and isinstance(decode_request(request.pressed), StartGame)


class OwnWalk(Walk):
    """A table that itself types no other system's words or commands, since a reply may repeat those."""

    async def set_up(self, system):
        self.system = system
        self.texts = {key: [text for text in texts if self.is_own(text)] for key, texts in self.texts.items()}
        await self.run(GM, "game start", system=system)
        for player in PLAYERS:
            await self.run(player, "char set", hp=40)
            await self.run(player, "power set", name="Jab", damage="d8+2")
        await self.run(PLAYERS[0], "power set", name="Mend", damage="d6", traits="heal, minor")
        await self.run(GM, "foe add", name="Imp", count=3, hp=30)

    def note(self, member, reply):
        """Leave out the panel's buttons that change the system."""
        kept = (button for button in reply.private.buttons if not _changes_system(button.request))
        reply.private.buttons = list(kept)
        return super().note(member, reply)

    def is_own(self, text):
        return not wrong_words(self.system, [text]) and not re.search("vs will|rank|fumble|crit /", text)

    async def choose(self):
        while True:
            move = await super().choose()
            request = move.button.request if move.button else commands()[move.command].request(move.options)
            typed = f"/{move.command} {move.options}".replace("hp_dice", "")
            elsewhere = getattr(request, "system", None) or getattr(request, "playing", None)
            if elsewhere in (None, self.system) and self.is_own(typed) and not self._is_foreign(move):
                return move

    def _is_foreign(self, move):
        return (move.command, self.system) in {("rules table", "boxes"), ("rules table", "skill")} or (
            move.command == "odds" and "with" in move.options
        )


async def test_random_play_shows_only_this_systems_words(store, system, seed):
    walk, wrong, forms = OwnWalk(store, seed, without=("game import", "game delete", "luck")), set(), 0
    await walk.set_up(system)
    for step in range(400):
        if step % 100 == 30:
            await walk.run(GM, "fight start")
        move, reply = await walk.step()
        for _ in range(4):
            wrong |= wrong_words(system, shown(reply))
            was_form = reply.form
            if not (reply := await use_a_control(walk, move.member, reply)):
                break
            if was_form and any(button.label == "Back to the form" for button in reply.private.buttons):
                forms += 1
                wrong |= faults(SLASH_SYNTAX, (line.text for line in reply.private.written))
    assert not wrong, "\n".join(wrong)
    assert forms and (await store.load(CHANNEL)).game.system == system


async def test_help_settings_and_suggestions_show_only_this_systems_words(store, system):
    walk = OwnWalk(store, 0)
    await walk.set_up(system)
    texts = [text for name in ("game settings", "rules show") for text in shown(await walk.run(GM, name))]
    for topic in topics_for(system):
        texts += shown(await walk.run(GM, "help", topic=topic))
    context = await walk.service.look(walk.call(GM))
    for command in commands().values():
        for option in command.options.values():
            for typed in (
                ("", *"abcdefhiorsw") if option.suggest and command.name.split()[0] not in OWN_COMMANDS else ()
            ):
                texts += await suggestions(option.suggest, Typing(context, typed, {}))
    wrong = wrong_words(system, texts)
    assert not wrong, "\n".join(wrong)


async def every_page(walk, member, replies):
    """These replies, and all that their buttons and menus lead to without changing the game."""
    seen = set()
    for reply in replies:
        yield reply
        taps = [(button, {}) for message in (reply.public, reply.private) for button in message.buttons]
        taps += [(menu, {menu.key: (one.value,)}) for menu in reply.private.menus for one in menu.options]
        for control, inputs in taps:
            if (
                not isinstance(control.request, Action | Undo | Press)
                and (key := (repr(control.request), str(inputs))) not in seen
            ):
                seen.add(key)
                replies.append(await walk.service.press(replace(walk.call(member), inputs=inputs), control.id))


def _something(field):
    return (field.options[0].value if field.options else field.value or "Zed",)


@pytest.mark.slow
@pytest.mark.parametrize("member", [GM, PLAYERS[0]])
async def test_every_form_speaks_of_its_fields_and_this_system(store, system, member):
    walk, wrong, forms, refused = OwnWalk(store, 0), set(), {}, 0
    await walk.set_up(system)
    for fighting in (False, True):
        if fighting:
            await walk.run(GM, "fight start")
        starts = [await walk.run(member, name) for name in ("help", "char show", "board")]
        async for reply in every_page(walk, member, starts):
            wrong |= wrong_words(system, shown(reply))
            if reply.form:
                forms.setdefault((type(reply.form.request), *(one.label for one in reply.form.fields)), reply.form)
        for form in forms.values():
            needed = {one.key: _something(one) for one in form.fields if one.required}
            usual = inputs_of(form.fields) | needed
            for key, slip in product([one.key for one in form.fields if not one.options], SLIPS):
                reply = await walk.service.press(replace(walk.call(member), inputs=usual | {key: (slip,)}), form.id)
                if any(button.label == "Back to the form" for button in reply.private.buttons):
                    refused += 1
                    wrong |= faults(f"{SLASH_SYNTAX}|{STORED_NAME}", shown(reply))
                elif reply.public:
                    await walk.run(GM, "undo")
    assert not wrong, "\n".join(wrong)
    assert len(forms) > 1 and refused > len(SLIPS)
