"""The fake refuses what Discord would."""

from string import ascii_lowercase

import pytest

from tests.loopback import EPHEMERAL, Upload, limits, schema
from tests.loopback.components import CARD
from tests.loopback.rates import Rates


def message(content="hi", *buttons):
    row = {
        "type": 1,
        "components": [{"type": 2, "label": label, "custom_id": custom_id} for label, custom_id in buttons],
    }
    return {"content": content, "allowed_mentions": {"parse": []}, "components": [row] if buttons else []}


def command(*options, description="Roll"):
    return [{"name": "roll", "description": description, "options": list(options)}]


def option(name="dice", **more):
    return {"name": name, "description": "x" * 100, **more}


@pytest.mark.parametrize(
    ("route", "at_the_limit", "past_it"),
    [
        ("post", message("𝔸" * 1000), message("𝔸" * 1000 + ".")),
        ("post", message("-# **🐉**\n" * 66 + "🐉🐉"), message("-# **🐉**\n" * 67)),
        ("post", message("."), message(" ")),
        ("post", message("@everyone"), {"content": "@everyone"}),
        ("followup", message("hi", ("x" * 80, "a")), message("hi", ("x" * 81, "a"))),
        ("followup", message("hi", ("x", "a" * 100)), message("hi", ("x", "a" * 101))),
        ("followup", message("hi", ("x", "a"), ("x", "b")), message("hi", ("x", "a"), ("y", "a"))),
        ("post", message("hi", *("x" + c for c in "abcde")), message("hi", *("x" + c for c in "abcdef"))),
        ("callback", *({"type": 8, "data": {"choices": [{"name": "a", "value": "a"}] * n}} for n in (25, 26))),
        ("commands", command(description="x" * 100), command(description="x" * 101)),
        ("commands", command(*[option()] * 25), command(*[option()] * 26)),
        ("commands", command(option(required=True), option()), command(option(), option(required=True))),
        ("commands", *(command(*[option(options=[option()] * 24)] * n) for n in (3, 4))),
    ],
)
def test_one_step_past_a_limit_is_a_breach(route, at_the_limit, past_it):
    assert list(limits.in_request(route, at_the_limit, [])) == []
    assert len(list(limits.in_request(route, past_it, []))) == 1


def test_a_file_may_be_ten_mebibytes():
    found = [list(limits.in_request("post", message(), [Upload("a", bytes((10 << 20) + n))])) for n in (0, 1)]
    assert list(map(len, found)) == [0, 1]


def card(*components, **more):
    return {"flags": CARD, "allowed_mentions": {"parse": []}, "components": list(components), **more}


def text(content="hi"):
    return {"type": 10, "content": content}


def box(*components, **more):
    return {"type": 17, "components": list(components), **more}


def menu(values="ab", chosen="", **more):
    options = [{"label": "x", "value": value, "default": value in chosen} for value in values]
    return {"type": 1, "components": [{"type": 3, "custom_id": "menu", "options": options, **more}]}


def modal(fields=1, title="x", label="x"):
    inputs = [{"type": 4, "custom_id": str(number), "style": 1} for number in range(fields)]
    labels = [{"type": 18, "label": label, "component": one} for one in inputs]
    return {"type": 9, "data": {"custom_id": "form", "title": title, "components": labels}}


@pytest.mark.parametrize(
    ("route", "allowed", "refused"),
    [
        ("post", *(card(box(*[text()] * n)) for n in (39, 40))),
        ("post", *(card(text("𝔸" * 1000), box(text("x" * n))) for n in (2000, 2001))),
        ("post", card(text()), card(text(), content="hi")),
        ("post", card(text()), card()),
        ("post", card(text()), card(text(), flags=0, content="hi")),
        ("post", card(text()), card(text(), allowed_mentions={"parse": ["users"]})),
        ("post", *(card(menu(ascii_lowercase[:n])) for n in (25, 26))),
        ("post", card(menu("ab")), card(menu("aa"))),
        ("post", *(card(menu(max_values=n)) for n in (2, 3))),
        ("post", card(menu(chosen="a")), card(menu(chosen="ab"))),
        ("callback", *({"type": 5, "data": {"flags": flags}} for flags in (EPHEMERAL, CARD))),
        ("callback", modal(5), modal(6)),
        ("callback", modal(title="x" * 45), modal(title="x" * 46)),
        ("callback", modal(label="x" * 45), modal(label="x" * 46)),
    ],
)
def test_cards_menus_and_forms_have_limits(route, allowed, refused):
    assert list(limits.in_request(route, allowed, [])) == list(schema.in_request("POST", route, allowed)) == []
    assert len(list(limits.in_request(route, refused, []))) == 1


def test_a_card_names_its_files():
    named, files = card({"type": 13, "file": {"url": "attachment://a"}}), [Upload("a", b"")]
    found = [list(limits.in_request("post", *sent)) for sent in ((named, files), (named, []), (card(text()), files))]
    assert list(map(len, found)) == [0, 1, 1]


@pytest.mark.parametrize(
    ("old", "edit", "allowed"),
    [
        (message(), card(text(), content=None), True),
        (message(), card(text()), False),
        (card(text()), message(), False),
        (card(text()), message() | {"flags": 0}, False),
        (card(text()), {"components": []}, False),
    ],
)
def test_text_can_become_a_card_but_not_a_card_text(old, edit, allowed):
    assert (not list(limits.in_request("message", edit, [], old))) == allowed


@pytest.mark.skipif(not schema.DESCRIPTION, reason="DISCORD_OPENAPI is not set")
@pytest.mark.parametrize(
    "wrong", [box(text(), accent_color=1 << 24), box(box(text())), {"type": 9, "components": [text()]}, text(7)]
)
def test_a_shape_that_the_openapi_description_lacks_is_a_breach(wrong):
    assert list(schema.in_request("POST", "post", card(box(text(), accent_color=0xFFFFFF)))) == []
    assert len(list(schema.in_request("POST", "post", card(wrong)))) == 1


def test_the_sixth_edit_in_a_channel_and_the_fifty_first_request_are_rate_limited(monkeypatch):
    monkeypatch.setattr("tests.loopback.rates.monotonic", lambda: 0)
    rates = Rates()
    assert [rates.allows("PATCH", "message", 0) for _ in range(6)] == [True] * 5 + [False]
    assert [rates.allows("POST", "post", channel) for channel in range(45)] == [True] * 44 + [False]
    assert rates.allows("POST", "callback", 0)
