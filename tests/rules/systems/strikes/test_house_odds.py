"""The odds under random tables and words, against every way in which the dice can fall through `apply`."""

import os
from collections import Counter
from random import Random

import pytest

from rules import Attack, apply
from rules.analysis.odds import weigh
from rules.systems.strikes.attack import Struck
from rules.systems.strikes.combo import Combo
from tests.rules.analysis.games import GM, after, game_of
from tests.rules.analysis.house import random_settings
from tests.rules.systems.strikes.test_mixed_odds import Faces, Unrolled

SEEDS = 40 * int(os.environ.get("WALKS", "1"))
DAMAGES = ["d2", "d2+str slashing", "d3-str", "d2[slashing]+1[holy]", "2"]
TRAITS = [
    "advantage",
    "disadvantage",
    "crit x3",
    "+1 strike",
    "+1d2 damage",
    "double damage",
    "half damage",
]
MEANINGS = [
    *("+1 attack", "-2 attack", "advantage", "disadvantage", "-1 strike", "+1d2 holy damage"),
    *("+2 damage", "-2 damage", "double damage", "weakened"),
]
GUARDS = ["+1 defences", "-1 defences", "armor 1", "+2 armor", "resist 1 all", "vulnerable 2 slashing"]
WARDS = ["armor 2", "resist 2 slashing", "vulnerable 1 holy", "immune holy"]


def every_way(game, action, faces=(), chance=1.0):
    try:
        outcome = apply(game, action, GM, Faces(faces))
    except Unrolled as die:
        (sides,) = die.args
        for face in range(1, sides + 1):
            yield from every_way(game, action, (*faces, face), chance / sides)
    else:
        yield next(event for event, _ in outcome.told if isinstance(event, Struck)), outcome.game, chance


def house_game(random, small):
    settings = random_settings(random, (2, 3) if small else (3, 4, 5), 1 if small else 2)
    settings["combo_damage"] = random.choice(["rolled", "rolled", "maximum"])
    game = game_of(*({"name": name, "stats": "str +1"} for name in ("Ana", "Bryn")), **settings)
    for name in ("Imp", "Orc"):
        game = after(game, "foe add", name=name, hp=999, stats=", ".join(random.sample(WARDS, random.randint(0, 2))))
    for name, words in (("Ana", MEANINGS), ("Bryn", MEANINGS), ("Imp", GUARDS), ("Orc", GUARDS)):
        game = after(game, "rules word", name=f"{name}ish", means=", ".join(random.sample(words, 1 if small else 2)))
        game = after(game, "effect add", who=name, name=f"{name}ish")
    for name in ("Ana", "Bryn"):
        traits = ", ".join(random.sample(TRAITS, random.randint(0, 1 if small else 2)))
        options = {"damage": random.choice(DAMAGES), "bonus": random.randint(-1, 1), "as": name}
        game = after(game, "power set", name="Jab", traits=traits, **options)
    return game


@pytest.mark.parametrize("seed", range(SEEDS))
def test_odds_equal_every_way_played_out(seed):
    shape = ("one", "split", "area", "combo")[seed % 4]
    game = house_game(Random(seed), small=shape == "combo")
    target = "Imp, Orc" if shape in ("split", "area") else "Imp"
    attack = Attack(actor="Ana", target=target, traits="area" if shape == "area" else None)
    action = Combo(actor="Ana", partners="Bryn", target="Imp") if shape == "combo" else attack
    first = weigh(game, GM, attack, "Bryn" if shape == "combo" else ())
    ways = list(every_way(game, action))
    for place, prospect in enumerate((first, *first.others)):
        points, chances = Counter(), Counter()
        for struck, played, chance in ways:
            points[played.combatants[prospect.target.id].health.lost] += chance
            chances["miss"] += chance * (not any(part.shares[place].hit for part in struck.parts))
            chances["crit"] += chance * any(part.flurry.crits for part in struck.parts)
            chances["critical_miss"] += chance * bool(struck.miss and struck.miss.critical)
        possible = {value: chance for value, chance in prospect.odds.points.items() if chance}
        assert possible == pytest.approx(dict(points))
        assert {name: getattr(prospect.odds, name) for name in chances} == pytest.approx(dict(chances))
