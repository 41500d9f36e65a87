from fractions import Fraction
from functools import cache

from icepool import Die, Order, Pool, d, d4, d6, d8, d10

from benchmarks.rounds import Walk, best, chance, mixed


def blocks_from_above(attack=18, defence=18):
    """
    # Only dice above the defender's second best get through. They deal their total.
    ask attack = 4
    ask defence = 3
    let wall = lowest(highest(defence d10, 2))
    total(only((2 * attack) d10, > wall))
    """
    wall = d10.pool(defence)[-2]
    return wall.map(lambda bar: (2 * attack) @ d10.map(lambda face: face * (face > bar)))


def exploding_best_three(dice=14, depth=3):
    """
    # The best three of exploding dice, less 1 for each 1
    ask dice = 4
    let roll = dice d8!!
    highest(roll, 3) - count(roll, 1)
    """

    def step(state, face, count):
        room, total = state
        kept = min(room, count)
        return room - kept, total + kept * face - count * (face == 1)

    read = Walk(step, (3, 0), Order.Descending).evaluate(d8.explode(depth=depth).pool(dice))
    return read.marginals[1]


def spread_of_the_middle(each=12):
    """
    # Drop the best and the worst. How far apart are the ends of the rest?
    ask each = 2
    let roll = pool(each d8, each d10, each d20)
    let middle = without(roll, pool(highest(roll), lowest(roll)))
    highest(middle) - lowest(middle)
    """
    return Pool({d8: each, d10: each, d(20): each})[0, -1, ..., 1, 0].sum()


def surges_and_range(red=14, yellow=14):
    """
    # A surge adds 2 damage, twice at most. The shot must have the range.
    ask red = 1
    ask yellow = 1
    let roll = pool(
      red d{"hit", "hit+hit": 3, "hit+hit+hit", "hit+hit+hit+surge"},
      yellow d{"range+surge", "range+hit", "range+range+hit", "hit+surge", "hit+hit": 2})
    if 2 * count(roll, "range") < yellow then 0
    else count(roll, "hit") + 2 * min(2, count(roll, "surge"))
    """
    reds = [(0, 1, 0), *[(0, 2, 0)] * 3, (0, 3, 0), (0, 3, 1)]
    yellows = [(1, 0, 1), (1, 1, 0), (2, 1, 0), (0, 1, 1), (0, 2, 0), (0, 2, 0)]

    def add(so_far, face):
        return min(so_far[0] + face[0], yellow), so_far[1] + face[1], min(so_far[2] + face[2], 2)

    state = Die([(0, 0, 0)]).map(add, Die(reds), star=False, repeat=red)
    state = state.map(add, Die(yellows), star=False, repeat=yellow)
    return state.map(lambda reach, hits, surges: 0 if 2 * reach < yellow else hits + 2 * surges)


def smite_on_the_first_hit(attacks=24):
    """
    # A round of attacks. The first that hits adds 3d8, and a critical doubles all the dice.
    ask attacks = 3
    def swings(left, smite) =
      if left = 0 then 0
      else
        let roll = 1d20
        let times = if roll = 20 then 2 else if roll >= 9 then 1 else 0
        if times = 0 then swings(left - 1, smite)
        else (2 * times) d6 + 5 + (3 * times * smite) d8 + swings(left - 1, no)
    swings(attacks, yes)
    """
    times = d(20).map(lambda roll: 2 if roll == 20 else int(roll >= 9))
    swing = times.map(lambda n: (2 * n) @ d6 + 5 if n else 0)
    first = Die({(2 * n) @ d6 + (3 * n) @ d8 + 5: times.quantity(n) for n in (1, 2)})
    plain = ready = Die([0])
    for _ in range(attacks):
        ready, plain = mixed([(ready, 8), (first + plain, 12)]), plain + swing
    return ready


def usage_die(start=20, turns=250):
    """
    # On a 1 or a 2 the die shrinks by two sides, and a d4 runs out. How many uses are there?
    ask start = 8
    ask turns = 30
    def use(sides, used) =
      if sides < 4 or used = turns then used
      else use(if 1d(sides) <= 2 then sides - 2 else sides, used + 1)
    use(start, 0)
    """

    def use(sides, used):
        if sides < 4:
            return sides, used
        return Die({(sides - 2, used + 1): 2, (sides, used + 1): sides - 2})

    return Die([(start, 0)]).map(use, repeat=turns).marginals[1]


def tug_of_war(length=45):
    """
    # Each pull moves the rope by the difference of the dice, until it is over a line
    ask length = 5
    def pull(rope) = if abs(rope) >= length then rope else pull(rope + 1d8 - 2d4)
    pull(0)
    """
    move = d8 - 2 @ d4
    return Die([0]).map(lambda rope: rope + move if abs(rope) < length else rope, repeat="inf")


def low_dice_wins(dice=9):
    """
    # Threes count as nothing, and low is good. Set aside at least one die from each throw.
    ask dice = 5
    def throw(left) =
      if left = 0 then 0
      else
        let roll = left d{0, 1, 2, 4, 5, 6}
        choose n from 1..left
        throw(left - n) - total(lowest(roll, n))
    throw(dice)
    """
    die, later = Die([0, 1, 2, 4, 5, 6]), [Die([0])]
    for left in range(1, dice + 1):
        means = [one.mean() for one in later]

        def pick(roll, left=left, means=means):
            n = max(range(1, left + 1), key=lambda n: means[left - n] - sum(roll[:n]))
            return left - n, sum(roll[:n])

        picks = die.pool(left).expand().map(pick, star=False)
        later.append(picks.map(lambda rest, cost: later[rest] - cost).simplify())
    return later[dice]


def hit_or_stand(decks=6, start=2):
    """
    # Take cards from a shoe for as long as you like. Over 21 scores nothing.
    ask decks = 1
    ask start = 12
    def play(shoe, hand) =
      if hand > 21 then 0
      else
        choose move from "stand", "hit"
        if move = "stand" then hand
        else
          let card = draw(1, shoe)
          play(without(shoe, card), hand + card)
    play(pool(1..9: 4 * decks, 10: 16 * decks), start)
    """

    @cache
    def play(shoe, hand):
        if hand > 21:
            return 0
        after = (
            (play((*shoe[:at], n - 1, *shoe[at + 1 :]), hand + at + 1), n)
            for at, n in enumerate(shoe)
            if n
        )
        return best(hand, mixed(after))

    return play((4 * decks,) * 9 + (16 * decks,), start)


def clocks_and_stress(segments=24, stress=16):
    """
    # Fill your clock before the danger's. Pushing yourself costs 2 stress, and adds a die.
    ask segments = 6
    ask stress = 4
    def act(mine, danger, spare) =
      if mine >= segments then yes
      else if danger >= segments then no
      else
        choose push from 0..min(1, spare // 2)
        let roll = (2 + push) d6
        let top = highest(roll)
        let gain = if count(roll, 6) >= 2 then 3 else if top = 6 then 2 else top >= 4
        act(mine + gain, danger + (top <= 5) + (top <= 3), spare - 2 * push)
    act(0, 0, stress)
    """

    def read(second, top):
        return 3 if second == 6 else 2 if top == 6 else int(top >= 4), (top <= 5) + (top <= 3)

    rolls = [d6.pool(n).highest(2).expand().map(read, star=True) for n in (2, 3)]

    @cache
    def act(mine, danger, spare):
        if max(mine, danger) >= segments:
            return Fraction(mine >= segments)
        return max(
            sum(n * act(mine + x, danger + y, spare - 2 * push) for (x, y), n in roll.items())
            / roll.denominator()
            for push, roll in enumerate(rolls[: 1 + (spare >= 2)])
        )

    return chance(act(0, 0, stress))
