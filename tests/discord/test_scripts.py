"""Scripts in a channel."""

AGAIN = 'ask n = 6; let x = 1d(n); choose m from "keep", "again"; if m = "keep" then x else 1d(n)'


def test_a_choice_has_its_odds_on_the_buttons_and_outlives_the_bot(table, host):
    message = table.troh("roll", text=AGAIN, let="n=8", dice="7").reply
    assert list(message.buttons) == ["★ keep · mean 7.00", "again · mean 4.50"]
    host.restart()
    assert "Troh's to make" in table.ava.presses(message, "again · mean 4.50").private
    assert "Total 7" in table.troh.presses(message, "★ keep · mean 7.00").public


def test_a_records_odds_are_given_by_field(table):
    said = table.ava(
        "odds", text="ask n = 1; {top: highest(n d4), n: n}", **{"for": "n=1..2"}
    ).public
    assert "top:" in said and "3.12" in said


def test_odds_have_an_at_most_curve(table):
    said = table.ava("odds", text="1d4", view="at-most").public
    assert "at most" in said and "75.00%" in said


def test_an_anydice_program_has_odds_but_no_roll(table):
    program = 'output 3d(2d6) named "@everyone" output d{0, 1} \\ a coin \\'
    said = table.ava.sees("odds", text=program)
    assert "Read as an AnyDice program." in said and "21.00" in said
    assert "gives odds only" in table.ava("roll", text=program).private
