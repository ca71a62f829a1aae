"""The forecast against the same policy played through `apply`. FORECAST_FIGHTS=2000 makes the comparison finer."""

import os
from functools import cache
from random import Random
from statistics import fmean, stdev

import pytest

from tests.rules.analysis.by_hand import ByHand
from tests.rules.analysis.games import after, forecast, game_of, with_powers
from tests.rules.analysis.house import random_settings

FIGHTS = int(os.environ.get("FORECAST_FIGHTS", "25"))
PAIR = ("Ana", "Bryn")
WORDS = ["advantage", "disadvantage", "+1 attack", "+1 defences", "+1d6 damage", "armor 2", "regen d6", "-1 strike"]
TRAITS = ["crit x2", "+1 strike", "double damage", "advantage", "ongoing d6"]


def plain(system):
    party = [{"name": "Ana", "hp": 30, "damage": "d8", "role": "striker"}, {"name": "Bryn", "hp": 40}]
    imps = {"name": "Imp", "count": 3, "hp": 18, "stats": "boxes 3, hits 5, initiative +3"}
    return game_of(*party, foes=[imps], system=system)


def powers(system):
    """Areas, splits, several attacks, a daily, healing and minions."""
    party = [{"name": name, "hp": 30, "stats": "boxes 4, hits 6"} for name in ("Ana", "Bryn", "Cy")]
    rats = {"name": "Rat", "count": 2, "hp": 1, "rank": "minion"}
    orcs = {"name": "Orc", "count": 3, "hp": 40, "damage": "d8+1", "stats": "boxes 4, hits 7, attack +8"}
    game = game_of(*party, foes=[rats, orcs], system=system, initiative="group")
    game = with_powers(game, "Ana", Jab=("d6", ""), Blast=("d8", "encounter, area"), Doom=("3d6", "daily, reliable"))
    game = with_powers(game, "Bryn", Twin=("d4", "2 attacks"), Flick=("d4", "minor, encounter"))
    return with_powers(
        game, "Cy", Mace=("d6", ""), Word=("d6", "heal, surge, minor, uses 2"), Cure=("2d8", "heal, daily")
    )


def monster(system):
    """A recharging breath, ongoing damage, regeneration, wards and surprise."""
    party = [
        {"name": "Ana", "hp": 45, "stats": "resist 5 fire"},
        {"name": "Bryn", "hp": 45, "stats": "saves +4"},
        {"name": "Cy", "hp": 45},
    ]
    drake = {"name": "Drake", "hp": 110, "stats": "boxes 11, hits 16, regen 3, vulnerable 5 cold, attack +12"}
    game = game_of(*party, foes=[drake], system=system, initiative="side", damage_dice="on")
    game = with_powers(game, "Drake", Bite=("2d8", ""), Breath=("2d6", "close, fire, recharge 5, half on miss"))
    game = after(game, "power set", name="Bite", effect="ongoing 5 poison", until="save", **{"as": "Drake"})
    return after(with_powers(game, "Bryn", Frost=("d6", "cold")), "surprise", surprised="foes")


def under_way(system):
    """One character is down, another has a lasting penalty, and a power is spent."""
    game = after(powers(system), "foe remove", name="Orc 3")
    game = after(after(game, "fight start"), "hp", who="Bryn", change="-30")
    game = after(game, "effect add", who="Ana", name="weakened", until="fight")
    return game if system == "skill" else after(game, "next")


@cache
def house(seed):
    """A random roll table, with random words on everyone, cooldowns, costs and dice each turn."""

    @cache
    def encounter(system):
        random = Random(seed)
        party = [{"name": name, "hp": 50, "damage": "d6+str", "stats": "str +1, boxes 5, hits 8"} for name in PAIR]
        stats = "armor 1, regen d4, resist 2 slashing, vulnerable 3 holy, boxes 6, hits 9, attack +9"
        orcs = {"name": "Orc", "count": 2, "hp": 55, "damage": "d8+2", "stats": stats}
        game = game_of(*party, foes=[orcs], system=system, **random_settings(random, (6, 8, 12, 20), 3))
        game = after(game, "rules word", name="bleeding", means=f"ongoing {random.choice(['d4', '2d6', 'd12'])}")
        for name in (*PAIR, "Orc"):
            game = after(game, "rules word", name=f"{name}ish", means=random.choice(WORDS))
            game = after(game, "effect add", who=name, name=f"{name}ish")
        game = after(game, "counter", name="mana", change=f"={random.randint(3, 9)}", who="party")
        nova, roar = (f"cooldown {random.randint(1, 3)}, {random.choice(TRAITS)}" for _ in range(2))
        game = with_powers(game, "Ana", Nova=("2d6 holy", nova), Bolt=("3d6", "costs 3 mana"))
        game = with_powers(game, "Bryn", Cut=("2d6 slashing", "costs 2 mana"), Mend=("3d6", "heal, costs 1 mana"))
        game = with_powers(game, "Orc", Roar=("2d6", roar))
        return after(game, "power set", name="Roar", effect="bleeding", until="save", **{"as": "Orc"})

    return encounter


@cache
def forecast_of(system, encounter):
    """One forecast holds both tactics."""
    return forecast(encounter(system), max(4000, 10 * FIGHTS))


@pytest.mark.parametrize(("system", "seed"), [*(("strikes", seed) for seed in range(6)), ("boxes", 6), ("skill", 7)])
def test_a_forecast_agrees_under_house_rules(system, seed):
    check_agreement(system, house(seed), focus=seed % 2)


@pytest.mark.parametrize("focus", [False, True], ids=["spread", "focused"])
@pytest.mark.parametrize("encounter", [plain, powers, monster, under_way])
@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
def test_a_forecast_agrees_with_fights_played_by_hand(system, encounter, focus):
    check_agreement(system, encounter, focus)


def check_agreement(system, encounter, focus):
    game = encounter(system)
    found = forecast_of(system, encounter).tactics[focus]
    table = ByHand(game, focus, Random(1))
    wins, rounds, downs = zip(*(table.fight() for _ in range(FIGHTS)), strict=True)
    spread = max(found.chance * (1 - found.chance), 1 / FIGHTS) ** 0.5
    measures = {
        "wins": (found.chance, wins, spread),
        "rounds": (fmean(found.rounds.elements()), rounds, stdev(found.rounds.elements())),
        "downs": (sum(found.downs.values()) / found.count, downs, max(stdev(downs), 0.3)),
    }
    for name, (expected, played, deviation) in measures.items():
        errors = (fmean(played) - expected) / (deviation / FIGHTS**0.5)
        print(f"{name} {expected:.3f} against {fmean(played):.3f} ({errors:+.1f} standard errors)", end="; ")
        assert abs(errors) < 3.7, name
