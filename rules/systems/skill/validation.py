"""Whether an imported game's Skill Combat state is one that play could have led to."""

from rules.core import limits, names
from rules.core.game import Game
from rules.core.glossary import Glossary
from rules.core.limits import check_issued, check_once, check_present
from rules.dice.limits import MAX_LENGTH
from rules.dice.source import check_faces
from rules.dnd4e.stats import ABILITIES, DEFENCES, SKILLS
from rules.errors import RuleError, located
from rules.systems.skill.dc import VERSUS
from rules.systems.skill.declare import MAX_TEXT, MAX_TRIGGERS
from rules.systems.skill.describing import MAX_TARGETS
from rules.systems.skill.joining import MAX_ACTIONS
from rules.systems.skill.state import Declaration, Pause, SkillState, state


def check(game: Game, glossary: Glossary) -> None:
    now = state(game)
    if game.fight is None and now != SkillState():
        raise RuleError("It belongs to a fight, but none is on.")
    check_present(game, *now.declared, *now.ready, *now.previous, *now.previous_readied)
    check_issued(game, *now.entries, *now.guards, *now.partly, *(key for key, _ in now.fired))
    for name, declarations in (("declared", now.declared), ("previous", now.previous)):
        for key, declaration in declarations.items():
            with located(f"{name}.{key}"):
                _check_declaration(game, glossary, declaration)
    if not now.joined.keys() <= now.declared.keys():
        raise RuleError("joined may hold only ids that are in declared.")
    for name, joined in (("joined", now.joined), ("previous_readied", now.previous_readied)):
        for key, actions in joined.items():
            with located(f"{name}.{key}"):
                limits.within(len(actions), 1, MAX_ACTIONS - 1, "The number of actions")
                for action in actions:
                    _check_declaration(game, glossary, action)
    if now.rolls is not None and now.rolls.keys() != now.declared.keys():
        raise RuleError("rolls must have a roll for each id in declared, and no other.")
    check_once(*now.pending, *now.lost)
    if not {*now.pending, *now.lost} <= set(now.rolls or ()):
        raise RuleError("pending and lost may hold only ids that are in rolls.")
    for roll in (now.rolls or {}).values():
        for face in (roll.face, *roll.ties):
            limits.within(face, 1, 20, "A d20 in rolls")
    check_issued(game, *now.passing)
    for threat in (*now.faced, *(now.pause.threats if now.pause else ())):
        check_issued(game, threat.attacker, threat.target)
    if now.pause:
        with located("pause"):
            _check_pause(game, now, now.pause)
    for entry in now.entries.values():
        for lost in (entry.hits_lost, entry.hp_lost, entry.hits or 0, entry.hp or 0):
            limits.within(lost, 0, limits.MAX_POINTS, "A wound in entries")


def _check_pause(game: Game, now: SkillState, pause: Pause) -> None:
    if pause.actor not in now.pending:
        raise RuleError("actor must be in pending.")
    check_issued(game, *(key for key, _ in pause.waiting))
    check_faces(pause.faces)
    if pause.steps is not None:
        limits.within(pause.steps, 1, limits.MAX_COMBATANTS, "steps")


def _check_declaration(game: Game, glossary: Glossary, declared: Declaration) -> None:
    for name, known in (
        ("stat", ABILITIES),
        ("skill", SKILLS),
        ("vs", VERSUS),
        ("defence", DEFENCES),
    ):
        if getattr(declared, name) not in (None, *known):
            raise RuleError(f"{name} must be one of {names.listed(known, 'or', most=20)}.")
    if declared.vs == "contest" and declared.skill is None:
        raise RuleError("A contest needs a skill.")
    limits.within(len(declared.targets), 0, MAX_TARGETS, "The number of targets")
    limits.within(len(declared.triggers), 0, MAX_TRIGGERS, "The number of triggers")
    limits.within(len(declared.cues), 0, len(declared.triggers), "The number of cues")
    limits.within(len(declared.others), 0, MAX_TARGETS, "The number of others")
    limits.within(declared.after, 0, MAX_ACTIONS - 1, "after")
    check_issued(game, *declared.others)
    if declared.kind == "help" and declared.power.attacks:
        raise RuleError("kind may be help only for a power that makes no attack.")
    for text in (declared.text, *declared.triggers):
        limits.within(len(text), 0, MAX_TEXT, "The length of a text")
    for target in declared.targets:
        if isinstance(target, str):
            names.new_name(target)
        else:
            check_issued(game, target)
    limits.within(len(declared.damage or ""), 0, MAX_LENGTH, "The length of damage")  # its stats may have gone since
    glossary.with_traits({}, declared.traits or "")
    limits.modifier(declared.bonus)
