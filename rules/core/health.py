"""Health, counted in whole points of whichever unit the system uses."""

from dataclasses import dataclass

HIT_POINTS = "hp"


@dataclass(frozen=True)
class Health:
    """With no `maximum`, `lost` is a plain tally of the damage taken."""

    maximum: int | None = None
    lost: int = 0
    temporary: int = 0
    unit: str = HIT_POINTS

    @property
    def left(self) -> int:
        return 0 if self.maximum is None else self.maximum - self.lost

    @property
    def down(self) -> bool:
        return self.maximum is not None and self.lost >= self.maximum

    @property
    def bloodied(self) -> bool:
        return self.maximum is not None and 2 * self.lost >= self.maximum

    @property
    def condition(self) -> str:
        return "down" if self.down else "bloodied" if self.bloodied else "hurt" if self.lost else "unhurt"

    def losing(self, lost: int, temporary: int | None = None) -> "Health":
        """This health with `lost` points gone in all, kept within its bounds."""
        lost = max(0, lost if self.maximum is None else min(lost, self.maximum))
        return Health(self.maximum, lost, self.temporary if temporary is None else temporary, self.unit)

    def hurt(self, points: int) -> "Health":
        """This health after damage, which comes off temporary points first."""
        absorbed = min(points, self.temporary)
        return self.losing(self.lost + points - absorbed, self.temporary - absorbed)

    def healed(self, points: int) -> "Health":
        return self.losing(self.lost - points)

    def shielded(self, points: int) -> "Health":
        """This health with temporary points. They do not stack: the larger amount stays."""
        return self.losing(self.lost, max(self.temporary, points))

    def scaled_to(self, full: "Health") -> "Health":
        """`full`, with the same fraction left as this health has, rounded up."""
        if self.maximum is None or full.maximum is None:
            return full
        return full.losing(full.maximum * self.lost // self.maximum)
