"""The preview's small game, made with the commands that its GM and players would type."""

from typing import Any

import simcord

from preview.simulation import Simulation


async def set_up(simulation: Simulation, system: str) -> None:
    """Make three characters and an encounter for later, and start a fight with an ogre and its goblins."""
    gm, ana, bryn, elvae = simulation.members

    async def send(member: simcord.MemberActor, command: str, **options: Any) -> None:
        await member.slash(simulation.channel, command, **options)

    def numbers(**given: int | str) -> dict[str, int | str]:
        """Hit points and damage dice, which hit boxes do without."""
        return {} if system == "boxes" else given

    await send(gm, "game start", system=system)

    await send(ana, "char set", level=3, **numbers(hp=34))
    await send(ana, "power set", name="Mace", **numbers(damage="d6+1"))
    await send(ana, "power set", name="Mend", traits="heal, minor, 2 uses", **numbers(damage="2d6"))
    await send(bryn, "char set", level=3, **numbers(hp=44))
    await send(bryn, "power set", name="Greataxe", **numbers(damage="d8"))
    await send(bryn, "power set", name="Topple", traits="encounter", effect="prone", **numbers(damage="d8"))
    await send(elvae, "char set", level=3, **numbers(hp=28))
    await send(elvae, "power set", name="Firebolt", traits="ranged, fire", **numbers(damage="d6"))
    await send(elvae, "power set", name="Cinder Ring", traits="area, fire, daily", **numbers(damage="d6"))

    await send(gm, "encounter add", name="Crypt", foe="Skeleton", count=3, level=3, **numbers(hp=18, damage="d4"))
    await send(gm, "encounter add", name="Crypt", foe="Wight", level=4, **numbers(hp=50, damage="d6"))
    await send(gm, "foe add", name="Ogre", level=3, **numbers(hp=60, damage="d6"))
    await send(gm, "foe add", name="Goblin", count=3, level=1, **numbers(hp=12, damage="d4"))
    await send(gm, "fight start")
