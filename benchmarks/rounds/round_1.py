from collections import Counter
from functools import cache
from itertools import product

import icepool
from icepool import Die, Order, Vector, d, d6, d10

from benchmarks.rounds import Walk, best, mixed


def sorcerer_victories(mine=12, theirs=10):
    """
    # Tied dice cancel. Each die above the other side's best is a victory.
    ask mine = 5
    ask theirs = 4
    let a = mine d10
    let b = theirs d10
    let a_left = without(a, b)
    let b_left = without(b, a)
    count(a_left, > highest(b_left)) - count(b_left, > highest(a_left))
    """

    def step(lead, face, a, b):
        return a - b if lead * (a - b) < 0 else lead + a - b

    return Walk(step, 0, Order.Ascending).evaluate(d10.pool(mine), d10.pool(theirs))


def two_best_sets(dice=18):
    """
    # A set is worth ten times its size, plus its face. Add the best two.
    ask dice = 7
    def worth(p) = 10 * highest(sets(p)) + highest(matches(p, highest(sets(p))))
    let roll = dice d{0..9}
    let face = highest(matches(roll, highest(sets(roll))))
    worth(roll) + worth(only(roll, != face))
    """

    def step(top, face, count):
        return tuple(sorted((*top, 10 * count + face))[1:]) if count else top

    return Walk(step, (0, 0)).evaluate((d10 - 1).pool(dice)).map(sum, star=False)


def wild_die_mishap(dice=60):
    """
    # On a 1, the wild die is lost, and takes the best and the worst of the others with it.
    ask dice = 4
    let wild = 1d6
    let others = dice d6
    if wild = 1 then total(without(others, pool(highest(others), lowest(others))))
    else wild + total(others)
    """
    plain = dice @ d6
    return d6.map(lambda wild: d6.pool(dice)[1:-1].sum() if wild == 1 else plain + wild)


def dogfight(attack=40, defence=36):
    """
    # Evades cancel hits before criticals. Each side has a focus token.
    ask attack = 3
    ask defence = 2
    let red = attack d{"": 2, "focus": 2, "hit": 3, "crit"}
    let green = defence d{"": 3, "focus": 2, "evade": 3}
    let hits = count(red, "hit") + count(red, "focus")
    let evades = count(green, "evade") + count(green, "focus")
    {hits: max(0, hits - evades), crits: max(0, count(red, "crit") - max(0, evades - hits))}
    """
    red = attack @ Die({Vector((0, 0)): 2, Vector((1, 0)): 5, Vector((0, 1)): 1})

    def read(shot, evades):
        return max(0, shot[0] - evades), max(0, shot[1] - max(0, evades - shot[0]))

    return icepool.map(read, red, defence @ Die({0: 3, 1: 5}), star=False)


def heroic_array(scores=18):
    """
    # The sum of the modifiers of an array, and how many of its scores are 15 or more
    ask scores = 6
    def add(sum, score, n) = sum + n * (score // 2 - 5)
    let array = repeat(scores, 4d6kh3)
    {modifiers: by_face(add, 0, array), high: count(array, >= 15)}
    """
    return scores @ d6.highest(4, 3).map(lambda score: Vector((score // 2 - 5, int(score >= 15))))


def risk_battle(attackers=40, defenders=36):
    """
    # Fight to the end. The armies left, which count against you if they are the defender's.
    ask attackers = 10
    ask defenders = 8
    def battle(a, b) =
      if a = 0 or b = 0 then a - b
      else
        let won = beats(min(a, 3) d6, min(b, 2) d6)
        battle(a - (min(a, b, 2) - won), b - won)
    battle(attackers, defenders)
    """

    @cache
    def wins(a, b):
        return d6.pool(a).sort_pair(">", d6.pool(b).highest(min(a, b))).size()

    @cache
    def battle(a, b):
        if not a or not b:
            return a - b
        odds = wins(min(a, 3), min(b, 2))
        return mixed((battle(a - min(a, b, 2) + won, b - won), n) for won, n in odds.items())

    return battle(attackers, defenders)


def extended_test(dice=32, needed=130):
    """
    # Each try has one die fewer. The tries that it takes, or 0 for a glitch or for no dice left.
    ask dice = 10
    ask needed = 12
    def work(left, hits, tries) =
      if hits >= needed then tries
      else if left = 0 then 0
      else
        let roll = left d6
        if 2 * count(roll, 1) > left then 0
        else work(left - 1, hits + count(roll, >= 5), tries + 1)
    work(dice, 0, 0)
    """
    one = Die([Vector((int(face >= 5), int(face == 1))) for face in range(1, 7)])
    rolls = [one]
    while len(rolls) < dice:
        rolls.append(rolls[-1] + one)
    state = Die([0])
    for tries, roll in enumerate(reversed(rolls), 1):
        gain = roll.map(lambda hits, ones, n=dice + 1 - tries: -1 if 2 * ones > n else hits)

        def step(hits, more, tries=tries):
            if hits < 0 or more < 0:
                return min(hits, -1)
            return -1 - tries if hits + more >= needed else hits + more

        state = icepool.map(step, state, gain)
    return state.map(lambda end: max(0, -1 - end))


def keep_for_a_kind(dice=6, throws=3):
    """
    # Keep any dice between throws. Four alike score the total of all the dice.
    ask dice = 5
    ask throws = 3
    def turn(kept, left) =
      let roll = pool(kept, (dice - count(kept)) d6)
      if left = 1 then (if highest(sets(roll)) >= 4 then total(roll) else 0)
      else
        choose held among roll
        turn(held, left - 1)
    turn(pool(), throws)
    """

    @cache
    def throw(kept, left):
        if len(kept) < dice:
            odds = mixed((throw(tuple(sorted((*kept, f))), left)[1], 1) for f in range(1, 7))
        elif left == 1:
            odds = Die([sum(kept) if max(Counter(kept).values()) >= 4 else 0])
        else:
            runs = [[(f,) * k for k in range(n + 1)] for f, n in Counter(kept).items()]
            parts = [sum(part, ()) for part in product(*runs)]
            parts.sort(key=lambda part: (len(part), part[::-1]), reverse=True)
            return max((throw(part, left - 1) for part in parts), key=lambda one: one[0])
        return odds.mean(), odds

    return throw((), throws)[1]


def flip_until_a_pair(top=14, enough=38):
    """
    # The deck has one 1, two 2s and so on. Draw until you have enough. A repeat scores nothing.
    ask top = 12
    ask enough = 20
    def deck_to(n) = if n = 0 then pool() else pool(deck_to(n - 1), n: n)
    def flip(deck, hand) =
      if total(hand) >= enough then total(hand)
      else
        let card = draw(1, deck)
        if count(hand, card) > 0 then 0 else flip(without(deck, card), pool(hand, card))
    flip(deck_to(top), pool())
    """

    @cache
    def flip(hand):
        if sum(hand) >= enough:
            return sum(hand)
        cards = range(1, top + 1)
        return mixed((0, n - 1) if n in hand else (flip(hand | {n}), n) for n in cards)

    return flip(frozenset())


def power_attack(life=90, rounds=10):
    """
    # Before each swing, choose whether to take 5 off the roll for 10 more damage.
    ask life = 40
    ask rounds = 4
    def fight(left, turns) =
      if left <= 0 then yes
      else if turns = 0 then no
      else
        choose power from 0, 1
        let roll = 1d20
        let damage =
          if roll = 20 then 4d6 + 4 + 10 * power
          else if roll + 7 - 5 * power >= 15 then 2d6 + 4 + 10 * power
          else 0
        fight(left - damage, turns - 1)
    fight(life, rounds)
    """

    def swing(power):
        hit = 2 @ d6 + 4 + 10 * power
        return d(20).map(lambda x: hit + 2 @ d6 if x == 20 else hit if x >= 8 + 5 * power else 0)

    swings = swing(0), swing(1)

    @cache
    def fight(left, turns):
        if left <= 0 or not turns:
            return left <= 0
        return best(*[mixed((fight(left - x, turns - 1), n) for x, n in s.items()) for s in swings])

    return fight(life, rounds)
