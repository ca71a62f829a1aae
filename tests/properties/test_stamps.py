"""A button's stamp hashes the repr of what its request consumes. A class in it could never be renamed."""

from dataclasses import MISSING, fields
from typing import NamedTuple

from bot.commands.panels import Press
from rules.core.action import REQUESTS
from rules.systems import SYSTEMS
from tests.properties.walk import GM, Walk


def is_plain(value):
    """Exact types only: a named tuple or an enum shows its class in its repr."""
    if type(value) in (tuple, list):
        return all(map(is_plain, value))
    return value is None or type(value) in (bool, int, float, str)


def every_request(game):
    """Each kind of request, naming by number, as buttons do, everything that the game has numbered."""
    numbers = range(game.last_id + 1)
    for kind in REQUESTS.values():
        if getattr(kind, "system", None) not in (None, game.system):
            continue
        if issubclass(kind, Press):  # it consumes what the request in it does
            continue
        named = [field.name for field in fields(kind) if field.name in ("actor", "who", "card")]
        required = [field.name for field in fields(kind) if field.default is field.default_factory is MISSING]
        texts = {field.name: "" for field in fields(kind) if field.name in required and field.type is str}
        for number in numbers:
            yield kind(**dict.fromkeys(named + required, number) | texts)


def test_a_class_is_not_plain_however_deep_it_lies():
    class Pair(NamedTuple):
        left: int

    assert is_plain((1, [None, ("a", True)]))
    assert not is_plain((1, [Pair(1)]))
    assert not is_plain({1})


async def test_what_every_request_consumes_is_plain_data(store, system, seed):
    walk = Walk(store, seed, without=("luck", "odds", "game start", "game delete", "game import"))
    await walk.set_up(system)
    await walk.run(GM, "challenge start")
    await walk.run(GM, "effect add", who="Imp 1", name="dazed", until="save ends")
    for _ in range(60):
        game = (await walk.stored()).game
        for request in [*every_request(game), *(button.request for _, button in walk.buttons[-20:])]:
            consumed = request.consumes(game, SYSTEMS[game.system])
            assert is_plain(consumed), (request, consumed)
        await walk.step()
