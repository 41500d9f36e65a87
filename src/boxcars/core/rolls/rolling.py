"""Free rolls of dice text and of scripts. Each kind of roll loads only what it needs."""

from typing import TYPE_CHECKING, Annotated, Any

from boxcars.core.definition import rule
from boxcars.core.rolls import LONGEST_TEXT, Let
from boxcars.core.rolls.text_check import SeveralRolls, TextCheck
from boxcars.errors import Flag
from boxcars.kit import Arg, Character, Check, Refusal, Table, common
from boxcars.kit.game.checks import explained, require_able
from boxcars.kit.play.check import Instead, Resume
from boxcars.kit.play.followup import CHOICE
from boxcars.kit.rule.action import Anyway
from boxcars.text import full_stop
from boxcars.text.values import read_pairs

if TYPE_CHECKING:
    from boxcars.core.rolls.preparing import Filled

At = Annotated[list[Character] | None, Arg("The targets of a move, or of @target.", target=True)]


def _other_checks() -> list[type[Check[Any]]]:
    from boxcars.core.rolls.attacks import Aimed
    from boxcars.core.rolls.last_chance import LastChance
    from boxcars.core.rolls.moves.move import Move
    from boxcars.core.tables.check import TableCheck
    from boxcars.kit.scripts.scripted import ScriptCheck

    return [ScriptCheck, Aimed, TableCheck, Move, LastChance]


@rule.action('roll "4d6kh3+2"\nroll "d%<=45" --as Troh', has_damage=True, more_checks=_other_checks)
def roll(
    table: Table,
    text: Annotated[
        str,
        Arg(
            "Dice text such as 2d6+1, a check, a move or a saved roll.",
            longest=LONGEST_TEXT,
            rest=True,
            suggest="rolls",
        ),
    ],
    *,
    character: Annotated[Character | None, Arg("Who rolls.", flag="as")] = None,
    at: At = None,
    extra: Annotated[
        str | None, Arg("More damage, this once, such as 2d6.", longest=2000, rare=True)
    ] = None,
    using: Annotated[
        str,
        Arg("Pay for a move from a higher counter, such as Slot2.", suggest="stocks", rare=True),
    ] = "",
    let: Let = None,
    choose: Annotated[
        list[str] | None, Arg("Answer a script's choices in order, or say best.", rare=True)
    ] = None,
    anyway: Annotated[bool, Anyway] = False,
) -> TextCheck | Check[Any] | Instead:
    """Roll dice, a check, a move, a script, a saved roll or a table.

    It takes keep and drop (4d6kh3), explosions (3d6!), rerolls (2d6ro<3), counts (10d10cs>=7),
    checks (2d6+1>=8), advantage (1d20+5 adv) and several results (6x 4d6kh3). Sheet
    values are written as @STR.mod or @target.AC. After a name may come adv, dis, +2 or DC 15.
    """
    from boxcars.core.rolls import preparing

    table.anyway, targets, inputs = anyway, at or [], read_pairs(let or [])
    called = preparing.call(table, text, character)
    if called.saved and called.saved.cost:
        from boxcars.core.rolls.moves.boosting import paid_with, require_payer

        paid = paid_with(called.saved, common(character).counters if character else (), using)
        called = called._replace(saved=paid)
        require_payer(paid, character)
    else:
        _refuse_flags(f"{called.name or 'That'} costs nothing.", using=using)
    saved, is_rules = called.saved, preparing.is_made_by_rule(table, called)
    is_move = saved is not None and saved.is_move
    if is_move and (extra or not preparing.is_plain_attack(table, called, character, targets)):
        from boxcars.core.rolls.moves.aiming import make_move

        _refuse_flags("A move takes the best choices.", choose=choose)
        return make_move(table, called, character, targets, extra, inputs)
    _refuse_flags(f"{called.name or 'That'} has no damage to add to.", extra=extra)
    if len(targets) > 1:
        raise Refusal(f"{called.name or 'That roll'} takes one target at a time. Name one.")
    target = next(iter(targets), None)
    if saved and saved.cost:
        from boxcars.core.rolls.moves.costs import pay

        require_able(table, character)
        pay(table, character, saved.cost)
    if is_rules and character:
        _refuse_flags(f"{called.name} is no script.", let=let, choose=choose)
        if is_move:
            table.roll_the_rest()
        return preparing.by_rule(table, called, character, target)
    filled = preparing.prepare(table, called, character, target)
    if filled.on_table:
        _refuse_flags(f"{filled.name} is a table.", at=at, let=let, choose=choose)
        table.title = f"{character} rolls on {filled.name}" if character else filled.name
        return filled.on_table
    name = filled.name + f" at {target}" * bool(target)
    table.title = f"{character} rolls {name}" if character else name
    table.explanation = explained(filled.swing.reasons)
    if filled.swing.fails:
        table.set_dice_aside()
    if called.name and not (saved or called.check):
        from boxcars.core.rolls.last_chance import last_chance

        return last_chance(table, character, filled.formula)
    kind = called.check.group.kind if called.check else filled.formula.kind
    if kind in ("check", "attack"):
        require_able(table, character)
    if not filled.against:
        return _free_roll(table, filled, text, character, inputs, choose)
    _refuse_flags("A roll at a target takes the best choices.", choose=choose)
    check = preparing.aimed(
        filled, character, target, given := preparing.Inputs(table, character, inputs)
    )
    given.finish()
    return check


def _refuse_flags(why: str, **flags: object) -> None:
    for flag in (flag for flag, given in flags.items() if given):
        raise Refusal(f"{why} Leave out ", Flag(flag), ".")


def _free_roll(
    table: Table,
    filled: "Filled",
    typed: str,
    character: Character | None,
    inputs: dict[str, str],
    choose: list[str] | None,
) -> Check[Any]:
    _refuse_flags("This roll has no inputs.", let=inputs and not filled.formula.asks)
    _refuse_flags("This roll has no choices.", choose=choose and not filled.formula.has_choices)
    formula = filled.formula
    stored: dict[str, Any] = {
        "character": character.id if character else None,
        "text": formula.text,
        "from_sheet": filled.from_sheet,
    }
    if not formula.wording:
        from boxcars.kit.scripts.scripted import ScriptCheck, with_inputs

        formula, is_picked = with_inputs(table, formula, character, inputs)
        stored["from_sheet"] |= is_picked
        return ScriptCheck(
            **stored, inputs=formula.inputs, choices=choose or [], sheet=formula.sheet
        )
    is_as_typed = "".join(formula.wording.lower().split()) == "".join(typed.lower().split())
    read_as = [] if is_as_typed or filled.swing.fails else [f"Read as {formula.wording}."]
    tags = [full_stop(table.explanation)] if table.explanation else []
    table.explanation = " ".join([*read_as, *tags, *formula.hints])
    check = TextCheck(**stored, lenient=False)
    is_one_roll = formula.results == 1 or check.formula.check_at is not None
    return check if is_one_roll else SeveralRolls(**stored, lenient=False)


@rule.action("choose keep\nchoose best --entry 5", rare=True)
def choose(
    table: Table,
    option: Annotated[str, Arg("One of its options, or best.", longest=2000, rest=True)],
    *,
    entry: Annotated[
        int | None, Arg("The roll's number, if it is not the latest.", least=1, most=10**15)
    ] = None,
) -> Resume:
    """Make the choice at which a script's roll has stopped."""
    for offer in reversed(table.waiting(CHOICE)):
        if entry in (None, offer.entry) and table.take(CHOICE, None, entry=offer.entry):
            return Resume(offer.entry, option)
    which = "No roll of yours is" if entry is None else f"Entry {entry} is not"
    raise Refusal(f"{which} waiting for you to choose. Roll a script that has a choice.")
