from fractions import Fraction
from functools import cache

from icepool import Die, Vector, d4, d6, d8, d10, d20

from benchmarks.rounds import best, chance, mixed


def snakes_and_ladders(squares=100, turns=120):
    """
    # The turn on which the last square is reached exactly, or 0 if time runs out
    ask squares = 30
    ask turns = 20
    def slide(at) =
      if at % 13 = 0 then at - 9 else if at % 11 = 4 then min(squares, at + 10) else at
    def go(at, turn) =
      if at = squares then turn
      else if turn = turns then 0
      else
        let to = at + 1d6
        go(if to > squares then at else slide(to), turn + 1)
    go(0, 0)
    """

    def slide(at):
        return at - 9 if at % 13 == 0 else min(squares, at + 10) if at % 11 == 4 else at

    def go(at, turn, roll):
        if at == squares:
            return at, turn
        return at if at + roll > squares else slide(at + roll), turn + 1

    end = Die([(0, 0)]).map(lambda state, roll: go(*state, roll), d6, star=False, repeat=turns)
    return end.map(lambda at, turn: turn * (at == squares))


def first_blood_to_the_last(life=60):
    """
    # Two like fighters strike in turn. Does the first win?
    ask life = 20
    def wins(mine, theirs) =
      let damage = if 1d20 >= 9 then 1d10 + 2 else 0
      damage >= theirs or not wins(theirs - damage, mine)
    wins(life, life)
    """
    hits = range(3, 13)

    @cache
    def on_a_hit(mine, theirs):
        return sum(1 if x >= theirs else 1 - wins(theirs - x, mine) for x in hits) / Fraction(10)

    @cache
    def wins(mine, theirs):
        hit, miss = Fraction(3, 5), Fraction(2, 5)
        return hit * (on_a_hit(mine, theirs) + miss * (1 - on_a_hit(theirs, mine))) / (1 - miss**2)

    return chance(wins(life, life))


def spend_the_slots(rounds=14, slots=6):
    """
    # After each hit, choose whether to spend a slot on 2d8 more, which a critical doubles
    ask rounds = 4
    ask slots = 2
    def fight(left, spare, dealt) =
      if left = 0 then dealt
      else
        let roll = 1d20
        if roll < 8 then fight(left - 1, spare, dealt)
        else
          choose spent from 0..min(1, spare)
          let dice = (1 + 2 * spent) * (1 + (roll = 20))
          fight(left - 1, spare - spent, dealt + dice d8 + 3)
    fight(rounds, slots, 0)
    """

    @cache
    def fight(left, spare):
        if not left:
            return Die([0])

        def hit(times):
            spend = range(min(1, spare) + 1)
            return best(*[(1 + 2 * n) * times @ d8 + 3 + fight(left - 1, spare - n) for n in spend])

        return mixed([(fight(left - 1, spare), 7), (hit(1), 12), (hit(2), 1)])

    return fight(rounds, slots)


def higher_or_lower(ranks=7, guesses=5):
    """
    # Guess whether each card beats the last. A tie loses.
    ask ranks = 5
    ask guesses = 3
    def guess(deck, last, left) =
      if left = 0 then yes
      else
        choose way from "higher", "lower"
        let card = draw(1, deck)
        (if way = "higher" then card > last else card < last)
          and guess(without(deck, card), total(card), left - 1)
    let deck = pool(1..ranks: 4)
    let first = draw(1, deck)
    guess(without(deck, first), total(first), guesses + 2)
    """

    @cache
    def turned(deck, card, left):
        if not left:
            return Fraction(1)
        deck = (*deck[:card], deck[card] - 1, *deck[card + 1 :])
        ways = [n and at != card and n * turned(deck, at, left - 1) for at, n in enumerate(deck)]
        return Fraction(max(sum(ways[:card]), sum(ways[card + 1 :])), sum(deck))

    return chance(sum(turned((4,) * ranks, at, guesses + 2) for at in range(ranks)) / ranks)


def ship_captain_and_crew(dice=12, throws=6):
    """
    # Set aside a 6, then a 5, then a 4. The other dice of that throw are the cargo.
    ask dice = 5
    ask throws = 3
    def sail(found, left) =
      if left = 0 then 0
      else
        let roll = (dice - found) d6
        let ship = found >= 1 or count(roll, 6) > 0
        let captain = found >= 2 or (ship and count(roll, 5) > 0)
        let crew = captain and count(roll, 4) > 0
        if crew then total(without(roll, pool(4..(6 - found))))
        else sail(ship + captain, left - 1)
    sail(0, throws)
    """

    @cache
    def throw(found):
        def read(roll):
            wanted = range(6 - found, 3, -1)
            missing = next((face for face in wanted if face not in roll), None)
            return (3, sum(roll) - sum(wanted)) if missing is None else (6 - missing, 0)

        return d6.pool(dice - found).expand().map(read, star=False)

    end = Die([(0, 0)]).map(lambda n, cargo: (n, cargo) if n == 3 else throw(n), repeat=throws)
    return end.marginals[1]


def dice_that_breed(dice=16, waves=5):
    """
    # Each 6 brings two more dice into the next wave. Count the fives and sixes.
    ask dice = 4
    ask waves = 3
    def wave(n, left) =
      if n = 0 or left = 0 then 0
      else
        let roll = n d6
        count(roll, >= 5) + wave(2 * count(roll, 6), left - 1)
    wave(dice, waves)
    """
    one = Die([0])
    for _ in range(waves):
        one = mixed([(0, 4), (1, 1), (1 + one + one, 1)])
    return dice @ one


def place_the_digits(places=4):
    """
    # Write each roll in one of the empty places, to make a large number
    ask places = 3
    def fill(empty) =
      if count(empty) = 0 then 0
      else
        let digit = d{0..9}
        choose place from empty
        digit * place + fill(without(empty, place))
    def tens(n) = if n = 0 then pool() else pool(tens(n - 1), 3 ^ (n - 1))
    fill(tens(places + 2))
    """

    @cache
    def fill(empty):
        if not empty:
            return Die([0]), 0

        def placed(digit):
            place = max(sorted(empty), key=lambda at: digit * at + fill(empty - {at})[1])
            return fill(empty - {place})[0] + digit * place

        odds = mixed((placed(digit), 1) for digit in range(10))
        return odds, odds.mean()

    return fill(frozenset(3**n for n in range(places + 2)))[0]


def mob_against_a_hero(mob=9, life=40):
    """
    # The hero fells one foe on a hit, and those left strike back. The life that is left.
    ask mob = 4
    ask life = 20
    def strike() = if 1d20 >= 17 then 1d4 else 0
    def round(foes, hp) =
      if hp <= 0 then 0
      else if foes = 0 then hp
      else
        let left = foes - (1d20 >= 6)
        round(left, hp - total(repeat(left, strike())))
    round(mob, life)
    """
    strike = d20.map(lambda roll: d4 if roll >= 17 else 0).simplify()
    blows = [Die([0])] + [n @ strike for n in range(1, mob + 1)]

    @cache
    def fight(foes, hp):
        if hp <= 0 or not foes:
            return max(hp, 0)
        blow, fewer = blows[foes], blows[foes - 1]
        fell = [(fight(foes - 1, hp - x), 3 * n * blow.denominator()) for x, n in fewer.items()]
        stood = [(fight(foes, hp - x), n * fewer.denominator()) for x, n in blow.items() if x]
        return mixed(fell + stood)

    return fight(mob, life)


def stress_and_panic(skill=5, tries=14):
    """
    # Push a failed roll, with one more stress die each time. A 1 on a stress die is panic.
    ask skill = 3
    ask tries = 3
    def attempt(stress, left) =
      let base = skill d10
      let yellow = stress d10
      let sixes = count(pool(base, yellow), 10)
      let panic = count(yellow, 1) > 0
      if sixes >= 3 or panic or left = 1 then {sixes: sixes, panic: panic, stress: stress}
      else attempt(stress + 1, left - 1)
    attempt(10, tries)
    """
    base = skill @ d10.map(lambda face: Vector((int(face == 10), 0)))
    yellow = d10.map(lambda face: Vector((int(face == 10), int(face == 1))))
    later = None
    for stress in reversed(range(10, 10 + tries)):

        def read(sixes, ones, stress=stress, later=later):
            ends = sixes >= 3 or ones or later is None
            return (sixes, bool(ones), stress) if ends else later

        later = (base + stress @ yellow).map(read, star=True)
    return later


def three_rounds_of_scoring(dice=4, boxes=6):
    """
    # After each throw, fill one box that is still open with the dice that show its face
    ask dice = 3
    ask boxes = 3
    def game(open) =
      if count(open) = 0 then 0
      else
        let roll = dice d6
        choose box from open
        box * count(roll, box) + game(without(open, box))
    game(pool(1..boxes))
    """
    rolls = d6.pool(dice).expand()

    @cache
    def game(left):
        if not left:
            return Die([0]), 0

        def pick(roll):
            box = max(sorted(left), key=lambda at: at * roll.count(at) + game(left - {at})[1])
            return box, box * roll.count(box)

        odds = rolls.map(pick, star=False).map(lambda box, score: game(left - {box})[0] + score)
        return odds.simplify(), odds.mean()

    return game(frozenset(range(1, boxes + 1)))[0]
