"""Powers for tests to build and to compare, written as they would be typed."""

from dataclasses import replace

from rules.core.damage import read_damage
from rules.core.power import Power
from rules.dnd4e.conditions import read_effect
from rules.powers.durations import read_duration
from rules.systems import ANY_SYSTEM


def made(name="", damage=None, traits=(), bonus=0, effect=None, until="fight"):
    leaves = effect and replace(read_effect(effect), duration=read_duration(until))
    return Power(name, damage and read_damage(damage), ANY_SYSTEM.with_traits({}, ", ".join(traits)), bonus, leaves)


def traits_of(power):
    return tuple(ANY_SYSTEM.written(power.traits))
