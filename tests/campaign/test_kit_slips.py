"""Rules that use the kit in ways that the house rules do not."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat
from typing import Annotated

import pytest

from boxcars import Campaign, Refusal, Request, Rulebook
from boxcars.campaign.home.sample import seat_sample_party
from boxcars.campaign.service import writer
from boxcars.errors import RuleError
from boxcars.kit import Arg, Character, Check, Dice, Reroll, Result, Roll, Rule, Table

rule = Rule("odd", "Odds and ends")
Who = Annotated[Character, Arg("Who.")]
begun, may_end = threading.Event(), threading.Event()


class Shown(Result, frozen=True):
    face: int


class Easy(Check[Shown], frozen=True):
    def resolve(self, dice: Dice) -> Shown:
        face = dice.one(6)
        return Shown(grade=self.grades[face >= 3], success=face >= 3, face=face)


class Hard(Check[Shown], frozen=True):
    def resolve(self, dice: Dice) -> Shown:
        face = dice.one(6)
        return Shown(grade=self.grades[face == 6], success=face == 6, face=face)


class Ungraded(Check[Shown], frozen=True):
    def resolve(self, dice: Dice) -> Shown:
        return Shown(face=dice.one(6))


class Coloured(Result, frozen=True):
    colour: str


class Unranked(Check[Coloured], frozen=True):
    def resolve(self, dice: Dice) -> Coloured:
        return Coloured(colour=("red", "black")[dice.one(2) - 1])


class Slow(Easy, frozen=True):
    def resolve(self, dice: Dice) -> Shown:
        until = time.thread_time() + 0.12
        while time.thread_time() < until:
            pass
        begun.set()
        assert may_end.wait(60)
        return super().resolve(dice)


@rule.action()
def climb(table: Table, character: Who, *, hard: Annotated[bool, Arg("?")] = False) -> Easy | Hard:
    return (Hard if hard else Easy)(character=character.id)


@rule.action()
def count(table: Table, character: Who) -> Ungraded:
    return Ungraded(character=character.id)


@rule.action()
def spin(table: Table, character: Who) -> Unranked:
    return Unranked(character=character.id)


@rule.action()
def ponder(table: Table, character: Who) -> Slow:
    character.skills["Patience"] = character.skills.get("Patience", 0) + 1
    return Slow(character=character.id)


@rule.action()
def again(table: Table, entry: Annotated[int, Arg("Which.")]) -> Reroll:
    return Reroll(entry)


@rule.after_roll
def trip(table: Table, roll: Roll) -> None:
    if table.title == "1d13":
        raise ZeroDivisionError("unlucky")


@rule.option("ponder")
def think_it_over(table: Table, character: Character, check: Check) -> Result:
    """Take all day over it."""
    raise Refusal("That took all day.")


@pytest.fixture
def odd(tmp_path):
    rulebook = Rulebook()
    rulebook.add(rule)
    path = tmp_path / "odd.boxcars"
    with Campaign.create(path, "Odd", rulebook.names(), rulebook=rulebook) as campaign:
        seat_sample_party(campaign)
        yield campaign


def test_a_roll_is_rerolled_once_however_a_rule_asks(odd):
    first = odd.do("odd.climb", character="Ava", dice="1").entry
    second = odd.do("odd.again", entry=first, dice="6").entry
    for entry in (first, second):
        with pytest.raises(Refusal, match="has had its one reroll"):
            odd.do("odd.again", entry=entry, dice="3")
    odd.do("undo")
    assert odd.do("odd.again", entry=first, dice="3").result["kept"] == "second"


def test_an_action_with_two_kinds_of_check_rerolls_and_verifies_the_one_it_rolled(odd):
    odd.do("odd.climb", character="Ava", hard=True, dice="4")
    assert odd.do("locus.reroll", character="Ava", dice="5").result["success"] is False
    audit = odd.verify()
    assert (audit.problems, audit.rolls) == ([], 2)


def test_a_result_with_no_grade_shows_its_number_and_a_reroll_can_better_it(odd):
    assert odd.do("odd.count", character="Ava", dice="2").verdict == "Total 2"
    assert odd.do("locus.reroll", character="Ava", dice="5").verdict == "Total 5"


def test_no_point_is_wasted_on_a_roll_whose_results_have_no_order(odd):
    assert odd.do("odd.spin", character="Ava", dice="1").verdict == "Colour red"
    with pytest.raises(Refusal, match="Keep the point"):
        odd.do("locus.reroll", character="Ava", dice="2")
    assert odd.sheet("Ava")["locus"]["points"] == 2


def test_a_crash_in_a_hook_is_blamed_on_the_hooks_rule(odd):
    with pytest.raises(RuleError, match=r"The rule odd crashed at test_kit_slips\.py line \d+"):
        odd.do("roll", text="1d13")


def test_the_pad_does_not_work_out_what_an_option_grants(odd):
    request = Request("odd.climb", {"character": "Ava", "ponder": True})
    assert odd.dry_run(request, grants=False).wanted is None
    with pytest.raises(Refusal, match="all day"):
        odd.dry_run(request)


def test_a_slow_roll_holds_up_no_thread_and_no_other_program(odd):
    with ThreadPoolExecutor(1) as thread:
        slow = thread.submit(odd.do, "odd.ponder", character="Ava")
        try:
            assert begun.wait(60)
            assert odd.do("set", character="Ava", skills="Patience 4").entry == 5
            award = [sys.executable, "-m", "boxcars", "xp", "award", "Troh", "-c", odd.path]
            other = subprocess.run(award, capture_output=True)
            assert (other.returncode, slow.done()) == (0, False)
        finally:
            may_end.set()
        assert slow.result().entry == 7
    assert odd.sheet("Ava")["skills"]["Patience"] == 5
    assert odd.verify().problems == []


@pytest.mark.parametrize("losses", [3, writer.MOST_TRIES_FOR_ODDS])
def test_slow_odds_are_tried_again_with_no_lock_held(odd, monkeypatch, losses):
    monkeypatch.setattr(writer, "QUICK_SECONDS", 0)
    moves = chain(range(2 * losses), repeat(-1))
    monkeypatch.setattr(writer.Writer, "_position", lambda self: next(moves))
    asked = {"text": "choose n from 1, 2; n d1", "choose": ["best"]}
    if losses < writer.MOST_TRIES_FOR_ODDS:
        assert odd.do("roll", **asked).result["total"] == 2
    else:
        with pytest.raises(Refusal, match="kept changing"):
            odd.do("roll", **asked)
    assert odd.verify().problems == []
