"""Characters who are written in a line or two, as a GM jots them down or Traveller prints them."""

import re
from collections.abc import Iterator

from boxcars.campaign.exchange.columns import Columns
from boxcars.campaign.exchange.records import CharacterRecord, at_most, of_block
from boxcars.campaign.exchange.stats.stat_block import MoveDraft, Power, StatBlock
from boxcars.errors import Refusal
from boxcars.text import quoted, sentence

_LONGEST_LINE = 600
_NAMED = re.compile(r"([^:,;]{1,60}):(.+)")
_NUMBER = re.compile(r"([^\W\d][^\d:=+]*?) ?[:=]? ?([-+]?\d{1,4}(?:/\d{1,4})?)")
_PERSON = re.compile(r"([^:,;]{1,60}?)[:,]? (?:UPP:? )?((?=[A-F]*\d)[\dA-F]{6})\b(.*)")
_SKILL = re.compile(r"([^\W\d][^\d]{0,58}?) ?[- ] ?(\d{1,2})")
_CAREER = re.compile(
    r"(?i)\bage:? (\d{1,3})|\b(\d{1,2}) terms?\b|\bCr ?(\d{1,3}(?:,\d{3})+|\d{1,9})"
)
_ANIMAL = re.compile(
    r"(?:\d{1,2} (?=\d))?(?:(\d{1,2}) )?(\D{1,60}) ([\d,]{1,7} ?kg) (\d{1,3}) ?/ ?(\d{1,3}) "
    r"([\w+-]+(?: armou?r)?) (\d{1,2}) (.{1,60}?) ((?:[AF] ?\d{1,2} ){2}S ?\d)"
)

Cells = list[tuple[str, object]]


def _items(text: str) -> list[str]:
    return [one for part in re.split("[,;]", text) if (one := part.strip(" ."))]


def _numbers(text: str) -> Cells | None:
    """As in `Strike 3, HP 7/9`. With anything else among them, it is no such list."""
    found = [_NUMBER.fullmatch(one) for one in _items(text)]
    return [(one[1].strip(), one[2]) for one in found if one] if found and all(found) else None


def _go_on(person: StatBlock, text: str) -> None:
    """What follows a UPP: age, terms, cash and skills. Any other words are kept."""
    for age, terms, cash in _CAREER.findall(text):
        if cash:
            person.gear["Cr"] = int(cash.replace(",", ""))
        else:
            person.counters.append(f"Age={age}" if age else f"Terms={terms}")
    for item in _items(_CAREER.sub(",", text)):
        if skill := _SKILL.fullmatch(item):
            person.skills[skill[1]] = int(skill[2])
        else:
            person.lines.append(("", item))


def _animal(found: re.Match[str], place: str) -> CharacterRecord:
    count, name, weight, hits, to_kill, armour, wound, weapons, reactions = found.groups()
    is_several = int(count or 1) > 1
    attack = MoveDraft(name=sentence(weapons), skill=sentence(weapons), damage=wound)
    block = StatBlock(
        name=re.sub("(?<!s)s$", "", name) if is_several else name,
        place=place,
        monster=True,
        counters=[f"Hits={hits}/{hits}", f"Hits to Kill={to_kill}"],
        lines=[("Weight", weight), ("Armour", armour), ("Behaviour", reactions)]
        + [("Number", count)] * is_several,
        powers=[Power(name=attack.name, text=f"{wound} damage.", moves=[attack], settled=True)],
    )
    return of_block(block)


def _records(text: str, columns: Columns) -> Iterator[CharacterRecord]:
    has_upp, person, is_begun = columns.match("upp"), None, False
    for number, typed in enumerate(text.splitlines(), 1):
        line, place = " ".join(re.sub("[–−]", "-", typed).split()), f"line {number}"
        line = line.replace("**", "").lstrip("-*• ")
        if not line or line.startswith("#") or line.endswith(":"):
            person = None
            continue
        fits = len(line) <= _LONGEST_LINE
        if fits and has_upp and (found := _ANIMAL.fullmatch(line)):
            person = None
            yield _animal(found, place)
        elif fits and has_upp and (found := _PERSON.fullmatch(line)):
            person = StatBlock(name=found[1], place=place, fields={"upp": found[2]})
            _go_on(person, found[3])
            yield of_block(person)
        elif fits and person:
            _go_on(person, line)
        elif fits and (found := _NAMED.fullmatch(line)) and (cells := _numbers(found[2])):
            if not (is_begun or any(columns.match(label) or label == "HP" for label, _ in cells)):
                return
            yield CharacterRecord(place, [("name", found[1].strip()), *cells])
        elif is_begun:
            raise Refusal(
                f"Line {number}, {quoted(line)}, is no character like those above it. "
                "Start it with a name, and give only numbers after that, or take it out."
            )
        else:
            return
        is_begun = True


def read(text: str, columns: Columns) -> list[CharacterRecord]:
    """None, unless the first line is a character."""
    return at_most(_records(text, columns))
