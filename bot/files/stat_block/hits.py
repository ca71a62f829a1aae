"""What a hit does: its damage, and whatever else is said plainly."""

import re
from dataclasses import dataclass, field

from rules.core.damage import DAMAGE_TYPES, types_in
from rules.dnd4e.conditions import STATES

_TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
_TYPES = rf"((?: {_TYPE}(?:,? and|,)?){{0,5}})"
_DICE = r"\d{0,3}d\d{1,3}(?: ?[-+] ?\d{1,3}(?:d\d{1,3})?){0,3}"
_ENDS = r"(?=$|[,;.]| and\b| \(| plus\b)"
_DAMAGE = re.compile(rf"(?i)(?:the target takes )?({_DICE}|\d{{1,4}}(?= \D)){_TYPES}(?: damage\b| dmg\b|{_ENDS})")
_MORE_DAMAGE = re.compile(rf"(?i),? (?:plus|\+) ({_DICE}|\d{{1,4}}){_TYPES} damage{_ENDS}")
_ASIDE = re.compile(r"(?i) \((?!save)[^()]*\)")
_LEAD = r"[,;]? ?(?:and |plus )?(?:(?:the )?target |it )?(?:also )?(?:is |are |takes |falls |becomes )?(?:also )?"
_CLAUSE = re.compile(
    rf"(?i){_LEAD}(?:(?:knocked )?(?P<state>{'|'.join(STATES)})"
    rf"|ongoing (?P<ongoing>[1-9]\d{{0,3}})(?P<types>{_TYPES}) damage"
    r"|(?:a )?(?P<penalty>-\d) penalty to (?P<what>attack rolls|all defen[cs]es|ac|fortitude|reflex|will)"
    r"|(?:the (?:[\w'-]+ ){1,3}?)?(?P<move>push|pull|slid)(?:ed|es|s|e)? (?:the target )?(?:up to )?"
    r"(?P<squares>[1-9]\d?)(?: squares?)?)"
    r"(?: \((?P<save>save ends)(?: both| all)?\)| until the end of the (?P<fight>encounter)"
    r"| until the (?P<edge>end|start|beginning) of (?P<whose>its|(?:[\w-]+ ){0,3}[\w-]+'s?) next turn)?"
    r"(?=$|[,;.]| and\b)"
)


@dataclass
class Hit:
    """`conditions` last as `until` says. `unread` is the rest of the text, in pieces."""

    damage: str = ""
    traits: list[str] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    until: str | None = None
    unread: list[str] = field(default_factory=list)


def read_hit(text: str, leaves_ongoing: bool) -> Hit:
    """Read from the start for as long as the words are plain. Without `leaves_ongoing`, ongoing damage is a trait."""
    hit, at = Hit(), 0
    if (found := _DAMAGE.match(text)) and ("d" in found[1].lower() or not found[0].isdigit()):
        dice, types, at = found[1].lower(), " and ".join(types_in(found[2])), found.end()
        hit.damage = f"{dice} {types}"
        if aside := _ASIDE.match(text, at):
            hit.unread.append(aside[0])
            at = aside.end()
        if more := _MORE_DAMAGE.match(text, at):
            added, its_types, at = more[1].lower(), " and ".join(types_in(more[2])), more.end()
            mixed = f"{dice}[{types or 'untyped'}]+{added}[{its_types or 'untyped'}]"
            hit.damage = f"{dice}+{added} {types}" if its_types == types else mixed
    waiting: list[re.Match[str]] = []  # for the duration that follows them
    prone = False
    while clause := _CLAUSE.match(text, at):
        at = clause.end()
        if clause["move"] and not any(trait.startswith(("push", "pull", "slide")) for trait in hit.traits):
            hit.traits.append(f"{clause['move'].lower().replace('slid', 'slide')} {clause['squares']}")
        elif (clause["state"] or "").lower() == "prone" and not _until(clause):
            prone = True
        else:
            waiting.append(clause)
        if until := _until(clause):
            for one in waiting:
                _add(hit, one, until, leaves_ongoing)
            waiting = []
    if prone and hit.conditions:
        hit.unread.append("knocked prone")
    elif prone:
        hit.conditions, hit.until = ["prone"], "until removed"
    hit.unread.append("".join(clause[0] for clause in waiting) + text[at:])
    return hit


def _until(clause: re.Match[str]) -> str | None:
    if not clause["edge"]:
        return "save ends" if clause["save"] else "until the end of the fight" if clause["fight"] else None
    whose = "the target's" if clause["whose"].lower() in ("its", "the target's", "target's") else "my"
    return f"until the {clause['edge'].lower()} of {whose} next turn"


def _add(hit: Hit, clause: re.Match[str], until: str, leaves_ongoing: bool) -> None:
    """A power has one effect, so a condition with a second duration stays unread."""
    if clause["ongoing"] and not leaves_ongoing and not any(trait.startswith("ongoing") for trait in hit.traits):
        hit.traits.append(f"ongoing {clause['ongoing']}")
    elif clause["move"] or hit.until not in (None, until):
        hit.unread.append(clause[0])
    else:
        ongoing = clause["ongoing"] and f"ongoing {clause['ongoing']}{clause['types']}"
        hit.conditions.append((clause["state"] or ongoing or f"{clause['penalty']} {clause['what']}").lower())
        hit.until = until
