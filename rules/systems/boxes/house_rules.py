"""The system's options."""

from rules.core import settings

INITIATIVE = settings.choice(
    "initiative", ("individual", "side", "group"), "who rolls initiative, from the next fight on"
)
DAMAGE_DICE = settings.switch("damage_dice", "off", "a hit rolls its damage, to see how many boxes it ticks")
DAMAGE_THRESHOLD = settings.number("damage_threshold", 3, 0, 100, "a full hit needs damage above the level plus this")
DAMAGE_MULTIPLES = settings.switch("damage_multiples", "on", "each further multiple of the threshold is another hit")
