"""From what was typed after `roll` to the text that is rolled, or to a Check at a target."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from boxcars.core.rolls.by_name import Called, called_for, refuse_near_name, unlisted_skill
from boxcars.errors import Flag, NotAllowed, Refusal
from boxcars.formula import Formula, StoredFormula, read, references
from boxcars.formula.adjusting import adjusted, helped
from boxcars.formula.programs import is_anydice
from boxcars.kit import Character, Table
from boxcars.kit.game.checks import Swing, against, explained, reason, swing, swing_of
from boxcars.kit.game.life import dying_rules
from boxcars.kit.game.sheet_values import SheetNumbers, is_open, numbers_of, sheet_values
from boxcars.kit.parts.rule_parts import rules_of, weapons_of
from boxcars.kit.play.check import Instead
from boxcars.text import quoted, same
from boxcars.text.patterns import pattern

if TYPE_CHECKING:
    from boxcars.core.rolls.attacks import Aimed
    from boxcars.core.tables.check import TableCheck

_AT_ARMOUR = pattern(r"(?i)(?:>=|≥) *@target\.(?:AC\b|\{AC\})(?! *[-+*/.])")
_AT_A_NUMBER = pattern(r"(?i)(?:>=|≥) *@target\.(?:\w+|\{[^{}]+\}) *$")
_BONUS = r"[-+][0-9]{1,6}"


class Filled(NamedTuple):
    """What was called for, with the numbers that it reads from the sheets."""

    formula: Formula
    name: str
    from_sheet: bool
    """It shows numbers of a sheet that is not open to everyone."""
    against: str = ""
    """The name of the target's hidden number, if the check only has to meet that."""
    concealed: bool = False
    on_table: "TableCheck | None" = None
    """If it is a random table, the roll on it. `formula` is then just its dice."""
    swing: Swing = Swing([], [])


def reads_hidden(table: Table, text: str, target: Character | None) -> bool:
    if target is None or is_open(table, target):
        return False
    return any(one.of_target for one in references(text))


def _whole_target(text: str, sheet: Mapping[str, int]) -> str:
    """The key of the target's value that a check must meet, if it has no other use for the target.

    This is judged with a stand-in for that value, so that no refusal can depend on it.
    """
    key, *others = (one.key for one in references(text) if one.of_target)
    try:
        before = references(text[: max(text.rfind("@"), text.rfind("＠"))] + "1")
    except Refusal:
        return ""
    if others or any(one.of_target or one.key.casefold() == key.casefold() for one in before):
        return ""
    return key if read(text, {**sheet, key: 1}).whole_target() == key else ""


def _text_of(table: Table, called: Called, character: Character | None) -> str:
    if called.check is None:
        text = against(called.text, called.difficulty, called.name)
    elif character is None:
        raise Refusal(f"Whose {called.check.name}? Name them with ", Flag("as"), ".")
    else:
        text = called.check.text(character, called.difficulty)
    defence = table.game.defence
    return _AT_ARMOUR.sub(lambda _: f">= @target.{{{defence}}}", text) if defence else text


def _text_at(
    table: Table, called: Called, character: Character | None, target: Character | None
) -> str:
    """With no target, a DC stands in for the number that a roll to hit must reach."""
    if target is None and called.difficulty is not None:
        text = _text_of(table, called._replace(difficulty=None), character)
        if _AT_A_NUMBER.search(text):
            return _AT_A_NUMBER.sub(f">= {called.difficulty}", text)
    return _text_of(table, called, character)


def swing_for(
    table: Table, called: Called, text: str, own: SheetNumbers | None, theirs: SheetNumbers | None
) -> Swing:
    """What the tags of the roller and of the target do to it."""
    check, saved, dying = called.check, called.saved, dying_rules(table)[0]
    kind: str | None = check.group.kind if check else None
    if not check and ((saved and saved.is_move) or (theirs and _AT_ARMOUR.search(called.text))):
        kind = "attack"
    elif dying and not saved and called.name == dying.check:
        kind = "save"
    about = [check.name, check.ability] if check else [called.name]
    is_ranged = saved is not None and saved.ranged
    about += ["ranged" if is_ranged else "melee"] * (kind == "attack")
    swung = swing_of(own, kind, text, *about) if own else Swing([], [])
    return swung.join(swing(theirs, ["against"], about)) if theirs and kind == "attack" else swung


def fill(
    table: Table,
    called: Called,
    character: Character | None,
    target: Character | None,
    sheets: tuple[SheetNumbers | None, SheetNumbers | None] | None = None,
) -> Filled:
    """`sheets` are the numbers of the two, if those are at hand."""
    own, theirs = sheets or (numbers_of(table, character), numbers_of(table, target))
    text = _text_at(table, called, character, target)
    sheet = sheet_values(table, text, character, target, (own, theirs))
    hidden, concealed = "", reads_hidden(table, text, target)
    if concealed and target:
        hidden = _whole_target(text, sheet).removeprefix("target.")
        if not hidden and not table.by.plays(target.id):
            raise NotAllowed(
                f"{target}'s numbers are hidden from you. Use one only as the whole target of a "
                "roll of dice, as in 1d20+5 >= @target.AC."
            )
    from_sheet = bool(sheet or called.is_own) and bool(character and not is_open(table, character))
    swung, plain = swing_for(table, called, text, own, theirs), read(text, sheet)
    if swung.words and not plain.wording:
        swung = swung._replace(words=[], reasons=[f"{one}, not counted" for one in swung.reasons])
    changes = [reason(one) for each in (own, theirs) if each for one in each.counted]
    swung = swung._replace(reasons=[*swung.reasons, *changes])
    formula = read("0 >= 1") if swung.fails else helped(text, sheet, [*called.words, *swung.words])
    name = str(called) if called.name else plain.title
    return Filled(formula, name, from_sheet, hidden, concealed, swing=swung)


def call(table: Table, text: str, character: Character | None) -> Called:
    """Dice text, or what it names. The entry is made as secret as a saved roll must be."""
    called = called_for(table, text, character)
    if called is None:
        try:
            references(text) or read(text)
        except Refusal:
            if is_anydice(text):
                raise
            if skill := unlisted_skill(table, text, character):
                return skill
            refuse_near_name(table, text, character)
            raise
    elif called.saved and called.saved.secrecy:
        table.hide(called.saved.secrecy)
    return called or Called("", text)


def prepare(
    table: Table, called: Called, character: Character | None, target: Character | None
) -> Filled:
    """Any roll but a move."""
    if called.saved and called.saved.rows:
        from boxcars.core.tables.linking import table_check

        if called.difficulty is not None:
            raise Refusal(f"{called.name} is a table. Leave out the DC.")
        dice = adjusted(called.text, {}, called.words)
        check = table_check(
            table, called.saved, dice, character, is_own=called.is_own, times=called.times
        )
        return Filled(read(dice), str(called), from_sheet=False, on_table=check)
    filled = fill(table, called, character, target)
    # Any result of such a roll could give the monster's number away.
    if filled.concealed and target and target.monster and not filled.against:
        table.hide("gm")
    return filled


class Inputs:
    """Scripts' inputs as they were typed. Each script of a roll takes those that it asks for."""

    def __init__(self, table: Table, roller: Character | None, given: Mapping[str, str]) -> None:
        self._table, self._roller, self._given, self._unused = table, roller, given, dict(given)

    def stored(self, formula: Formula) -> StoredFormula:
        if asked := {one.name.casefold() for one in formula.asks}:
            from boxcars.kit.scripts.scripted import with_inputs

            own = {name: value for name, value in self._given.items() if name.casefold() in asked}
            self._unused = {name: "" for name in self._unused if name not in own}
            formula = with_inputs(self._table, formula, self._roller, own)[0]
        return StoredFormula.of(formula)

    def finish(self) -> None:
        for name in self._unused:
            way_out = "Leave it out of ", Flag("let"), "."
            raise Refusal(f"This roll has no input {quoted(name)}. ", *way_out)


def aimed(
    filled: Filled, character: Character | None, target: Character | None, inputs: Inputs
) -> "Aimed":
    from boxcars.core.rolls.attacks import Aimed

    return Aimed(
        character=character.id if character else None,
        check=inputs.stored(filled.formula),
        target=target.id if target else None,
        against=filled.against,
        concealed=filled.concealed,
        from_sheet=filled.from_sheet,
    )


def is_made_by_rule(table: Table, called: Called) -> bool:
    rule = called.check.group.action.partition(".")[0] if called.check else ""
    return any(one.name == rule for one in rules_of(table))


def is_weapon(table: Table, called: Called) -> bool:
    """An attack that a rule makes."""
    is_attack = called.check is not None and called.check.group.kind == "attack"
    return is_attack and is_made_by_rule(table, called)


def is_plain_attack(
    table: Table, called: Called, character: Character | None, targets: Sequence[Character]
) -> bool:
    """Whether a move is no more than the one attack that its rule's action can make."""
    move, weapons = called.saved, weapons_of(table)
    if not (move and character and is_weapon(table, called)):
        return False
    if move.heal or move.tag or move.then or move.concentrate or targets[1:]:
        return False
    if not (weapons and move.damage and targets):
        return True
    from boxcars.kit.game.damage import NO_DEFENCES, defences

    own, theirs = SheetNumbers(table, character), SheetNumbers(table, targets[0])
    words = [*called.words, *swing_for(table, called, "", own, theirs).words]
    return (
        bool(re.fullmatch(weapons.plain_damage, move.damage))
        and all(re.fullmatch(_BONUS, word) for word in words)
        and called.difficulty is None
        and table.waived_part != "damage"
        and not swing(own, ["damage"], ["ranged" if move.ranged else "melee"]).words
        and defences(table, targets[0], [""], numbers=theirs) == NO_DEFENCES
    )


def by_rule(table: Table, called: Called, character: Character, at: Character | None) -> Instead:
    """A check that the game leaves to one of its rules' actions."""
    assert called.check
    group, own = called.check.group, SheetNumbers(table, character)
    swung = swing_for(table, called, group.roll, own, numbers_of(table, at))
    words = [*called.words, *swung.words]
    if odd := [word for word in words if not re.fullmatch(_BONUS, word)]:
        raise Refusal(f"{called.name} takes only a bonus such as +2. Do without {odd[0]}.")
    if why := explained(swung.reasons):
        table.say(f"{why}.")
    given = {
        "name": called.check.name,
        "bonus": sum(map(int, words)) or None,
        "difficulty": called.difficulty,
        "target": at and at.id,
        "damage": called.saved and called.saved.damage,
    }
    roles = set(group.arguments.values())
    if "target" in roles and at is None:
        raise Refusal("At whom? Name them with ", Flag("at"), ".")
    for role in (role for role, one in given.items() if one is not None and role not in roles):
        raise Refusal(f"{called.name} takes no {role}. Leave it out.")
    given["move"] = None if same(called.name, [called.check.name]) else called.name
    arguments = {name: given[role] for name, role in group.arguments.items()}
    return Instead(group.action, character.id, arguments)
