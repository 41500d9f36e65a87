"""Reads a script's expressions by recursive descent, on top of the parser of dice text.

expression = {let name = expression ; | given either ;} (choose | either)
either     = both {or both}
both       = check {and check}
check      = {not} sum [sign sum]
sum        = product {(+ | -) product}
product    = signed {(* | / | // | %) signed}
signed     = {+ | -} operand [^ signed]
operand    = (if | number | text | name | call | record | group) {. field} [dice] {label | adv}
"""

import re
from collections.abc import Callable, Mapping

from boxcars.notation import tree as dice_text
from boxcars.notation.tree import Number
from boxcars.scripts import tree
from boxcars.scripts.syntax.calls import COMPARISON, CallParser, is_list, sign_of
from boxcars.scripts.syntax.words import KEYWORDS, WORD, is_dice

_NUMBER = re.compile(r"([0-9]*\.[0-9]+)|([0-9]+)(d(?!is)|w(?=[0-9%]))?")
_PRODUCT = re.compile(r"//|[*/%]")
_LOGIC = re.compile(r"[ ;]*(and|or)\b")
_FIELD = re.compile(rf"\.({WORD.pattern})")
_RECORD = re.compile(rf"[ ;]*{WORD.pattern} *:")
_MAY_GO_ON = re.compile(r"\.[^\W\d]| *(?:\[|d|adv)")
_INDEX = re.compile(r" *\[([^\]]*)\]")
_PLACES = ("first", "second", "last", "highest", "lowest", "count")
_YES_OR_NO = ("is yes", "is no", "=", "!=", "<", "<=", ">", ">=")


class ScriptParser(CallParser):
    """Reads expressions. `joins_checks` tells whether an `and` or an `or` was read."""

    def __init__(self, typed: str, sheet: Mapping[str, int] | None) -> None:
        super().__init__(typed, sheet)
        self.grades: tuple[str, ...] = ()
        self.joins_checks = False

    def expression(self) -> tree.Node:
        return self.block(self.result)

    def result(self) -> tree.Node:
        return self._choose() if self.word() == "choose" else self._either()

    def block(self, result: Callable[[], tree.Node], *, is_outermost: bool = False) -> tree.Node:
        """Any `let` lines, and then the result. The lines of a script or a def may have `given`."""
        self.deeper()
        outer, names, values = self.scope, [], []
        self.skip_breaks()
        start = self.at
        while (word := self.word()) == "let":
            self.at += len(word)
            name = self.new_name(self.new_word("let roll = 2d6"), self.at)
            self.expect("=", f"let {name.name} = 2d6")
            values.append(self.expression())
            names.append(name)
            if is_list(values[-1]):
                self.lists[name.slot] = values[-1]
            self.scope = {**self.scope, name.name: name.slot}
            self._next_line(f"Nothing follows this let. Add the result, such as {name.name}.")
            if self.peek() in "+-" and name.name not in WORD.findall(self.text, self.at):
                raise self.error("To go on with the line above, put this sign at its end.")
        body = (
            self._given(result, is_outermost) if word == "given" and self._is_given() else result()
        )
        self.scope = outer
        self.brackets -= 1
        return tree.Let(tuple(names), tuple(values), body, at=start) if names else body

    def _is_given(self) -> bool:
        """The word is no keyword, so a script may have it as a name."""
        return "given" not in self._own and not self.is_named("given")

    def _given(self, result: Callable[[], tree.Node], is_outermost: bool) -> tree.Node:
        start = self.at
        if not is_outermost:
            raise self.error(
                "Put given among the first lines of the script or of a def: "
                "outside any brackets or branch, and before any choose."
            )
        self.skip_word()
        condition = self._as_check(self._either(), start)
        self._next_line("Nothing follows this given. Put it before the result.")
        return tree.GivenThat(condition, self.block(result, is_outermost=True), at=start)

    def _next_line(self, if_missing: str) -> None:
        end = len(self.text[: self.at].rstrip())
        is_broken = self.peek() == ";" or "\n" in self.typed[end : self.at]
        if self.skip_breaks() in ("", ")", ",", "}"):
            raise self.error(if_missing, end)
        if not is_broken:
            raise self.stray()

    def _choose(self) -> tree.Node:
        start = self.at
        self.skip_word()
        name = self.new_name(self.new_word('choose move from "keep", "push"'), self.at)
        among = self.take_word("among")
        if not among and not self.take_word("from"):
            raise self.error('Write from and the options, as in from "keep", "push", or among.')
        source = self._either() if among else self._options()
        question = self.closing_comment()
        self._next_line(f"Nothing follows this choice. Add what {name.name} leads to.")
        self.scope = {**self.scope, name.name: name.slot}
        return tree.Choose(name, among, source, self.expression(), question, at=start)

    def _options(self) -> tree.Node:
        start, options = self.at, [self.ranged()]
        while self.take_sign(","):
            options.append(self.ranged())
        lists = []
        for one in options:
            is_list = len(options) == 1 or (isinstance(one, tree.Apply) and one.name == "..")
            lists.append(tree.Apply("each option" if is_list else "one option", (one,), at=start))
        return tree.Apply("all options", tuple(lists), at=start)

    def _if(self) -> tree.Node:
        start, conditions, branches = self.at, [], []
        while self.take_word("if"):
            opened = self.at - 2
            conditions.append(self._as_check(self.expression(), opened))
            if not self.take_word("then"):
                raise self.stray("Expected then here, as in if x > 3 then 1 else 0.")
            branches.append(self.expression())
            if not self.take_word("else"):
                if self.peek() not in ";),}:":
                    raise self.stray()
                raise self.error("This if has no else. Add else and a value, such as 0.", opened)
        return tree.If(tuple(conditions), (*branches, self.expression()), at=start)

    def _as_check(self, node: tree.Node, at: int) -> tree.Node:
        is_check = isinstance(node, tree.Apply) and node.name in _YES_OR_NO
        return node if is_check else tree.Apply("is yes", (node,), at=at)

    def _either(self, word: str = "or") -> tree.Node:
        """`a or b` is `if a then yes else b`, and so it stops early. Likewise with `and`."""
        self.skip_breaks()
        starts, checks = [self.at], [self._either("and") if word == "or" else self._check()]
        while (found := _LOGIC.match(self.text, self.at)) and found[1] == word:
            self.at = found.end()
            self.skip_breaks()
            starts.append(self.at)
            checks.append(self._either("and") if word == "or" else self._check())
        if len(checks) == 1:
            return checks[0]
        self.joins_checks = True
        for at, check in zip(starts, checks, strict=True):
            if tree.is_plain(check) and not isinstance(
                check, dice_text.Comparison | dice_text.Labelled
            ):
                raise self.error(f"{word} joins checks. Compare this, as in 1d20 >= 10.", at)
        stops = "is yes" if word == "or" else "is no"
        *first, last = zip(checks, starts, strict=True)
        return tree.If(
            tuple(tree.Apply(stops, (check,), at=at) for check, at in first),
            (*[tree.Constant(word == "or")] * len(first), self._as_check(*last)),
            at=starts[0],
        )

    def _check(self) -> tree.Node:
        start = self.at
        if self.text.startswith("not", start) and self.take_word("not"):
            self.deeper()
            self.skip_breaks()
            inside = self._check()
            self.brackets -= 1
            return tree.Apply("is no", (inside,), at=start)
        since = len(self.advantages)
        node = self.sum()
        if sign := self.take(COMPARISON):
            if sign[0] == "=" and self.text[self.at : self.at + 1] in ("<", ">"):
                raise self.error(f"Write {self.text[self.at]}= with the = last.", sign.start())
            node = self._compared(node, sign_of(sign[0]), self.sum(), sign.start())
            if COMPARISON.match(self.text, self.at):
                raise self.error("A check has one comparison. Join two with and.")
        if len(self.advantages) > since:
            if not tree.is_plain(node):
                raise self.error("Put the dice and this word in brackets, as in (1d20 adv).", start)
            with self.placing(start):
                node = self.take_advantages(node, since)
        return node

    def _compared(self, left: tree.Node, sign: str, right: tree.Node, at: int) -> tree.Node:
        sides = [left, right]
        if sign not in ("=", "!=") and any(
            isinstance(side, tree.Constant) and side.value in self.grades for side in sides
        ):
            sides = [
                tree.Apply("rank of", (side, tree.Constant(self.grades)), at=at) for side in sides
            ]
        return self.applied(sign, sides, at)

    def sum(self) -> tree.Node:
        start, parts = self.at, [self._factors()]
        while (sign := self.peek()) in ("+", "-"):
            at = self.at
            if self.text.startswith("->", at):
                raise self.error(
                    "A function of one die goes last in each, count, only or reroll, "
                    "as in each(p, x -> x + 1)."
                )
            self.at += 1
            part = self._factors()
            parts.append(part if sign == "+" else self.applied("-", [part], at))
        return self.applied("+", parts, start) if len(parts) > 1 else parts[0]

    def _factors(self) -> tree.Node:
        node, outer = self._signed(), self.brackets
        while self.peek() in ("*", "/", "%") and (sign := self.take(_PRODUCT)):
            self.deeper()
            node = self.applied(sign[0], [node, self._signed()], sign.start())
        self.brackets = outer
        return node

    def _signed(self) -> tree.Node:
        negative, start = False, self.at
        while (char := self.skip_breaks()) in ("+", "-"):
            negative ^= char == "-"
            self.at += 1
        node = self._with_suffixes(char)
        if self.peek() == "^":
            at = self.at
            self.at += 1
            self.deeper()
            node = tree.Apply("^", (node, self._signed()), at=at)
            self.brackets -= 1
        return self.applied("-", [node], start) if negative else node

    def _with_suffixes(self, char: str) -> tree.Node:
        start = self.at
        node = self._value(char)
        if not _MAY_GO_ON.match(self.text, self.at):
            return node
        outer = self.brackets
        while found := self.take(_FIELD):
            self.deeper()
            node = tree.FieldOf(node, found[1].lower(), at=found.start(1))
        self.brackets = outer
        if self._take_d(node):
            node = self.dice(node, start)
        if not tree.is_plain(node) and (index := _INDEX.match(self.text, self.at)):
            words = WORD.findall(index[1])
            if all(
                len(word) == 1 or word in (*self.scope, *self.inputs, *_PLACES) for word in words
            ):
                raise self.not_an_index(index.start(1) - 1)
        labelled = self._suffixed(node if tree.is_plain(node) else Number(0))
        return labelled if tree.is_plain(node) else node

    def _take_d(self, count: tree.Node) -> bool:
        before = self.at
        if not isinstance(count, dice_text.Term) or self.text[before - 1] == ")":
            self.peek()
            if is_dice(self.word()) and "\n" not in self.typed[before : self.at]:
                self.at += 1
                return True
        self.at = before
        return False

    def _value(self, char: str) -> tree.Node:
        start = self.at
        if found := self.take(_NUMBER):
            decimal, digits, is_count = found.groups()
            number = Number(self.whole(digits)) if digits else self._decimal(decimal)
            return self.dice(number, start) if is_count else number
        if word := self.word():
            return self._from_word(word)
        if char == '"':
            return tree.Constant(self.text_in_quotes(), at=start)
        if char == "@":
            return self._sheet_value()
        if char not in ("(", "{"):
            if char and char in "'‘’`":
                raise self.error('Put a text in double quotes, as in "hit".')
            raise self.error("Something is missing here. Add a number, a name or dice.")
        self.at += 1
        if char == "{" and _RECORD.match(self.text, self.at):
            return self._record(start)
        members = self.listed(")" if char == "(" else "}", self.expression)
        if not members:
            raise self.error("These brackets are empty. Put a value in them.", start)
        after = self.text[self.at : self.at + 2]
        if len(members) == 1 and after[:1] == "d" and after not in ("dh", "dl"):
            return members[0]
        return self.group(members, start)

    def _from_word(self, word: str) -> tree.Node:
        start = self.at
        if word == "if":
            return self._if()
        if word in ("let", "choose"):
            return self.expression()
        if is_dice(word):
            self.at += 1
            return self.dice(Number(1), start)
        if word in KEYWORDS and word not in ("yes", "no"):
            if word in ("ask", "grades", "def"):
                raise self.error(f"Put each {word} line at the top, before any let.")
            raise self.error(f"Something is missing before this {word}. Add a value.")
        self.skip_word()
        if word in KEYWORDS:
            return tree.Constant(word == "yes", at=start)
        if self.opens_call(word):
            return self.call(word, start)
        return self.name_of(word, start)

    def _record(self, start: int) -> tree.Node:
        fields: dict[str, tree.Node] = {}

        def field() -> None:
            at, name = self.at, self.word()
            if not name or name in fields:
                raise self.error("Give each field a name of its own, as in {hits: 2, ones: 1}.", at)
            self.skip_word()
            self.expect(":", f"{{{name[:20]}: 2}}")
            fields[name] = self.expression()

        self.listed("}", field)
        return self.record_of(fields, start)
