from functools import cache

from icepool import Deck, Die, Order, Pool, Vector, d4, d6, d8, d10, d12, d20

from benchmarks.rounds import Walk, best


def blocked_by_the_best(attack=12, defence=10):
    """
    # Attack dice that reach the best defence get through, less the dice that show it
    ask attack = 5
    ask defence = 4
    let a = attack d10
    let b = defence d10
    let through = count(a, >= highest(b)) - count(b, highest(b))
    if highest(a) < highest(b) then -1 else max(0, through)
    """

    def step(state, face, mine, theirs):
        above, result = state
        if result is not None:
            return state
        if theirs:
            return -1, max(0, above + mine - theirs) if above + mine else -1
        return above + mine, result

    found = Walk(step, (0, None), Order.Descending)(d10.pool(attack), d10.pool(defence))
    return found.marginals[1]


def light_and_dark(light=10, dark=8):
    """
    # Each dark die removes a light die of its face. The best two that are left, and any doom.
    ask light = 4
    ask dark = 3
    let mine = light d8
    let theirs = dark d8
    {total: highest(without(mine, theirs), 2), doom: count(theirs, 8) > count(mine, 8)}
    """

    def step(state, face, mine, theirs):
        total, left, doom = state
        kept = min(left, max(0, mine - theirs))
        return total + kept * face, left - kept, doom or (face == 8 and theirs > mine)

    found = Walk(step, (0, 2, False), Order.Descending)(d8.pool(light), d8.pool(dark))
    return found.map(lambda total, _, doom: (total, doom))


def savage_great_weapon(dice=64):
    """
    # 1s and 2s are rolled again. Of two rolls, each less its lowest die, take the better.
    ask dice = 4
    def damage() =
      let roll = reroll(dice d6, <= 2)
      total(roll) - lowest(roll)
    max(damage(), damage())
    """
    return d6.reroll([1, 2], depth=1).highest(dice, dice - 1).highest(2)


def reroll_the_best_foe(dice=500):
    """
    # A curse makes the foe roll their highest die again. Their best three.
    ask dice = 5
    let roll = dice d12
    total(highest(reroll(roll, highest(roll)), 3))
    """
    rest = d12.pool(dice)[-4:-1].expand()
    return rest.map(lambda kept, new: sum(kept) + max(0, new - kept[0]), d12, star=False)


def steps_and_matches(each=7):
    """
    # The highest of mixed dice, 2 more for each further die that matches it, less the 1s
    ask each = 1
    let roll = pool(each d6, each d8, each d10, each d12)
    let top = highest(roll)
    top + 2 * (count(roll, top) - 1) - count(roll, 1)
    """

    def step(score, face, n):
        if n and score is None:
            score = face + 2 * (n - 1)
        return score - n if face == 1 else score

    return Walk(step, None, Order.Descending)(Pool(dict.fromkeys((d6, d8, d10, d12), each)))


def fury_of_the_tens(dice=7, depth=3):
    """
    # Damage dice explode. Three or more tens among them ignore the armour.
    ask dice = 3
    let roll = dice d10!
    if count(roll, 10) >= 3 then total(roll) else max(0, total(roll) - 12)
    """
    die = d10.explode(depth=depth).map(lambda total: Vector((total, total // 10)))
    return (dice @ die).map(
        lambda total, tens: total if tens >= 3 else max(0, total - 12), star=True
    )


def runs_and_pairs(dice=30):
    """
    # The longest run scores 3 a die, and each face that shows twice or more scores 2
    ask dice = 6
    let roll = dice d12
    3 * straight(roll) + 2 * count(sets(roll), >= 2)
    """

    def step(state, face, n):
        longest, run, pairs = state
        run = run + 1 if n else 0
        return max(longest, run), run, pairs + (n >= 2)

    return Walk(step, (0, 0, 0))(d12.pool(dice)).map(lambda run, _, pairs: 3 * run + 2 * pairs)


def initiative_cards(mine=10, theirs=12):
    """
    # Two sides are dealt from one deck. How many of my cards beat all of theirs?
    ask mine = 3
    ask theirs = 4
    let cards = deck(rank: 2..14, suit: 1..4)
    let ours = draw(mine, cards)
    let foes = draw(theirs, without(cards, ours))
    count(ours, > highest(foes))
    """

    def step(state, rank, hands):
        (ahead, is_over), (ours, foes) = state, hands
        return ahead + ours * (not is_over and not foes), bool(is_over or foes)

    deal = Deck(range(2, 15), times=4).deal((mine, theirs))
    return Walk(step, (0, False), Order.Descending)(deal).marginals[0]


def poison_that_lingers(life=50, rounds=10):
    """
    # Each round deals a d4 for each dose. A failed save adds a dose, and a good one ends one.
    ask life = 30
    ask rounds = 6
    def suffer(hp, doses, round) =
      if hp <= 0 then round
      else if doses = 0 or round = rounds then 0
      else
        let save = 1d20
        suffer(hp - doses d4, min(5, doses + (save <= 8) - (save >= 15)), round + 1)
    suffer(life, 2, 0)
    """
    change = d20.map(lambda save: (save <= 8) - (save >= 15))
    harm = cache(lambda doses: doses @ d4)

    def suffer(hp, doses, round):
        if hp <= 0 or not doses:
            return 0, 0, round * (hp <= 0)
        return harm(doses).map(lambda x, more: (hp - x, min(5, doses + more), round + 1), change)

    end = Die([(life, 2, 0)]).map(suffer, repeat=rounds)
    return end.map(lambda hp, _, round: round * (hp <= 0))


def raise_the_stakes(dice=48):
    """
    # After the roll, keep the hits, or risk the misses: new hits count double, and each 1 costs 2
    ask dice = 6
    let roll = dice d6
    let hits = count(roll, >= 5)
    choose risked from 0..(dice - hits)
    let again = risked d6
    min(dice // 2, hits + 2 * count(again, >= 5) - 2 * count(again, 1))
    """
    die = d6.map(lambda x: 2 * (x >= 5) - 2 * (x == 1))
    risks = [n @ die for n in range(dice + 1)]

    def pick(hits):
        return best(*[(hits + one).clip(None, dice // 2) for one in risks[: dice - hits + 1]])

    return (dice @ (d6 >= 5)).map(pick)
