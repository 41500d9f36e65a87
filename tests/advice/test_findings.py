"""The page of findings: its tables are what the solver gives, and its claims follow from it."""

from fractions import Fraction

from tests.advice.findings import DUEL, PAGE, asked, regenerated


def test_the_tables_are_up_to_date():
    assert PAGE.read_text() == regenerated(PAGE.read_text())


def test_the_claims_about_gear_skill_and_luck():
    def gain(**change):
        before, after = (asked("xceptional.fight", **duel)["win"] for duel in (DUEL, DUEL | change))
        return Fraction(after) - Fraction(before)

    assert gain(armor=3) == gain(weapon=5) == 0
    assert round(100 * gain(armor=5)) == 4
    assert min(gain(skill=4), gain(locus=True, points=1)) > gain(armor=7, weapon=6)


def test_a_reroll_beats_declaring_only_above_even_odds():
    def values(chance):
        options = asked("locus.advise", chance=chance, points=2, rolls=10)["options"]
        return {one["choice"]: Fraction(one["value"]) for one in options}

    assert values("49%")["hold"] < values("49%")["declare"] == values("49%")["keep"]
    assert values("51%")["hold"] > values("51%")["declare"]
