from fractions import Fraction
from functools import cache
from itertools import combinations

import icepool
from icepool import Deck, Die, Order, Pool, Vector, d, d6, d8, d10, d12

from benchmarks.rounds import Walk, best, chance, mixed


def what_dominates(discipline=4, madness=4, pain=6):
    """
    # Dice of 3 or less succeed. The pool with the highest die dominates, in this order on a tie.
    ask discipline = 3
    ask madness = 2
    ask pain = 4
    let white = discipline d6
    let red = madness d6
    let black = pain d6
    let top = highest(pool(white, red, black))
    {wins: count(pool(white, red), <= 3) >= count(black, <= 3),
     mood: if count(white, top) > 0 then "discipline"
       else if count(red, top) > 0 then "madness" else "pain"}
    """

    def step(state, face, white, red, black):
        lead, mood = state
        mood = "discipline" if white else "madness" if red else "pain" if black else mood
        return lead + (white + red - black) * (face <= 3), mood

    pools = d6.pool(discipline), d6.pool(madness), d6.pool(pain)
    read = Walk(step, (0, ""), Order.Ascending).evaluate(*pools)
    return read.map(lambda lead, mood: (lead >= 0, mood))


def reroll_two_lowest(dice=30):
    """
    # Reroll the two lowest dice, and add the best four
    ask dice = 6
    let first = dice d10
    total(highest(pool(without(first, lowest(first, 2)), 2d10), 4))
    """
    again = d10.pool(2).expand()
    top = d10.pool(dice).highest(4).expand()
    return icepool.map(lambda a, b: sum(sorted(a + b)[2:]), top, again, star=False)


def best_run_of_mixed_dice(each=9):
    """
    # The longest run, and 1 more for each face that shows three times
    ask each = 2
    let roll = pool(each d6, each d8, each d12)
    straight(roll) + count(sets(roll), >= 3)
    """

    def step(state, face, count):
        longest, run, triples = state
        run = run + 1 if count else 0
        return max(longest, run), run, triples + (count >= 3)

    read = Walk(step, (0, 0, 0)).evaluate(Pool({d6: each, d8: each, d12: each}))
    return read.map(lambda longest, _, triples: longest + triples)


def volley(shots=180):
    """
    # Hit on 3, where a 6 wounds at once. Wound on 4, save on 5, and each wound deals d3.
    ask shots = 10
    let hits = shots d6
    let wounds = count(hits, 6) + count(count(hits, 3..5) d6, >= 4)
    let unsaved = count(wounds d6, < 5)
    total(unsaved d3)
    """
    unsaved = d6.map(lambda save: d(3) if save < 5 else 0)
    wounding = d6.map(lambda wound: unsaved if wound >= 4 else 0)
    return shots @ d6.map(lambda hit: unsaved if hit == 6 else wounding if hit >= 3 else 0)


def pairs_and_points(cards=40, decks=3):
    """
    # A hand's high-card points, and how many ranks it holds two or more of
    ask cards = 5
    ask decks = 1
    let hand = draw(cards, pool(2..14: 4 * decks))
    let honours = only(hand, >= 11)
    {points: total(honours) - 10 * count(honours), pairs: count(sets(hand), >= 2)}
    """

    def step(state, rank, count):
        return state[0] + max(0, rank - 10) * count, state[1] + (count >= 2)

    return Walk(step, (0, 0)).evaluate(Deck(range(2, 15), times=4 * decks).deal(cards))


def death_spiral(health=17):
    """
    # Each side rolls a die for each point of health, and each 6 wounds. Both strike at once.
    ask health = 5
    def clash(a, b) =
      if a <= 0 or b <= 0 then max(a, 0) - max(b, 0)
      else clash(a - count(b d6, 6), b - count(a d6, 6))
    clash(health, health)
    """

    @cache
    def wounds(dice):
        return (dice @ (d6 == 6)).items()

    @cache
    def clash(a, b):
        if a <= 0 or b <= 0:
            return max(a, 0) - max(b, 0)
        return mixed(
            (clash(a - x, b - y), m * n) for x, m in wounds(b) for y, n in wounds(a) if x or y
        )

    return clash(health, health)


def chase(gap=30, rounds=120):
    """
    # The round in which the quarry is caught, or its negative if they get clear, or else 0
    ask gap = 5
    ask rounds = 10
    def run(lead, number) =
      if number > rounds then 0
      else
        let now = lead + 2d6 - highest(3d6, 2) + 1
        if now <= 0 then number else if now >= 3 * gap then -number else run(now, number + 1)
    run(gap, 1)
    """
    move = 2 @ d6 - d6.highest(3, 2) + 1
    going, ends = Die([gap]), {}
    for number in range(1, rounds + 1):
        going += move
        later = move.denominator() ** (rounds - number)
        ends[number] = going.quantity("<=", 0) * later
        ends[-number] = going.quantity(">=", 3 * gap) * later
        going = Die({lead: n for lead, n in going.items() if 0 < lead < 3 * gap})
    return Die(ends | {0: going.denominator()})


def ones_and_fives(dice=8, goal=3000):
    """
    # A 1 scores 100 and a 5 scores 50. Roll the rest, or all if none is left, or bank the points.
    ask dice = 6
    ask goal = 1000
    def turn(left, points) =
      let roll = left d6
      let scoring = count(roll, {1, 5})
      let now = points + 100 * count(roll, 1) + 50 * count(roll, 5)
      if scoring = 0 then 0
      else if now >= goal then now
      else
        choose move from "bank", "roll"
        if move = "bank" then now else turn(if scoring = left then dice else left - scoring, now)
    turn(dice, 0)
    """
    one = Die({Vector((0, 0)): 4, Vector((1, 100)): 1, Vector((1, 50)): 1})
    rolls = {n: (n @ one).items() for n in range(1, dice + 1)}

    @cache
    def decide(left, now):
        return now if now >= goal else best(now, turn(left or dice, now))

    def turn(left, points):
        return mixed((decide(left - k, points + x) if k else 0, n) for (k, x), n in rolls[left])

    return turn(dice, 0)


def shut_the_box(tiles=12):
    """
    # Roll two dice, and shut any tiles that add up to them. Can all be shut?
    ask tiles = 9
    def play(open) =
      if count(open) = 0 then yes
      else
        let roll = total(2d6)
        choose shut among open
        if total(shut) = roll then play(without(open, shut)) else no
    play(pool(1..tiles))
    """
    throw = 2 @ d6
    parts = {total: [] for total in throw}
    for size in range(1, 5):
        for part in combinations(range(1, tiles + 1), size):
            parts.get(sum(part), []).append(frozenset(part))

    @cache
    def play(left):
        if not left:
            return Fraction(1)
        ways = (
            n * max((play(left - part) for part in parts[total] if part <= left), default=0)
            for total, n in throw.items()
        )
        return Fraction(sum(ways), 36)

    return chance(play(frozenset(range(1, tiles + 1))))


def cards_to_the_third_ace(decks=6, aces=12):
    """
    # How many cards are turned up before enough aces show
    ask decks = 1
    ask aces = 3
    def turn_up(deck, wanted) =
      if wanted = 0 then 0
      else
        let card = draw(1, deck)
        1 + turn_up(without(deck, card), wanted - (card = 1))
    turn_up(pool(1..13: 4 * decks), aces)
    """
    state = Die([(4 * decks, 48 * decks)])

    def step(high, low):
        if high == 4 * decks - aces:
            return high, low
        return Die({(high - 1, low): high, (high, low - 1): low})

    for _ in range(48 * decks + aces):
        state = state.map(step).simplify()
    return state.map(lambda high, low: 52 * decks - high - low)
