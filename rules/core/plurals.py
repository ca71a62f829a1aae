"""The English plural of a name, where it is sure."""

import re
from functools import lru_cache

# The noun comes before any such word, as in `Knight of the Vale`.
_NAME = re.compile(r"(?!(?i:the|an?) )(.*?)\b([A-Z]?[a-z]{2,})((?:[ -](?i:of|in|at|from|with|on)[ -].+)?)")
_KINDS_OF_MAN = r"^|wo|s|lizard|beast|rat|snake|fish|frog|bird|mer|wolf|goat|cave|wild|mad|bow|spear|pike|axe|horse"
_KINDS_OF_MAN += r"|watch|hench|militia|infantry|rifle|gun|noble|foot|sea|highway|fisher"
# A noun's ending, and what takes its place. The first that fits counts, and None is for an ending that may go any way.
_ENDINGS = (
    (rf"({_KINDS_OF_MAN})man(?<!talisman)", r"\1men"),
    (r"(hu|sha|cai|talis)man", r"\g<0>s"),
    (r"(el|wol|dwar|thie|cal)f", r"\1ves"),
    (r"child", "children"),
    (r"folk|dead|spawn|drow|sheep|deer|fish|men|people|children|[^aious]s", r"\g<0>"),
    (
        r"man|[ml]ouse|goose|moose|foot|tooth|person|^ox|[^f]fe?(?<!chief)|[^aeiou]ed|[^s]s|[ioquz]|ae|ese|(?:infant|caval)ry",
        None,
    ),
    (r"([^aeiou])y", r"\1ies"),
    (r"(?:mon|tri|olig|ex)arch|mech", r"\g<0>s"),
    (r"ss|x|[cs]h", r"\g<0>es"),
    (r".", r"\g<0>s"),
)


@lru_cache(maxsize=256)
def plural(name: str) -> str | None:
    """`Harpies`, `Lizardmen`, `Knights of the Vale`. None for `Succubus`, `Unit 7` or another script."""
    if not (name.isascii() and (parts := _NAME.fullmatch(name))):
        return None
    before, noun, after = parts.groups()
    for ending, changed in _ENDINGS:
        many, found = re.subn(rf"(?:{ending})$", changed or "", noun.lower())
        if found:
            return changed and f"{before}{noun[0]}{many[1:]}{after}"
    return None
