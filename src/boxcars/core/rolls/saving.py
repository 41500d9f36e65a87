"""Saving rolls under a name, listing them, and forgetting them."""

from functools import partial
from typing import Annotated, Any

import msgspec

from boxcars.core.definition import rule
from boxcars.core.rolls import LONGEST_TEXT
from boxcars.core.tables.dice_names import hidden_dice
from boxcars.core.tables.saving import TablesSaved
from boxcars.core.upkeep import require_own_upkeep
from boxcars.errors import Flag, NotAllowed, TooLarge
from boxcars.files.limits import MAX_CHARACTERS
from boxcars.formula import outline
from boxcars.kit import Arg, Character, Grid, Refusal, Report, Table, common
from boxcars.kit.arguments.params import RARE
from boxcars.kit.game.gifts import MISSILE
from boxcars.kit.game.saved import SavedRoll, Secrecy, drop_saved, saved_key, saved_rolls
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.game.tagging import Concentrate, Gives, Minutes, Rounds, Until, read_tagging
from boxcars.kit.state.documents import as_json
from boxcars.text import fold, pick, quoted, same
from boxcars.text.values import read_name, read_text

MAX_SAVED = 100
Owner = Annotated[
    Character | None, Arg("Whose it is; by default, the campaign's.", flag="as", each=True)
]


def owner_id(table: Table, owner: Character | None) -> str | None:
    """Refuses someone who may not keep that owner's rolls."""
    if owner is None and not table.by.gm:
        raise NotAllowed(
            "Only the GM keeps the campaign's rolls. Name yours with ", Flag("as"), "."
        )
    require_own_upkeep(table)
    return owner.id if owner else None


def keep_private(table: Table, owner: Character | None, roll: SavedRoll) -> None:
    if roll.gm_only or (owner and owner.monster):
        table.keep_secret([])


def _tell(table: Table, owner: Character | None, roll: SavedRoll, deed: str) -> None:
    """Other players learn that something was saved, and nothing of a roll that is not theirs."""
    keep_private(table, owner, roll)
    table.title = f"{owner} {deed}s a roll" if owner else f"The GM {deed}s a roll"
    table.tell(owner, f"{roll.name}: {roll.wording}")


def point_out_missing(table: Table, owner: Character, roll: SavedRoll) -> None:
    """The sheet may yet gain the value, so this refuses nothing."""
    from boxcars.core.rolls.moves.boosting import paid_with
    from boxcars.core.rolls.moves.costs import owed

    numbers = SheetNumbers(table, owner)
    needs = [partial(numbers.values, text) for text in (roll.text, roll.damage or "", roll.heal)]
    for need in (
        *needs,
        partial(owed, table, owner, [paid_with(roll, common(owner).counters).cost]),
    ):
        try:
            need()
        except Refusal as missing:
            table.tell(owner, f"{roll.name} cannot be rolled yet. {missing}")


def _text(help: str, longest: int = LONGEST_TEXT, **details: Any) -> Arg:
    return Arg(help, longest=longest, **details)


@rule.action(
    'save sword "1d20+5 >= @target.AC" --damage 1d8+3 --as Ava\n'
    'save frost --saving-throw "DEX 14" --half --damage "3d6[cold]" --as Ava',
    paperwork=True,
    may_be_hidden=True,
    recap="never",
)
def save(
    table: Table,
    name: Annotated[str, Arg("What to call it.", suggest="saved or new")],
    text: Annotated[
        str | None,
        Arg("Dice text, a roll to hit, a script or a table.", longest=MAX_CHARACTERS, rest=True),
    ] = None,
    *,
    character: Owner = None,
    damage: Annotated[str | None, _text("What the move deals, such as 1d8[fire]+3.")] = None,
    heal: Annotated[str, _text("What it heals. With 'temp' after it, for a time.")] = "",
    tag: Annotated[str, Arg("A tag that it puts on.", suggest="any tags")] = "",
    saving_throw: Annotated[
        str, Arg("The throw that resists it, such as 'DEX 14'.", suggest="throws")
    ] = "",
    half: Annotated[bool, Arg("A throw that is made still takes half the damage.")] = False,
    cost: Annotated[
        str, Arg("What it uses up, such as Slot1 or 'Arrows 2'.", suggest="stocks")
    ] = "",
    routine: Annotated[
        list[str] | None, Arg("Other moves, which it runs in order.", suggest="moves")
    ] = None,
    then: Annotated[
        str, Arg("A move to run on each target that it lands on.", suggest="moves", rare=True)
    ] = "",
    skill: Annotated[
        str, _text("The skill that it hits by.", 60, suggest="skills", rare=True)
    ] = "",
    boost: Annotated[
        str, Arg("What it gains for each step up, as from Slot1 to Slot2.", rare=True)
    ] = "",
    critical: Annotated[
        int | None, Arg("The lowest face that is a critical hit.", least=2, most=20, rare=True)
    ] = None,
    ranged: Annotated[bool, Arg("It is not made in melee.", rare=True)] = False,
    magical: Annotated[bool, Arg("It passes resistance to what is not.", rare=True)] = False,
    rounds: Annotated[Rounds, RARE] = None,
    minutes: Annotated[Minutes, RARE] = None,
    until: Annotated[Until, RARE] = "",
    gives: Annotated[Gives, RARE] = "",
    concentrate: Annotated[Concentrate, RARE] = False,
    secrecy: Annotated[Secrecy | None, Arg("Always roll it hidden, or blind.", rare=True)] = None,
    gm_only: Annotated[
        bool, Arg("Keep a roll of the campaign's from the players.", gm=True, rare=True)
    ] = False,
    share: Annotated[bool, Arg("Let players roll a table, and read its rows.", gm=True)] = False,
    no_repeats: Annotated[
        bool, Arg("Draw a table like a deck of cards, until it is reset.", rare=True)
    ] = False,
    repeats: Annotated[bool, Arg("Let a table's rows come up again.", rare=True)] = False,
) -> TablesSaved | None:
    """Save a roll, a move or a random table under a name.

    A move has at most one gate: a roll to hit, or a saving throw. Its effects are damage, healing
    and a tag. A table is the GM's alone until it is shared. To change who has a roll or a table
    that is already saved, give its name and no text.
    """
    from boxcars.core.rolls.by_name import check_called
    from boxcars.core.rolls.moves.linking import require_sound
    from boxcars.formula.lookalikes import is_table

    owner, name = owner_id(table, character), read_name(name, "A saved roll's name")
    if share and gm_only:
        raise Refusal("Choose one of ", Flag("share"), " and ", Flag("gm-only"), ".")
    once = _read_repeats(no_repeats, repeats)
    lasts = {"rounds": rounds, "minutes": minutes, "until": until, "gives": gives}
    for flag in (flag for flag, given in lasts.items() if given and not tag):
        raise Refusal(Flag(flag), " is for a tag. Name one with ", Flag("tag"), ".")
    is_hidden = table.seen_by is not None
    roll = SavedRoll(
        name=name,
        text=text or "",
        skill=skill,
        saving_throw=saving_throw,
        damage=damage or None,
        heal=heal,
        tag=read_tagging(table, tag, concentrate=concentrate, hidden=is_hidden, **lasts)
        if tag
        else None,
        half=half,
        cost=cost,
        boost=boost,
        concentrate=concentrate,
        then=then,
        routine=routine or [],
        critical=critical,
        ranged=ranged or fold(text or "").partition(" ")[0] == MISSILE,
        magical=magical,
        secrecy=secrecy or ("gm" if is_hidden and not tag else None),
        gm_only=gm_only and owner is None,
        order=(table.entry, 0),
    )
    if not roll.wording and (once is not None or ((share or gm_only) and not character)):
        if once is not None:
            _set_repeats(table, name, character, once)
        if (share or gm_only) and not character:
            _set_audience(table, name, gm_only, secrecy)
        return None
    if not (roll.wording and (text or roll.has_effect or cost or saving_throw)):
        raise Refusal(
            "There is nothing to save. Give dice text, such as 2d6+1, an effect or a table."
        )
    if text and not roll.is_move and is_table(text):
        from boxcars.core.tables.from_files import read_tables
        from boxcars.core.tables.saving import keep_tables, table_names

        found = read_tables(text, name, saved=table_names(table, character))
        shared = share if share or gm_only else None
        return keep_tables(
            table, found, character, secrecy=roll.secrecy, share=shared, no_repeats=once
        )
    if once is not None:
        raise Refusal("Only a table has rows to repeat. Give each of its results a line.")
    if text and not check_called(table, text, character):
        outline(read_text(text, "Dice text or a script", LONGEST_TEXT))  # Refuses what is no roll.
    require_sound(table, character, roll)
    _keep(table, character, roll)
    return None


def put_saved(table: Table, character: Character | None, roll: SavedRoll) -> SavedRoll | None:
    """Gives the one whose place it takes."""
    owner, name = character.id if character else None, roll.name
    saved = {one.name: one for one in saved_rolls(table.documents, owner)}
    old = saved.get(same(name, saved) or "")
    if (old is None or old.rows) and sum(not one.rows for one in saved.values()) >= MAX_SAVED:
        raise TooLarge(f"At most {MAX_SAVED} rolls can be saved. Forget one first.")
    roll = msgspec.structs.replace(roll, order=old.order if old else (table.entry, len(saved)))
    if old:
        drop_saved(table.documents, owner, old)
    table.documents.put(saved_key(owner, name), as_json(roll))
    return old


def _keep(table: Table, character: Character | None, roll: SavedRoll) -> None:
    old = put_saved(table, character, roll)
    _tell(table, character, roll, "save")
    if old:
        table.tell(character, f"That replaces {old.name}, which was {old.wording}.")
    for notice in hidden_dice(roll.name, roll.text):
        table.tell(character, notice)
    if character:
        point_out_missing(table, character, roll)


def whole_name(table: Table, name: str, character: Character | None, deed: str) -> SavedRoll:
    saved = {one.name: one for one in saved_rolls(table.documents, owner_id(table, character))}
    missing = f"{character or 'The campaign'} has no saved roll called {quoted(name)}."
    if deed != "change" and character is None and not same(name, saved):
        for one in table.cast:
            if same(name, [roll.name for roll in saved_rolls(table.documents, one.id)]):
                raise Refusal(f"{missing} {one} has one: name them with ", Flag("as"), ".")
    roll = saved[pick(name, saved, missing)]
    if not same(name, saved):
        raise Refusal(f"{missing} To {deed} {roll.name}, give its whole name.")
    return roll


def _read_repeats(no_repeats: bool, repeats: bool) -> bool | None:
    """Whether a table is to be drawn without repeats, if either flag says."""
    if no_repeats and repeats:
        raise Refusal("Choose one of ", Flag("no-repeats"), " and ", Flag("repeats"), ".")
    return no_repeats if no_repeats or repeats else None


def _set_repeats(table: Table, name: str, character: Character | None, once: bool) -> None:
    from boxcars.core.tables.saving import set_repeats

    roll = set_repeats(table, whole_name(table, name, character, "change"), character, once)
    _tell(table, character, roll, "change")


def _set_audience(table: Table, name: str, gm_only: bool, secrecy: Secrecy | None) -> None:
    old = whole_name(table, name, None, "change")
    roll = msgspec.structs.replace(old, gm_only=gm_only, secrecy=secrecy or old.secrecy)
    table.documents.put(saved_key(None, roll.name), as_json(roll))
    table.title = (
        f"The GM keeps {roll.name} from the players" if gm_only else f"The GM shares {roll.name}"
    )
    table.keep_secret([] if gm_only else None)


@rule.action("forget sword --as Ava", rare=True, paperwork=True, for_retired=True, recap="never")
def forget(
    table: Table,
    name: Annotated[str, Arg("The saved roll.", suggest="saved")],
    *,
    character: Owner = None,
) -> None:
    """Forget a saved roll or a table."""
    roll = whole_name(table, name, character, "forget")
    _tell(table, character, roll, "forget")
    for other in saved_rolls(table.documents, character.id if character else None):
        if other.part and any(fold(other.name) in fold(one) for one in roll.routine):
            drop_saved(table.documents, character.id if character else None, other)
        elif any(fold(roll.name) in fold(one) for one in (other.then, *other.routine)):
            table.tell(character, f"{other.name} runs {roll.name}, and needs it saved again.")
    drop_saved(table.documents, character.id if character else None, roll)


class Listed(msgspec.Struct, frozen=True, omit_defaults=True):
    """A saved roll, as `saved` lists it."""

    name: str
    text: str
    damage: str | None
    character: str | None
    rows: int = 0
    """Of a table, whose dice are its `text`."""
    move: dict[str, Any] = {}
    """What else it was saved with."""


def _listed(roll: SavedRoll, owner: str | None) -> Listed:
    besides = (*Listed.__struct_fields__, "secrecy", "gm_only", "imported", "order")
    move = {key: one for key, one in msgspec.to_builtins(roll).items() if key not in besides}
    return Listed(roll.name, roll.text, roll.damage, owner, roll.rows, move)


@rule.action("saved --as Ava", rare=True, for_retired=True)
def saved(
    table: Table,
    *,
    character: Annotated[
        Character | None, Arg("Just theirs and the campaign's.", flag="as")
    ] = None,
) -> Report:
    """List the saved rolls."""
    owners = [character] if character else [one for one in table.cast if table.by.plays(one.id)]
    found = [
        (roll, owner.name if owner else None)
        for owner in (*owners, None)
        for roll in saved_rolls(table.documents, owner.id if owner else None)
        if table.by.gm or not roll.gm_only
    ]
    listed = [_listed(roll, owner) for roll, owner in found]
    rows = [
        [roll.name, owner or ("The GM" if roll.gm_only else "The campaign"), roll.wording]
        for roll, owner in found
    ]
    shown = Grid("", ["Name", "Whose", "Roll"], rows) if rows else "No rolls are saved."
    return Report({"saved": msgspec.to_builtins(listed)}, [shown])
