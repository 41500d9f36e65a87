from functools import cache

from icepool import Deck, Die, Order, Pool, Reroll, Vector, d4, d6, d8, d10, d12, d20

from benchmarks.rounds import Walk, best


def over_the_guard(attack=40, defence=20):
    """
    # Each attack die above the second best defence die deals the difference
    ask attack = 5
    ask defence = 3
    let guard = lowest(highest(defence d12, 2))
    let through = only(attack d12, > guard)
    total(through) - guard * count(through)
    """
    guard = d12.pool(defence)[-2]
    return guard.map(lambda at: attack @ d12.map(lambda face: max(0, face - at)))


def second_chance(dice=40):
    """
    # Roll the misses again. Fives and sixes hit, and 1s on a quarter of the dice are a glitch.
    ask dice = 8
    let final = reroll(dice d6, <= 4)
    {hits: count(final, >= 5), glitch: 4 * count(final, 1) >= dice}
    """
    die = d6.reroll([1, 2, 3, 4], depth=1).map(lambda x: Vector((int(x >= 5), int(x == 1))))
    return (dice @ die).map(lambda hits, ones: (hits, 4 * ones >= dice), star=True)


def sets_and_waste(dice=24):
    """
    # Each set scores its size squared, and the highest die in no set is added
    ask dice = 6
    let roll = dice d10
    let paired = matches(roll, 2)
    total(each(sets(paired), n -> n * n)) + highest(without(roll, paired))
    """

    def step(state, face, n):
        score, waste = state
        return score + n * n * (n > 1), face if n == 1 else waste

    return Walk(step, (0, 0), Order.Ascending)(d10.pool(dice)).map(sum, star=False)


def name_and_favour(each=400):
    """
    # Each side adds its best two dice and its best d4. The margin.
    ask each = 1
    def hero() = highest(pool(each d6, each d8, each d10), 2) + highest(each d4)
    def strife() = highest(pool(each d8, each d10, each d12), 2) + highest(each d4)
    hero() - strife()
    """

    def side(*dice):
        return Pool(dict.fromkeys(dice, each)).highest(2).sum() + d4.highest(each)

    return side(d6, d8, d10) - side(d8, d10, d12)


def keep_with_emphasis(rolled=24, kept=12, depth=3):
    """
    # Roll and keep, with 1s rolled again once and 10s compounding. Raises over 40.
    ask rolled = 6
    ask kept = 3
    def die() =
      let first = 1d10!!
      if first = 1 then 1d10!! else first
    max(-1, (highest(repeat(rolled, die()), kept) - 40) // 5)
    """
    die = d10.explode(depth=depth).reroll([1], depth=1)
    return die.highest(rolled, kept).map(lambda total: max(-1, (total - 40) // 5))


def around_the_median(dice=31):
    """
    # The middle die, and how many dice show it
    ask dice = 5
    let roll = dice d20
    let middle = lowest(highest(roll, (dice + 1) // 2))
    {middle: middle, showing: count(roll, middle)}
    """

    def step(state, face, n):
        seen, found = state
        if found:
            return state
        return (0, (face, n)) if 2 * (seen + n) > dice else (seen + n, ())

    return Walk(step, (0, ()))(d20.pool(dice)).marginals[1]


def opening_bid(cards=13):
    """
    # High card points of a hand with five spades or more
    ask cards = 5
    let hand = draw(cards, deck(rank: 2..14, suit: {"spades", "hearts", "diamonds", "clubs"}))
    given count(hand, "spades") >= 5
    total(each(hand, card -> max(0, card.rank - 10)))
    """
    deck = Deck([Vector((max(0, r - 10), int(s == 0))) for r in range(2, 15) for s in range(4)])
    return deck.deal(cards).sum().map(lambda points, n: points if n >= 5 else Reroll, star=True)


def dwindling_torches(dice=30):
    """
    # Each turn, roll the pool and lose the 1s and 2s. Turns until under three are left, up to 30.
    ask dice = 6
    def burn(left, turn) =
      if left < 3 or turn = 30 then turn
      else burn(count(left d6, >= 3), turn + 1)
    burn(dice, 0)
    """
    stays = cache(lambda n: n @ (d6 >= 3))

    def burn(left, turn):
        return (0, turn) if left < 3 else stays(left).map(lambda n: (n, turn + 1))

    return Die([(dice, 0)]).map(burn, repeat=30).marginals[1]


def luck_points(checks=24, luck=12):
    """
    # After each check, spend luck to raise the roll to 15, or let it fail. The checks passed.
    ask checks = 4
    ask luck = 5
    def day(left, spare) =
      if left = 0 then 0
      else
        let short = 15 - 1d20
        if short <= 0 then 1 + day(left - 1, spare)
        else if short > spare then day(left - 1, spare)
        else
          choose move from "fail", "spend"
          if move = "spend" then 1 + day(left - 1, spare - short) else day(left - 1, spare)
    day(checks, luck)
    """

    @cache
    def day(left, spare):
        if not left:
            return Die([0])
        fail = day(left - 1, spare)

        def check(roll):
            short = max(0, 15 - roll)
            return fail if short > spare else best(fail, 1 + day(left - 1, spare - short))

        return d20.map(check).simplify()

    return day(checks, luck)


def soak_each_wound(shots=10):
    """
    # Each 4 or more hits for a d8, and a 6 for two. Armour takes a d4 off each hit.
    ask shots = 5
    let hits = only(shots d6, >= 4)
    let wounds = each(hits, x -> max(0, (if x = 6 then 2d8 else 1d8) - 1d4))
    {damage: total(wounds), stopped: count(wounds, 0) > 2}
    """
    wound = d6.map(lambda x: -1 if x < 4 else ((2 @ d8 if x == 6 else d8) - d4).clip(0))
    shot = wound.map(lambda x: Vector((max(0, x), int(x == 0))))
    return (shots @ shot).map(lambda damage, n: (damage, n > 2), star=True)
