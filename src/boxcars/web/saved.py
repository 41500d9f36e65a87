"""Saved rolls. They belong to a character, or to the GM's screen, and so outlast any device."""

from boxcars.campaign.request import Hidden
from boxcars.errors import NotAllowed, Refusal, TooLarge
from boxcars.kit.values import read_name
from boxcars.kit.words import same
from boxcars.web.visit import Visit

MAX_SAVED = 30


def _key(visit: Visit, character: str | None) -> str:
    if not visit.by.plays(character):
        raise NotAllowed("Those are someone else's saved rolls. Use your own sheet.")
    return f"web/saved/{character or 'gm'}"


def rolls(visit: Visit, character: str | None) -> dict[str, dict[str, str | None]]:
    """Each roll's dice `text`, and how `hidden` it is, by its name."""
    return dict(visit.campaign.desk.get(_key(visit, character), {}))


def keep(visit: Visit, character: str | None, name: str, text: str, hidden: Hidden | None) -> None:
    name = read_name(name or text[:60], "A saved roll's name")
    with visit.campaign.transaction():
        saved = rolls(visit, character)
        saved[same(name, saved) or name] = {"text": text, "hidden": hidden}
        if len(saved) > MAX_SAVED:
            raise TooLarge(f"At most {MAX_SAVED} rolls can be saved. Forget one first.")
        visit.campaign.desk.put(_key(visit, character), saved)


def forget(visit: Visit, character: str | None, name: str) -> None:
    with visit.campaign.transaction():
        saved = rolls(visit, character)
        if saved.pop(name, None) is None:
            raise Refusal("That roll is no longer saved.")
        visit.campaign.desk.put(_key(visit, character), saved)
