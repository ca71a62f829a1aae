"""Reading what was typed into a declaration: its kind, its targets and its power."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import limits, names, targeting, wielding
from rules.core.action import Action, PowerRef, Ref, Refs
from rules.core.events import Audience, Note
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.power import FORCED_MOVES, REACHES, Power
from rules.core.usage import spent_as, with_damage
from rules.dnd4e.attacks import DAMAGE_TRAITS
from rules.dnd4e.stats import ABILITIES, ABILITY_NAMES, DEFENCE_NAMES, DEFENCES, SKILLS
from rules.errors import RuleError
from rules.powers import using
from rules.powers.act import ACTION_POINT, SECOND_WIND
from rules.powers.aiming import aim, aim_mob
from rules.systems.skill.damage import TABLE_TRAITS
from rules.systems.skill.dc import VERSUS, versus
from rules.systems.skill.state import Declaration, Kind, state

KINDS: tuple[Kind, ...] = ("attack", "affect", "move", "defend", "other")
MAX_TARGETS = 50
COMMON_POWERS = (SECOND_WIND, ACTION_POINT)
_OF_DAMAGE = ("static", "half on miss", *(word.name for word in (*DAMAGE_TRAITS, *TABLE_TRAITS)))


def _word(text: str | None, known: tuple[str, ...], spellings: dict[str, str], what: str) -> str | None:
    return None if text is None else names.choose(spellings.get(names.fold(text), text), known, what)


@dataclass(frozen=True, kw_only=True)
class Described(Action):
    """The options that a declaration and a trigger share."""

    system = "skill"

    kind: str | None = None
    stat: str | None = None
    skill: str | None = None
    target: Refs | None = None
    power: PowerRef | None = None
    damage: str | None = None
    vs: str | None = None
    defence: str | None = None
    traits: str | None = None
    bonus: int | None = None
    actor: Refs | None = None
    choose: bool = False  # ask for the target and the power, where there is a choice

    def _kind(self, actor: Combatant, named: list[Combatant], otherwise: Kind) -> Kind:
        if self.kind is not None:
            return KINDS[KINDS.index(names.choose(self.kind, KINDS, "a kind of action"))]
        if self.defence is not None:
            return "defend"
        if self.power is not None or self.damage is not None:
            return "attack"
        if self.skill is not None:
            return "affect" if any(one.side != actor.side for one in named) else "move"
        return otherwise

    def read(self, play: Play, actor: Combatant, otherwise: Kind, mob: bool = False) -> Declaration:
        """The declaration that these options describe. `otherwise` is its kind when they do not tell."""
        named = [] if self.target is None or self.skill is None else find_targets(play, actor, self.target)
        read = Declaration(
            self._kind(actor, named, otherwise),
            stat=_word(self.stat, ABILITIES, ABILITY_NAMES, "an ability"),
            skill=_word(self.skill, SKILLS, {}, "a skill"),
            vs=_word(self.vs, VERSUS, DEFENCE_NAMES, "something to roll against"),
            defence=_word(self.defence, DEFENCES, DEFENCE_NAMES, "a defence"),
            damage=self.damage,
            traits=self.traits,
            bonus=self.bonus,
        )
        if read.defence and read.kind != "defend":
            raise RuleError(f"defence is your own, for the kind defend. To aim at theirs, roll vs {read.defence}.")
        if read.vs == "contest" and read.skill is None:
            raise RuleError("A contest matches skills. Say which with skill.")
        play.hide_options = play.hide_options or (actor.foe and self.power is not None)
        read = self.arm(play, actor, read)
        if read.kind == "help" and read.vs:
            raise RuleError("That power makes no attack, so it is against nothing. Leave out vs, or give a kind.")
        return aimed(play, actor, read, self.target, self.choose, mob)

    def arm(self, play: Play, actor: Combatant, declaration: Declaration) -> Declaration:
        """Give the declaration its power. If none is named, only an attack uses the default power."""
        if self.power is None and declaration.kind != "attack":
            return armed(play, actor, declaration, None)
        power = wielding.wield(play, actor, self.power, self.damage, self.traits, self.bonus, self.choose)
        return _with_power(declaration, power)


def _with_power(declaration: Declaration, power: Power) -> Declaration:
    """The declaration with this power, and of the kind that suits it."""
    if not power.attacks and declaration.kind in ("attack", "other"):
        declaration = replace(declaration, kind="help")
    elif power.attacks and declaration.kind == "help":
        declaration = replace(declaration, kind="attack", targets=())
    if declaration.damage is not None and declaration.kind != "attack" and power.attacks:
        raise RuleError(f"Only attacks deal damage, and this is of the kind {declaration.kind}. Leave out damage.")
    return replace(declaration, power=power)


def armed(play: Play, actor: Combatant, declaration: Declaration, power: PowerRef | None) -> Declaration:
    """Give the declaration this saved power, or a blank one, with its own damage, traits and bonus applied."""
    damage, traits, bonus = declaration.damage, declaration.traits, declaration.bonus
    if power is not None:
        return _with_power(declaration, wielding.wield(play, actor, power, damage, traits, bonus))
    play.hide_options = play.hide_options or (actor.foe and (traits is not None or bonus is not None))
    blank = Power("", None, play.system.glossary.with_traits({}, traits or ""), limits.modifier(bonus))
    if damage is not None:
        blank = wielding.with_typed_damage(play, actor, blank, damage)
    return _with_power(declaration, with_damage(actor, blank))


def still_saved(actor: Combatant, power: Power) -> str | None:
    """Return the power's name if the actor still has it."""
    return power.name if names.exact(power.name, (*actor.sheet.powers, *COMMON_POWERS)) else None


def spent(actor: Combatant, power: Power) -> bool:
    return power.usage != "at-will" and spent_as(power) in actor.spent


def find_targets(play: Play, actor: Combatant, ref: Refs) -> list[Combatant]:
    labels = isinstance(ref, str) and targeting.are_labels(play, ref)
    return targeting.targets(play, actor, ref) if labels else targeting.find_all(play, ref, only=targeting.able)


def _named(play: Play, actor: Combatant, declaration: Declaration, ref: Refs | None, mob: bool) -> list[Combatant]:
    power = declaration.power
    if not power.attacks:
        return aim(play, actor, power, ref)
    if ref is None:
        return []
    if declaration.kind != "attack":
        return find_targets(play, actor, ref)
    return aim_mob(play, [(actor, power)], ref) if mob else aim(play, actor, power, ref)


def aimed(
    play: Play, actor: Combatant, declaration: Declaration, ref: Refs | None, choose: bool = False, mob: bool = False
) -> Declaration:
    """Set the targets. If one is needed and none is named, keep the earlier ones, use the default, or ask."""
    named, power = _named(play, actor, declaration, ref, mob), declaration.power
    if declaration.kind == "defend":
        if allies := [one for one in named if one.side == actor.side and one.id != actor.id]:
            wards = names.listed((one.name for one in allies), "or")
            cure = "To protect another, use a power with an effect such as +2 defences."
            play.warn(f"Defending guards only {actor.name}, not {wards}. {cure}", actor, *allies)
        if power.attacks and not (power.effect or power.forced_move):  # nothing would reach an ally
            named = [one for one in named if one.side != actor.side]
    if not named and (declaration.kind in ("attack", "affect") or versus(declaration) != "level"):
        now = state(play.game)
        standard = [action for action in now.actions(actor.id) if action.power.action == "standard" and action.targets]
        before = standard[-1] if standard else now.declared.get(actor.id)
        if before and not choose and not power.is_area:
            named = [one for one in on_the_books(play.game, before) if one.able and one.side != actor.side]
            if declaration.kind == "attack" and len(named) > len(power.sequence):
                named = []  # they were an area's, or another kind of action's
        verb = declaration.kind if declaration.kind in ("attack", "affect") else "roll against"
        named = named or aim(play, actor, power if power.attacks else Power(), None, choose, verb)
    return replace(declaration, targets=refs(named), others=())


def refs(targets: Sequence[Combatant]) -> tuple[Ref, ...]:
    """Targets as a declaration keeps them."""
    if len(targets) > MAX_TARGETS:
        raise RuleError(f"An action has at most {MAX_TARGETS} targets. Name fewer.")
    return tuple(one.id or one.name for one in targets)


def on_the_books(game: Game, declaration: Declaration) -> list[Combatant]:
    """List the declaration's targets that are combatants in the game."""
    return [game.combatants[ref] for ref in declaration.targets if isinstance(ref, int) and ref in game.combatants]


def first_target(game: Game, declaration: Declaration) -> Combatant | None:
    first = declaration.targets[0] if declaration.targets else None
    return game.combatants.get(first) if isinstance(first, int) else None


def note_idle_traits(play: Play, actor: Combatant, declaration: Declaration, typed: str | None) -> None:
    """Say which of the typed traits do nothing for this action."""
    if not typed:
        return
    using.note_idle_traits(play, typed, declaration.power, actor)
    if declaration.kind != "attack" and declaration.power.attacks:
        glossary = play.system.glossary
        words = _OF_DAMAGE if declaration.targets else (*_OF_DAMAGE, *REACHES, *FORCED_MOVES)
        if idle := glossary.written({name: n for name, n in glossary.with_traits({}, typed).items() if name in words}):
            are = "are" if idle[1:] else "is"
            play.note(f"With the kind {declaration.kind}, {names.listed(idle)} {are} only a note.", actor)


def warn_of_slips(play: Play, actor: Combatant, declaration: Declaration) -> None:
    """Warn of choices that are allowed but are probably mistakes."""
    for one in on_the_books(play.game, declaration):
        if one.away or (one.health.down and declaration.power.attacks):
            play.warn(f"{one.name} is {'' if one.away else 'already '}{one.why_out}.", one, actor)
    if declaration.stat and declaration.kind == "attack" and not {"attack", "item"} & actor.sheet.stats.keys():
        play.note(f"With stat, an attack adds the stat item, and {actor.name}'s sheet has none.", actor)
    if declaration.skill and declaration.kind not in ("affect", "move") and declaration.vs != "contest":
        hint = (
            "A skill is rolled only to move or to affect someone. Where one would help here, the trait trained adds 2."
        )
        if "trained" not in declaration.power.traits:
            play.tell(Note(hint, "hint"), Audience.GM if actor.foe else Audience.TABLE)
