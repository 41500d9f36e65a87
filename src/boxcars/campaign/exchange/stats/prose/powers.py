"""All that a stat block's powers come to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from boxcars.campaign.exchange.stats.prose import uses
from boxcars.campaign.exchange.stats.prose.damage import DAMAGE, kinds_of
from boxcars.campaign.exchange.stats.prose.gates import Reading, read_attack, read_throw
from boxcars.campaign.exchange.stats.prose.routines import MULTIATTACK, Known, Routines
from boxcars.campaign.exchange.stats.prose.words import (
    AMOUNT,
    ANY_DICE,
    DICE,
    amount,
    dice_text,
    mean_of,
    move_name,
    pattern,
    plain_text,
    sentences,
    stem,
    typed,
)
from boxcars.campaign.exchange.stats.stat_block import MoveDraft, Power, PowersRead, StatBlock
from boxcars.kit.game.tags import Tagging
from boxcars.text import listed, quoted
from boxcars.text.values import MAX_ITEMS

_OPTION = re.compile(
    r"(?:\n|(?<=[.:]) ?)(?:[-•] ?|\d{1,2}[.:)] )?"
    r"(?!Hit|Miss|Fail|Success|Trigger|Response|At Will|Cantrip|\w+ (?:Saving|Failure))"
    r"([A-Z][\w'-]{2,20}(?: (?:of |the |and )?[A-Z][\w'-]{1,20}){0,3})"
    r"(?<!Attack)(?<!Roll)[.:] (?=[A-Z])"
)
_RUNS_OTHERS = pattern(r"[^.]{0,80}\b(?:makes|uses|attacks)\b(?![^.]*(?:\bDC|to hit|Attack Roll))")
_OFFERS = pattern(r"\bof the following\b[^.]{0,40}[.:]?$")
_HEALS = pattern(
    rf"(?:[\w'-]+ ){{0,5}}?(?:re)?gains (?:{AMOUNT}) (?P<temp>temporary )?(?:hit points|hp)\b"
    r"(?P<rest>$| and .*)"
)
_REGENERATES = pattern(
    r"(?:[\w'-]+ ){0,5}?regains (\d{1,3}) (?:hit points?|hp) at (?:the )?(?:start|beginning) of "
    r"(?:each of )?\w+ turns?(?: (?:if|as long as) \w+ has at least 1 (?:hit\.? point|hp))?"
    r"((?: and| if \w+) (?:is|has|did|does)(?:n'?t| not) .*| unless .*)?$"
)
_STOPPED_BY = pattern(
    r"If (?:[\w'-]+ ){1,4}?takes ([a-z]+(?: or [a-z]+)?) damage,? this trait does(?:n'?t| not) "
    r"function (?:at the start of|on) (?:[\w'-]+ ){1,4}?next turn\.?$"
)
_MAGICAL = pattern(r"\battacks (?:are|count as) (?:considered )?magical(?:\.|$| and)")
_MEAN = re.compile(rf"\b(\d{{1,4}}) \(({DICE})\)")
# A PDF may put a space inside a number, as in `DC 1 8`.
_PARTED = re.compile(r"(?:DC|Attack: \+|Roll: \+) ?[12] \d\b(?![-d])")
_LIMITS = pattern(r"\([^()]{0,20}(?:recharg|/ ?day|\d ?day\))[^()]{0,40}\)?")
_OFF_TURN = ("trait", "reaction", "legendary", "lair")
_MOST_ROLLS = 3


@dataclass
class _Deed:
    """A power, or one of its options, on its way to being moves."""

    power: Power
    name: str
    text: str
    cost: str
    read: Reading
    is_limited: bool = False


class _Creature:
    """Reads one creature's powers, and keeps the names of their moves apart."""

    def __init__(self, block: StatBlock) -> None:
        self.block, self.done = block, PowersRead()
        self._taken = {move.name.lower() for power in block.powers for move in power.moves}
        self._counted = {re.split(r"[ =:][-+]?\d", one)[0].lower() for one in block.counters}

    def _count(self, name: str, counter: str) -> None:
        if name.lower() not in self._counted:
            self._counted.add(name.lower())
            self.done.counters.append(counter)

    def _own_name(self, power: Power, title: str) -> str:
        name = move_name(title) or power.section.capitalize()
        kind = power.section.split()[0] if power.section != "action" else "2"
        tried = (name, f"{name} {kind}", f"{name} {len(self._taken) + 1}")
        name = next((one for one in tried if one.lower() not in self._taken), tried[-1])
        self._taken.add(name.lower())
        return name

    def deeds(self) -> Iterator[_Deed]:
        offered, shared = set[str](), ""
        rank = {"action": 0, "bonus action": 1, "reaction": 2, "legendary": 3}
        for power in sorted(self.block.powers, key=lambda one: rank.get(one.section, 4)):
            if power.moves:
                yield _Deed(power, power.moves[0].name, "", "", Reading(power.moves))
            if power.moves or power.settled:
                continue
            title, text = plain_text(power.name), plain_text(power.text)
            if power.section == "legendary" and (
                not title or uses.legendary_uses(f"{title} {text}")
            ):
                continue
            base, cost = move_name(title), ""
            if base and (limit := uses.limit(title)):
                self._count(cost := base, uses.counter(base, *limit))
            elif base and stem(base.split()[-1]) in offered:
                cost = shared  # The options of a breath weapon may each be a paragraph.
            else:
                offered = set()
                if remark := _LIMITS.search(title):
                    unread = f"{quoted(remark[0])} is not understood"
                    self.done.doubts.append(f"{base} has no limit on its uses, as {unread}.")
            if cost and _OFFERS.search(text[-80:]):
                offered, shared = set(map(stem, base.split())), cost
                continue
            for name, counter in uses.spell_counters(f"{title}: {text}"):
                self._count(name, counter)
            legendary = uses.legendary_cost(title) if power.section == "legendary" else ""
            costs = ", ".join(filter(None, [cost, legendary]))
            for label, words in _options(title, text):
                name, words = self._own_name(power, label), words.replace("\n", " ")
                if slip := _PARTED.search(words):
                    self.done.doubts.append(f"{name} has a space inside {quoted(slip[0])}.")
                read = Reading() if slip else _gated(name, words).copy()
                if not read.moves and power.section != "trait":
                    read = _healing(name, words)
                yield _Deed(power, name, words, costs, read, bool(cost))

    def count_legendary(self) -> None:
        block = self.block
        said = [f"{one.name} {one.text}" for one in block.powers if one.section == "legendary"]
        if uses.LEGENDARY.lower() not in self._counted:
            said += [f"{label}: {text}" for label, text in block.lines]
            count = next(filter(None, map(uses.legendary_uses, said)), None)
            self._count(
                uses.LEGENDARY, uses.counter(uses.LEGENDARY, count or uses.USUAL_LEGENDARY, "turn")
            )
            if count is None:
                usual = f"It has the usual {uses.USUAL_LEGENDARY} legendary actions"
                self.done.doubts.append(f"{usual}, as no number is given.")

    def regenerate(self, deed: _Deed) -> bool:
        if "egains" not in deed.text:
            return False
        first, *rest = sentences(deed.text)
        if found := _REGENERATES.match(first):
            stop = next(filter(None, map(_STOPPED_BY.match, rest)), None)
            gives = f"heal {found[1]} each turn" + (f" unless {stop[1].lower()}" if stop else "")
            self.done.tags.append(Tagging(name="regenerating", gives=gives))
            deed.read.unread = [x for x in (found[2], *rest) if x and not (stop and x == stop[0])]
        return bool(found)


# Many creatures of one book have a power in the same words.
@lru_cache(maxsize=512)
def _gated(name: str, text: str) -> Reading:
    return read_attack(name, text) or read_throw(name, text) or Reading()


def _options(title: str, text: str) -> list[tuple[str, str]]:
    """Each of a breath weapon's kinds, or else the power as it is."""
    lead, *rest = _OPTION.split(text) if text.count("DC") > 1 or "following" in text else [text]
    if len(rest) < 4 or re.search(r"to hit|Attack Roll|DC ?\d", lead):
        return [(title, text)]
    return list(zip(rest[::2], rest[1::2], strict=True))


def _healing(name: str, text: str) -> Reading:
    """Only in its first two sentences, and where no `if` comes before it."""
    said = sentences(text) if "gains" in text else []
    for at, sentence in enumerate(said[:2]):
        if re.search(r"(?i)\b(?:if|when\w*|while|each time|until)\b", sentence):
            break
        if found := _HEALS.match(sentence):
            move = MoveDraft(name=name, heal=amount(found) + " temp" * bool(found["temp"]))
            rest = [*filter(ANY_DICE.search, said[:at]), found["rest"], *said[at + 1 :]]
            return Reading([move], [], [one for one in rest if one])
    return Reading()


def _rolls(deed: _Deed, words: str) -> Iterator[MoveDraft]:
    """A plain roll for the dice that no move rolls."""
    if "(included in" in words or not ANY_DICE.search(words):
        return
    kinds = {amount(one): kinds_of(one) for one in reversed([*DAMAGE.finditer(words)])}
    every = dict.fromkeys(dice_text(dice) for dice in ANY_DICE.findall(words))
    rolled = [re.sub(r"\[\w+\]", "", one.damage) for one in deed.read.riders if one.saving_throw]
    for at, dice in enumerate([one for one in every if one not in rolled][:_MOST_ROLLS]):
        kind, *others = kinds.get(dice, [""])
        name = move_name(deed.name, dice) if at or deed.read.moves else deed.name
        yield MoveDraft(name=name, text=typed(dice, "" if others else kind))


def _slips(text: str) -> Iterator[str]:
    for found in _MEAN.finditer(text):
        if abs(int(found[1]) - max(mean_of(found[2]), 1)) > 1:
            yield found[0]


def _known(deed: _Deed) -> Known:
    attacks = [one for one in deed.read.moves if one.attacks or one.to_hit is not None]
    melee, ranged = (
        next((one.name for one in attacks if one.ranged == way), "") for way in (False, True)
    )
    first = next(iter(deed.read.moves), None)
    runs = bool(
        first
        and (
            first.damage
            or first.heal
            or first.tag
            or first.then
            or first.saving_throw
            or first.routine
        )
    )
    return Known(deed.name, melee, ranged, runs, deed.is_limited)


def _read_routines(deeds: list[_Deed], naming: list[_Deed]) -> None:
    """Of those that only name others. Any throw in their words stays as a move apart."""
    if not naming:
        return
    named = (one for one in deeds if one.power.section in ("action", "bonus action", "spell"))
    known = [_known(one) for one in named if not _is_multiattack(one)]
    routines = Routines(known[:MAX_ITEMS])
    for deed in naming[:MAX_ITEMS]:
        first, _, rest = (deed.text, "", "") if _is_multiattack(deed) else deed.text.partition(". ")
        read = routines.read(deed.name, first)
        if read.moves and not any(one.attacks or one.heal for one in deed.read.moves):
            read.unread += sentences(rest)
            throw = read_throw(move_name(deed.name, "save"), deed.text) or Reading()
            apart = [replace(one, occasional=True) for one in throw.moves[:1]]
            read.riders, deed.read = throw.riders + apart, read


def _is_multiattack(deed: _Deed) -> bool:
    return deed.name.lower().replace("-", "").startswith(MULTIATTACK.lower())


def _moves(deed: _Deed, rolls: list[MoveDraft], is_magical: bool) -> list[MoveDraft]:
    """A power that is only words still has a move or a roll to spend its uses."""
    own = deed.read.moves or rolls[:1] or [MoveDraft(name=deed.name)] * bool(deed.cost)
    paid = [
        replace(
            one,
            cost=deed.cost or one.cost,
            occasional=one.occasional or (bool(deed.text) and deed.power.section in _OFF_TURN),
            magical=one.magical or bool(is_magical and one.attacks and one.damage),
        )
        for one in own
    ]
    return deed.read.riders + paid + [one for one in rolls if one not in own]


def _doubts(deed: _Deed) -> Iterator[str]:
    if unread := deed.read.unread:
        more = ", and more" * (len(set(unread)) > 1)
        yield f"{deed.name} leaves this to you: {quoted(unread[0])}{more}."
    if slip := next(_slips(deed.text), None):
        yield f"{deed.name} says {slip}, which do not agree. The dice are used."


def read_powers(block: StatBlock) -> PowersRead:
    """Words that are not understood never change a move. Each power with any gets a doubt."""
    creature = _Creature(block)
    deeds, done = list(creature.deeds()), creature.done
    acts = [one for one in deeds if one.text and one.power.section not in ("trait", "spell")]
    others = [one for one in acts if not _is_multiattack(one) and _RUNS_OTHERS.match(one.text)]
    _read_routines(deeds, others)
    _read_routines(deeds, list(filter(_is_multiattack, acts)))
    is_magical = any(_MAGICAL.search(one.text) for one in deeds if one.power.section == "trait")
    only_words, routines, idle = [], list[MoveDraft](), list[MoveDraft]()
    for deed in deeds:
        is_trait = deed.power.section == "trait"
        is_read = bool(deed.read.moves) or (is_trait and creature.regenerate(deed))
        rolls = list(_rolls(deed, ". ".join(deed.read.unread) if is_read else deed.text))
        moves = _moves(deed, rolls, is_magical)
        is_routine = any(one.routine for one in moves)
        (routines if is_routine else done.moves if deed.read.moves else idle).extend(moves)
        if is_read:
            done.doubts += [deed.power.doubt] if deed.power.doubt else _doubts(deed)
        elif rolls or not is_trait or deed.name.startswith("Regen"):
            only_words.append(deed.name)
    if any(one.cost for one in deeds if one.power.section == "legendary"):
        creature.count_legendary()
    done.moves += sorted(routines, key=lambda one: one.name.startswith(MULTIATTACK)) + idle
    if only_words:
        done.doubts.append(f"Play from the stat block: {listed(only_words, most=100)}.")
    return done
