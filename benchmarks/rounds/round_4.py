from collections import Counter
from fractions import Fraction
from functools import cache

from icepool import Deck, Die, Order, Vector, d6, d8, d10

from benchmarks.rounds import Walk, best, chance, mixed


def matched_against_the_table(hand=9, table=9):
    """
    # Each die that matches one on the table scores its face. Each face that is left over costs 1.
    ask hand = 4
    ask table = 3
    let mine = hand d8
    let theirs = table d8
    total(shared(mine, theirs)) - count(unique(without(mine, theirs)))
    """

    def step(score, face, mine, theirs):
        return score + face * min(mine, theirs) - (mine > theirs)

    return Walk(step, 0).evaluate(d8.pool(hand), d8.pool(table))


def double_tens_reroll_ones(dice=30):
    """
    # Ones are rerolled once, tens count twice, and no success with a 1 left is a botch
    ask dice = 8
    let first = dice d10
    let roll = pool(only(first, > 1), count(first, 1) d10)
    let hits = count(roll, >= 7) + count(roll, 10)
    if hits = 0 and count(roll, 1) > 0 then -1 else hits
    """
    die = d10.reroll([1], depth=1).map(lambda x: Vector(((x >= 7) + (x == 10), int(x == 1))))
    return (dice @ die).map(lambda hits, ones: -1 if ones and not hits else hits)


def score_of_a_throw(dice=40):
    """
    # Three of a face score 100 times it, or 1,000 for ones. Spare ones and fives score 100 and 50.
    ask dice = 6
    def score(so_far, face, n) =
      let triple = if face = 1 then 1000 else 100 * face
      let single = if face = 1 then 100 else if face = 5 then 50 else 0
      so_far + (n // 3) * triple + (n % 3) * single
    let roll = dice d6
    if straight(roll) = 6 then max(1500, by_face(score, 0, roll)) else by_face(score, 0, roll)
    """

    def step(state, face, n):
        score = n // 3 * (1000 if face == 1 else 100 * face) + n % 3 * {1: 100, 5: 50}.get(face, 0)
        return state[0] + score, state[1] and n > 0

    read = Walk(step, (0, True)).evaluate(d6.pool(dice))
    return read.map(lambda score, is_run: max(1500, score) if is_run else score)


def two_hands_from_one_deck(cards=8):
    """
    # Deal two hands. By how much do my best two cards beat theirs?
    ask cards = 3
    let deck = pool(1..10: 4)
    let mine = draw(cards, deck)
    let theirs = draw(cards, without(deck, mine))
    highest(mine, 2) - highest(theirs, 2)
    """

    def step(state, rank, mine, theirs):
        a, b, lead = state
        return max(0, a - mine), max(0, b - theirs), lead + rank * (min(a, mine) - min(b, theirs))

    deal = Deck(range(1, 11), times=4).deal((cards, cards))
    read = Walk(lambda state, rank, both: step(state, rank, *both), (2, 2, 0), Order.Descending)
    return read.evaluate(deal).marginals[2]


def leaping_bolt(targets=40):
    """
    # The bolt deals 2d8 + 1d6, and leaps on if the d8s match
    ask targets = 3
    def bolt(left) =
      let eights = 2d8
      let leaps = left > 1 and count(unique(eights)) = 1
      total(eights) + 1d6 + (if leaps then bolt(left - 1) else 0)
    bolt(targets)
    """
    pair = 2 * d8
    odd = Die([a + b for a in d8 for b in d8 if a != b])
    bolt = 2 @ d8 + d6
    for _ in range(targets - 1):
        bolt = mixed([(pair + bolt, 1), (odd, 7)]) + d6
    return bolt


def all_of_one_face(dice=50, throws=45):
    """
    # Keep the largest set of the first throw, and throw the rest until they match it
    ask dice = 10
    ask throws = 20
    def more(left, thrown) =
      if left = 0 or thrown = throws then thrown
      else more(left - count(left d6, 1), thrown + 1)
    more(dice - highest(sets(dice d6)), 1)
    """

    @cache
    def missed(left):
        return left @ (d6 != 1)

    left, ends = dice - d6.pool(dice).largest_count(), {}
    for thrown in range(1, throws):
        ends[thrown] = left.probability(0)
        left = left.map(missed, star=False).simplify()
    by_then = [0, *ends.values(), 1]
    total = by_then[-2].denominator * 6**dice
    return Die({n: int((by_then[n] - by_then[n - 1]) * total) for n in range(1, throws + 1)})


def spreading_fire(rounds=8):
    """
    # Each fire goes out, burns on, or lights two more. How many burn at the end?
    ask rounds = 3
    def fire(left) =
      if left = 0 then 1
      else
        let roll = 1d6
        if roll <= 2 then 0
        else if roll <= 5 then fire(left - 1)
        else fire(left - 1) + fire(left - 1)
    fire(rounds + 2)
    """
    fire = Die([1])
    for _ in range(rounds + 2):
        fire = mixed([(0, 2), (fire, 3), (fire + fire, 1)])
    return fire


def treasure_and_hazards(gems=9, kinds=4):
    """
    # Turn up cards for their gems, or leave. The second hazard of one kind loses them all.
    ask gems = 5
    ask kinds = 2
    def explore(deck, seen, loot) =
      choose move from "leave", "go on"
      if move = "leave" then loot
      else
        let card = draw(1, deck)
        if card > 0 then explore(without(deck, card), seen, loot + card)
        else if count(seen, card) > 0 then 0
        else explore(without(deck, card), pool(seen, card), loot)
    explore(pool(1..gems, (0 - kinds)..(0 - 1): 3), pool(), 0)
    """

    @cache
    def explore(left, seen):
        loot = gems * (gems + 1) // 2 - sum(left)
        after = [(explore(left - {card}, seen), 1) for card in left] + [(0, 2 * seen)]
        if seen < kinds:
            after.append((explore(left, seen + 1), 3 * (kinds - seen)))
        return best(loot, mixed(after))

    return explore(frozenset(range(1, gems + 1)), 0)


def strike_or_drink(life=36, potions=2, rounds=12):
    """
    # Each round, strike or drink a potion. Then the foe strikes. Win before the time is up.
    ask life = 15
    ask potions = 1
    ask rounds = 6
    def fight(mine, theirs, flasks, left) =
      if theirs <= 0 then yes
      else if mine <= 0 or left = 0 then no
      else
        choose move from "strike", "drink"
        if move = "drink" and flasks > 0
        then fight(min(life, mine + 10) - 1d6, theirs, flasks - 1, left - 1)
        else fight(mine - 1d6, theirs - 1d6, flasks, left - 1)
    fight(life - 10, life, potions, rounds)
    """

    @cache
    def struck(mine, theirs, flasks, left):
        return sum(fight(mine - x, theirs, flasks, left) for x in d6) / 6

    @cache
    def fight(mine, theirs, flasks, left):
        if theirs <= 0 or mine <= 0 or not left:
            return Fraction(theirs <= 0)
        strike = sum(struck(mine, theirs - x, flasks, left - 1) for x in d6) / 6
        if not flasks:
            return strike
        return max(strike, struck(min(life, mine + 10), theirs, flasks - 1, left - 1))

    return chance(fight(life - 10, life, potions, rounds))


def brains_and_shotguns(goal=20):
    """
    # Throw three dice until you have enough brains. The third shotgun loses them.
    ask goal = 5
    def feed(state) =
      if state.shots >= 3 * (goal // 5) then {brains: 0, throws: state.throws}
      else if state.brains >= goal or state.throws = goal
      then {brains: state.brains, throws: state.throws}
      else
        let roll = 3d{"brain": 3, "feet": 2, "shot"}
        feed({brains: state.brains + count(roll, "brain"),
              shots: state.shots + count(roll, "shot"), throws: state.throws + 1})
    feed({brains: 0, shots: 0, throws: 0})
    """
    roll = 3 @ Die({Vector((1, 0)): 3, Vector((0, 0)): 2, Vector((0, 1)): 1})
    going, ends, most = Die([Vector((0, 0))]), Counter(), 3 * (goal // 5)
    for throws in range(1, goal + 1):
        still, later = {}, roll.denominator() ** (goal - throws)
        for state, n in (going + roll).items():
            if state[0] >= goal or state[1] >= most or throws == goal:
                ends[state[0] * (state[1] < most), throws] += n * later
            else:
                still[state] = n
        going = Die(still)
    return Die(ends)
