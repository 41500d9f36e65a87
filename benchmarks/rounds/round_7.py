from functools import cache

from icepool import Deck, Die, Order, Pool, Reroll, Vector, d4, d6, d8, d10, d12, d20

from benchmarks.rounds import Walk, mixed


def strikes_and_parries(attack=20, defence=16):
    """
    # A critical parry stops a critical, and any left over stop hits, as plain parries do
    ask attack = 4
    ask defence = 3
    let a = attack d6
    let b = defence d6
    let crits = count(a, 6) - count(b, 6)
    let hits = count(a, 3..5) - count(b, 4..5) + min(0, crits)
    5 * max(0, crits) + 3 * max(0, hits)
    """

    def side(n, least):
        return n @ d6.map(lambda x: Vector((int(x == 6), int(least <= x < 6))))

    return (side(attack, 3) - side(defence, 4)).map(
        lambda crits, hits: 5 * max(0, crits) + 3 * max(0, hits + min(0, crits)), star=True
    )


def best_three_against_three(dice=12):
    """
    # Each side keeps three dice. Pairs that are won, less those that are lost.
    ask dice = 4
    let mine = highest(dice d10, 3)
    let theirs = highest((dice + 1) d8, 3)
    beats(mine, theirs) - beats(theirs, mine)
    """
    mine, theirs = d10.pool(dice).highest(3).expand(), d8.pool(dice + 1).highest(3).expand()
    return mine.map(
        lambda a, b: sum((x > y) - (x < y) for x, y in zip(a, b, strict=True)), theirs, star=False
    )


def two_rerolls_of_misses(dice=34):
    """
    # Up to two misses are rolled again. Tens count double.
    ask dice = 6
    let first = dice d10
    let final = reroll(first, lowest(only(first, < 7), 2))
    count(final, >= 7) + count(final, 10)
    """
    score = d10.map(lambda x: (x >= 7) + (x == 10))
    first = dice @ score.map(lambda x: Vector((x, int(not x))))
    return first.map(lambda points, misses: points + min(2, misses) @ score, star=True)


def full_houses(dice=40):
    """
    # The best three of a kind and the best pair of another face, as two digits
    ask dice = 7
    let roll = dice d12
    let three = highest(matches(roll, 3))
    let pair = highest(matches(only(roll, != three), 2))
    {three: three, pair: pair}
    """

    def step(state, face, n):
        three, pair = state
        if n >= 3 and not three:
            return face, pair
        return three, pair or face * (n >= 2)

    return Walk(step, (0, 0), Order.Descending)(d12.pool(dice))


def trait_dice_that_ace(each=2, depth=4):
    """
    # The best two of dice that compound, unless half of them show 1
    ask each = 1
    let dice = pool(each d4!!, each d6!!, each d8!!)
    if 2 * count(dice, 1) >= count(dice) then 0 else total(highest(dice, 2))
    """
    dice = Pool({die.explode(depth=depth): each for die in (d4, d6, d8)})

    def step(state, face, n):
        total, left, _ = state
        return total + face * min(left, n), max(0, left - n), face == 1 and 2 * n >= 3 * each

    found = Walk(step, (0, 2, False), Order.Descending)(dice)
    return found.map(lambda total, _, botch: 0 if botch else total)


def array_worth_keeping(scores=24):
    """
    # The sum of the modifiers, given that the best score is 15 or more and the worst at least 6
    ask scores = 6
    let array = repeat(scores, 4d6kh3)
    given highest(array) >= 15 and lowest(array) >= 6
    {bonus: total(each(array, x -> x // 2 - 5)), best: highest(array)}
    """

    def step(state, face, n):
        bonus, top = state
        if n and face < 6:
            return Reroll
        return bonus + n * (face // 2 - 5), face if n else top

    found = Walk(step, (0, 0), Order.Ascending)(d6.highest(4, 3).pool(scores))
    return found.map(lambda bonus, top: (bonus, top) if top >= 15 else Reroll)


def longest_suit_and_aces(cards=26):
    """
    # The length of a hand's longest suit, and its aces
    ask cards = 7
    let hand = draw(cards, deck(rank: 1..13, suit: {"s", "h", "d", "c"}))
    {longest: highest(sets(hand.suit)), aces: count(hand, 1)}
    """

    def step(state, card, n):
        longest, run, aces = state
        run = n + (run if card[1] else 0)
        return max(longest, run), 0 if card[1] else run, aces + n * card[1]

    deck = Deck({(suit, ace): 1 if ace else 12 for suit in range(4) for ace in (0, 1)})
    found = Walk(step, (0, 0, 0), Order.Ascending)(deck.deal(cards))
    return found.map(lambda longest, _, aces: (longest, aces))


def fleets_trade_fire(mine=13, theirs=15):
    """
    # Both sides fire at once until one is gone. The ships that are left, theirs as a negative.
    ask mine = 4
    ask theirs = 5
    def battle(a, b) =
      if a <= 0 or b <= 0 then max(a, 0) - max(b, 0)
      else battle(a - count(b d10, >= 8), b - count(a d10, >= 7))
    battle(mine, theirs)
    """
    hits = cache(lambda n, least: n @ (d10 >= least))

    @cache
    def battle(a, b):
        if not (a and b):
            return Die([a - b])
        lost, dealt = hits(b, 8).clip(0, a).items(), hits(a, 7).clip(0, b).items()
        return mixed((battle(a - x, b - y), m * n) for x, m in lost for y, n in dealt if x or y)

    return battle(mine, theirs)


def bless_or_save_it(attacks=14, charges=5):
    """
    # After seeing each attack roll, a charge may add a d8 to it. A hit deals 2d6.
    ask attacks = 3
    ask charges = 1
    def turn(left, spare) =
      if left = 0 then 0
      else
        let roll = 1d20
        choose use from 0..min(1, spare)
        (if roll + use d8 >= 14 then 2d6 else 0) + turn(left - 1, spare - use)
    turn(attacks, charges)
    """

    @cache
    def turn(left, spare):
        if not left:
            return Die([0])
        later = [turn(left - 1, spare - use) for use in range(min(1, spare) + 1)]
        hit, means = [one + 2 @ d6 for one in later], [one.mean() for one in later]

        def pick(roll):
            hits = [roll + use @ d8 >= 14 for use in range(len(later))]
            use = max(range(len(later)), key=lambda at: 7 * hits[at].mean() + means[at])
            return hits[use].if_else(hit[use], later[use])

        return d20.map(pick).simplify()

    return turn(attacks, charges)


def effect_of_the_spare_die(each=6):
    """
    # The best two make the total. If that beats 10, the largest of the other dice is the effect.
    ask each = 1
    let dice = sized(each d6, each d8, each d12)
    let kept = highest(dice, 2)
    if total(kept) > 10 then highest(without(dice, kept).size) else 0
    """
    dice = Pool({Die([(x, n) for x in range(1, n + 1)]): each for n in (6, 8, 12)})

    def step(state, face, n):
        total, left, effect = state
        kept = min(left, n)
        return min(11, total + kept * face[0]), left - kept, max(effect, face[1] * (n > kept))

    found = Walk(step, (0, 2, 0), Order.Descending)(dice)
    return found.map(lambda total, _, effect: effect if total > 10 else 0)
