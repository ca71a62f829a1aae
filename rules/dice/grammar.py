"""The grammar of the notation, and the checked tree that it builds. It reads lower-case ASCII."""

import re
from functools import cache
from typing import NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from rules.dice.limits import MAX_DICE, MAX_TOTAL
from rules.dice.modifiers import build_pool
from rules.dice.tree import Brackets, Node, Number, Pool, Product, Sum, Unreadable

_DICE = r"[0-9]*d(?:[0-9]+|%)"
_MODIFIER = r"[kd][hl][0-9]*|r[or](?:[<>]=?|=)?[0-9]+|m[ia][0-9]+|!"

# A sign covers the whole product after it, so that -7/2 is the opposite of 7/2.
_GRAMMAR = rf"""
    sum: [SIGN] product (SIGN [SIGN] product)*
    ?product: atom
            | product OPERATOR [SIGN] atom
    ?atom: NUMBER          -> number
         | DICE MODIFIER*  -> pool
         | "(" sum ")"     -> brackets

    DICE.2: /{_DICE}/
    MODIFIER: /{_MODIFIER}/
    NUMBER: /[0-9]+/
    SIGN: "+" | "-"
    OPERATOR: "*" | "x" | "/"
    %ignore " "
"""

# As much of a text as is made of the grammar's tokens, in any order. Possessive, so it never backtracks.
TOKENS = re.compile(rf"(?:{_DICE}|{_MODIFIER}|[0-9]+|[-+*x/() ])*+")

_OPERAND = "A number or dice must go there, like 5 or 2d6."


class _Built(NamedTuple):
    """A subtree, with bounds that its total cannot pass."""

    node: Node
    low: int
    high: int


def read(text: str) -> Node:
    """Parse a roll with no label. Refuses one that could divide by zero or pass `MAX_TOTAL`."""
    try:
        return cast(_Built, _parser().parse(text)).node
    except UnexpectedCharacters as error:
        place = error.pos_in_stream or 0
    except UnexpectedToken as error:
        place = len(text) if error.token.type == "$END" else _place(error.token)
    raise Unreadable(place, _advice(text[:place], text[place:]))


def _advice(before: str, rest: str) -> str:
    if re.match(r"[.,][0-9]", rest):
        return "Use whole numbers; for a half, divide by 2."
    if not before.strip() or before.rstrip()[-1] in "+-*x/(":
        return _OPERAND
    if not rest:
        return "A bracket is still open; close it with )."
    if rest[0] == ")":
        return "That bracket was never opened; remove it."
    if re.match(rf"{_DICE}|[0-9(]", rest):
        return "Join the parts with + - x or /, or close the gap."
    if re.match(_MODIFIER, rest):
        return "That goes straight after dice, like 4d6kh3+2."
    if re.match(r"d(?![a-z])", rest):
        return "Write dice with their sides and no gaps, like 2d6."
    return "Dice take kh kl dh dl ! ro rr mi ma, like 4d6kh3 or 2d6ro1; a label needs a space before it."


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_Builder())


def _place(token: Token) -> int:
    return token.start_pos or 0


def _bounded(node: Node, low: int, high: int, token: Token) -> _Built:
    if max(-low, high) > MAX_TOTAL:
        raise Unreadable(_place(token), f"A total cannot pass {MAX_TOTAL:,}. Use smaller numbers.")
    return _Built(node, low, high)


@v_args(inline=True)
class _Builder(Transformer[Token, _Built]):
    """Called as the parser reduces each rule, so deep brackets cost no recursion."""

    def number(self, token: Token) -> _Built:
        value = int(token)
        return _bounded(Number(value), value, value, token)

    def pool(self, dice: Token, *modifiers: Token) -> _Built:
        pool = build_pool(_place(dice), str(dice), [(_place(word), str(word)) for word in modifiers])
        fewest, most = len(pool.kept(pool.count)), len(pool.kept(MAX_DICE if pool.explodes else pool.count))
        reroll = pool.reroll
        lowest = reroll.faces.stop if reroll and not reroll.once and 1 in reroll.faces else 1
        return _Built(pool, fewest * pool.worth(lowest), most * pool.worth(pool.sides))

    def brackets(self, inner: _Built) -> _Built:
        # In the working, brackets round a lone die would read as a dropped die.
        if isinstance(inner.node, Number | Pool | Brackets):
            return inner
        return inner._replace(node=Brackets(inner.node))

    def product(self, left: _Built, operator: Token, sign: Token | None, right: _Built) -> _Built:
        right = self.sum(sign, right)
        corners = [(a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
        if operator != "/":
            node, totals = Product(left.node, "x", right.node), [a * b for a, b in corners]
        elif right.low <= 0 <= right.high:
            raise Unreadable(_place(operator), "That could divide by zero. Divide by something that stays above 0.")
        else:
            node, totals = Product(left.node, "/", right.node), [a // b for a, b in corners]
        return _bounded(node, min(totals), max(totals), operator)

    def sum(self, *parts: Token | _Built | None) -> _Built:
        terms: list[tuple[int, Node]] = []
        low = high = 0
        sign, operator = 1, Token("SIGN", "+")
        for part in parts:
            if isinstance(part, Token):
                sign, operator = -sign if part == "-" else sign, part
            elif part is not None:
                terms.append((sign, part.node))
                low, high = (low + part.low, high + part.high) if sign > 0 else (low - part.high, high - part.low)
                sign = 1
        lone = len(terms) == 1 and terms[0][0] > 0
        return _bounded(terms[0][1] if lone else Sum(tuple(terms)), low, high, operator)
