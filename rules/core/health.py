"""Health, counted in whole points of whichever unit the system uses."""

from dataclasses import dataclass, replace

HIT_POINTS = "hp"


@dataclass(frozen=True)
class Health:
    """With no `maximum`, `lost` is a plain tally of the damage taken. Nothing but `revived` changes the dead's."""

    maximum: int | None = None
    lost: int = 0
    temporary: int = 0
    unit: str = HIT_POINTS
    dead: bool = False

    @property
    def left(self) -> int:
        return 0 if self.maximum is None else self.maximum - self.lost

    @property
    def down(self) -> bool:
        return self.dead or (self.maximum is not None and self.lost >= self.maximum)

    @property
    def bloodied(self) -> bool:
        return self.maximum is not None and 2 * self.lost >= self.maximum

    @property
    def condition(self) -> str:
        if self.down:
            return "dead" if self.dead else "down"
        return "bloodied" if self.bloodied else "hurt" if self.lost else "unhurt"

    def losing(self, lost: int, temporary: int | None = None) -> "Health":
        """This health with `lost` points gone in all, kept within its bounds."""
        if self.dead:
            return self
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

    def killed(self) -> "Health":
        return Health(self.maximum, self.maximum or 0, unit=self.unit, dead=True)

    def revived(self) -> "Health":
        """Alive again, and with nothing left until healed."""
        return replace(self, dead=False)

    def resized(self, maximum: int | None) -> "Health":
        """This health under another maximum. A lower one only caps what is left, and a higher one keeps the wounds."""
        resized = replace(self, maximum=maximum)
        if self.down:
            return replace(resized, lost=maximum or 0)
        lower = maximum is not None and self.maximum is not None and maximum < self.maximum
        return resized.losing((maximum or 0) - self.left if lower else self.lost)

    def scaled_to(self, full: "Health") -> "Health":
        """`full`, with the same fraction left as this health has, rounded up."""
        if self.dead:
            return full.killed()
        if self.maximum is None or full.maximum is None:
            return full
        return full.losing(full.maximum * self.lost // self.maximum)
