"""Which questions are worth asking beside a roll that is being put together."""

from boxcars.campaign import Campaign, Request, rulebook
from boxcars.campaign.phrases import write_phrase

_ADVISERS = {"vsd6.roll": "vsd6.advise", "xp.throw": "xp.advise"}


def questions(campaign: Campaign, roll: Request) -> list[Request]:
    asked = [_ADVISERS[roll.action]] if roll.action in _ADVISERS else []
    options = rulebook.action(roll.action).option_params(campaign.rules())
    character = roll.arguments.get("character")
    if character and any(option.name == "locus" for option in options):
        asked += ["locus.advise"] * bool(campaign.sheet(character, by=roll.by)["locus"]["points"])
    phrase = write_phrase(roll.action, roll.arguments)
    return [Request(question, {"roll": phrase}, roll.by) for question in asked]
