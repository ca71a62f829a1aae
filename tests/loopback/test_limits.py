"""The fake refuses what Discord would."""

import pytest

from tests.loopback import Upload, limits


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
        ("post", message("🐉" * 1000), message("🐉" * 1000 + ".")),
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
