"""Cards, menus and forms as Discord carries them."""

import pytest

from bot.cogs.attacks.panel import Aim, Go
from bot.discord.messages import write_one
from bot.replies.reply import Field, Form, Line, MenuOption, Message, Reply
from bot.service.button_ids import menu_id
from bot.service.invocation import Invocation
from tests.table import labels, menus, text_of


@pytest.fixture(params=["cards", "plain"])
async def fight(request, table):
    await table.gm("game start", system="strikes")
    await table.gm("game settings", name="look", value=request.param)
    await table.ana("char set", name="Ana", hp=30)
    await table.ana("power set", name="Jab")
    await table.ana("power set", name="Sweep", damage="1d6", traits="area")
    await table.gm("foe add", name="Imp", hp=500, count=2)
    await table.gm("fight start", rolled="20 1")
    table.look = request.param
    return table


def now(table, message):
    return next(one for one in table.channel.history() if one.id == message.id)


def panels(person):
    return [message for message in person.history() if menus(message)]


async def test_a_panel_is_redrawn_in_place_and_goes_when_it_has_done_its_job(fight):
    opened = await fight.ana.press("Aim")
    assert opened.messages[0].flags.components_v2 == (fight.look == "cards")
    await fight.ana.choose("Power", "Sweep")
    aimed = await fight.ana.choose("Targets", "Imp 1", "Imp 2")
    assert aimed.chosen == {"Power": ["Sweep"], "Targets": ["Imp 1", "Imp 2"]}
    assert [panel.id for panel in panels(fight.ana)] == [opened.messages[0].id]
    seen = await fight.ana.press("Attack", on=aimed)
    assert all(word in seen.public for word in ("Sweep", "Imp 1", "Imp 2"))
    assert not seen.private and not panels(fight.ana)
    assert "Round" in fight.board


async def test_a_panel_keeps_its_choices_through_a_restart(fight):
    await fight.ana.press("Aim")
    await fight.ana.choose("Power", "Sweep")
    await fight.restart()
    aimed = await fight.ana.choose("Targets", "Imp 2")
    assert aimed.chosen == {"Power": ["Sweep"], "Targets": ["Imp 2"]}
    await fight.restart()
    seen = await fight.ana.press("Attack", on=aimed)
    assert "Sweep" in seen.public and "Imp 2" in seen.public


async def test_a_menu_refuses_once_its_turn_has_gone(fight):
    opened = await fight.ana.press("Aim")
    await fight.gm("next")
    before = await fight.game()
    seen = await fight.ana.choose("Power", "Sweep")
    assert seen.private and not seen.menus and not seen.public
    assert not (await fight.ana.press("Attack", on=opened)).public
    assert await fight.game() == before


async def test_a_menu_gives_someone_else_only_their_own_character(fight):
    """Discord shows a panel to its owner alone, so only the service can be handed another's."""
    await fight.bryn("char set", hp=30)
    aim = Aim(actor=(await fight.combatant("Ana")).id, page=0)
    menu = menu_id("power", aim, await fight.store.load(fight.channel.id))
    call = Invocation(1, fight.channel.id, fight.bryn.actor.id, "Bryn", inputs={"power": ("=Sweep",)})
    reply = await fight.env.bot.service.press(call, menu)
    assert reply.private.lines[0].text.startswith("Bryn")
    assert "Sweep" not in [option.label for menu in reply.private.menus for option in menu.options]


@pytest.fixture
def deferred(monkeypatch):
    """Every interaction is deferred before it is served."""
    return lambda: monkeypatch.setattr("bot.discord.lag.Lag.seconds_left", lambda *args: 0)


async def test_a_deferred_panel_is_still_one_message(fight, deferred):
    deferred()
    opened = await fight.ana.press("Aim")
    assert opened.messages[0].flags.components_v2 == (fight.look == "cards")
    aimed = await fight.ana.choose("Targets", "Imp 2")
    assert aimed.chosen["Targets"] == ["Imp 2"]
    assert [panel.id for panel in panels(fight.ana)] == [opened.messages[0].id]
    seen = await fight.ana.press("Attack", on=aimed)
    assert "Imp 2" in seen.public and not seen.private and not panels(fight.ana)


async def test_a_refusal_leaves_a_deferred_panel_as_it_was(fight, deferred):
    opened = await fight.ana.press("Aim")
    await fight.gm("next")
    deferred()
    assert (await fight.ana.choose("Power", "Sweep")).private
    assert [text_of(panel) for panel in panels(fight.ana)] == [opened.private]


async def test_a_panel_outlives_a_change_of_look(fight):
    opened = await fight.ana.press("Aim")
    await fight.gm("game settings", name="look", value="plain" if fight.look == "cards" else "cards")
    assert (await fight.ana.choose("Power", "Sweep")).chosen["Power"] == ["Sweep"]
    assert [(panel.id, panel.content) for panel in panels(fight.ana)] == [(opened.messages[0].id, "")]


@pytest.mark.parametrize("restart", [False, True])
async def test_a_closed_combo_card_keeps_its_text_and_loses_its_buttons(fight, restart):
    await fight.bryn("char set", hp=30)
    card = (await fight.ana("combo", target="Imp 1")).messages[0]
    await fight.bryn.press("Join", on=card)
    joined = text_of(now(fight, card))
    assert "Bryn" in joined
    if restart:
        await fight.restart()
    await fight.ana.press("Cancel", on=card)
    said = joined if restart else joined.removesuffix("\nTap Join. Then the opener or the GM taps Roll.")
    assert (text_of(now(fight, card)), labels(now(fight, card))) == (said, [])


@pytest.mark.parametrize("late", [False, True])
async def test_a_roll_whose_card_is_refused_arrives_as_text(table, deferred, late):
    await table.ana("char set", hp=30)
    if late:
        deferred()
    table.env.inject_error("POST", "/channels/*/messages" if late else "/interactions/*", status=400, code=50035)
    seen = await table.ana("attack", target="Ogre", rolled="2 3")
    (roll,) = [message for message in seen.messages if not message.flags.ephemeral]
    assert "3 damage" in roll.content and "Undo" in labels(roll)


async def test_a_panel_whose_card_is_refused_is_redrawn_as_text(fight):
    await fight.ana.press("Aim")
    if fight.look == "cards":
        fight.env.inject_error("POST", "/interactions/*", status=400, code=50035)
    assert (await fight.ana.choose("Power", "Sweep")).chosen["Power"] == ["Sweep"]
    assert len(panels(fight.ana)) == 1


async def test_a_warning_that_waits_is_shown_in_a_panel(fight):
    await fight.ana.press("Aim")
    fight.env.bot._notices.too_late(fight.ana.actor.id, "/roll")
    seen = await fight.ana.choose("Power", "Sweep")
    assert "/roll reached the bot too late" in seen.private and seen.chosen["Power"] == ["Sweep"]


@pytest.fixture
def aim_by_form(monkeypatch):
    """Aim opens a form with both kinds of field, which stands for the turn panel's button."""

    async def open_form(request, context):
        foes = tuple(MenuOption(foe.name, str(foe.id)) for foe in context.game.foes)
        fields = (Field("power", "Power", "=Jab", required=True), Field("targets", "Targets", options=foes, most=2))
        return Reply(form=Form("A title that is longer than Discord allows for a form", fields, Go(actor=1)))

    monkeypatch.setattr("bot.cogs.attacks.panel.Aim.serve", open_form)


async def test_a_form_outlives_a_restart(fight, aim_by_form):
    opened = await fight.ana.press("Aim")
    assert opened.form == {"power": "=Jab", "targets": ["Imp 1", "Imp 2"]} and not opened.messages
    await fight.restart()
    seen = await fight.ana.submit(opened, power="=Sweep", targets=["Imp 1", "Imp 2"])
    assert all(word in seen.public for word in ("Sweep", "Imp 1", "Imp 2"))


async def test_a_form_refuses_once_its_turn_has_gone(fight, aim_by_form):
    opened = await fight.ana.press("Aim")
    await fight.gm("next")
    before = await fight.game()
    seen = await fight.ana.submit(opened, targets="Imp 1")
    assert seen.private and not seen.public and await fight.game() == before


async def test_a_deferred_form_is_offered_by_a_button(fight, aim_by_form, deferred):
    deferred()
    seen = await fight.ana.press("Aim")
    assert not seen.form and seen.buttons == ["Open the form"]


async def test_a_form_from_a_panel_has_only_its_own_fields_and_closes_it(fight, monkeypatch):
    await fight.ana.press("Aim")
    await fight.ana.choose("Power", "Sweep")

    async def open_form(request, context):
        return Reply(form=Form("Targets", (Field("targets", "Targets"),), Go(actor=1)))

    monkeypatch.setattr("bot.cogs.attacks.panel.Aim.serve", open_form)
    opened = await fight.ana.choose("Targets", "Imp 1")
    seen = await fight.ana.submit(opened, targets=str((await fight.combatant("Imp 2")).id))
    assert "Sweep" not in seen.public and "Imp 2" in seen.public and not panels(fight.ana)


async def test_a_message_is_written_in_place_whatever_it_was(table):
    message = await table.env.bot.get_channel(table.channel.id).send("As 0.1.0 posted it")
    for look in ("cards", "plain"):
        await write_one(message.edit, Message([Line(f"Now {look}", "headline")], look=look), "")
        assert (now(table, message).content, text_of(now(table, message))) == ("", f"Now {look}")


async def test_a_board_whose_card_is_refused_arrives_as_text(table):
    await table.ana("char set", hp=30)
    table.env.inject_error("POST", "/channels/*/messages", status=400, code=50035)
    await table.ana("fight start", rolled="20 1")
    assert "Round 1" in table.board
