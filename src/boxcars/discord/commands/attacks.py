"""The Attack button: a private choice of move and targets, for whoever has the turn."""

from collections.abc import Callable
from zlib import crc32

import msgspec

from boxcars.campaign import Request
from boxcars.campaign.screens.attacks import AimedRoll, attacks_of
from boxcars.campaign.screens.chances import brief_odds
from boxcars.campaign.views.sheets import SheetView
from boxcars.discord.commands import play
from boxcars.discord.context import CommandContext
from boxcars.discord.messages import controls
from boxcars.discord.messages.outcomes import refusal
from boxcars.discord.messages.reply import Reply
from boxcars.discord.messages.text import discord_words, label, plain
from boxcars.discord.messages.turns import Fight, fight_of, state_text
from boxcars.errors import BoxcarsError, NotAllowed, Refusal, TooLarge
from boxcars.kit.arguments.params import Param
from boxcars.kit.screens import Pick
from boxcars.kit.screens.controls import Input
from boxcars.text import listed, sentence

_EDGES = {"": "Normal", "adv": "Advantage", "dis": "Disadvantage"}
_REAL = "dice"
_ODDS_SECONDS, _MOST_PRICED = 0.1, 10
_LONGEST_TARGETS = 40
"""What a form's id has room for."""
_REMEMBERED = "discord/attack/"


def _key(attack: AimedRoll) -> str:
    """A name may be longer than a control's id."""
    return f"{crc32(f'{attack.action.name} {attack.name}'.encode(errors='replace')):x}"


def this_turn(ctx: CommandContext, pressed: controls.FightPress) -> Fight:
    """The fight, if it is still the turn that a control was drawn for, and this person's."""
    fight = fight_of(ctx.campaign, ctx.actor)
    if (current := fight.current) is None:
        raise Refusal("No one has the turn. The GM starts a fight with /turns start.")
    if (current.id, fight.round) != (pressed.fighter, pressed.round):
        raise Refusal(f"That turn is over. It is now {current.name}'s, in round {fight.round}.")
    if not ctx.actor.plays(current.id):
        raise NotAllowed(f"It is {current.name}'s turn. That is for their player, or the GM.")
    return fight


def require_on_stage(fight: Fight, *chosen: str) -> None:
    if not fight.sheets.keys() >= set(chosen):
        raise Refusal("Someone whom you chose has left the fight. Choose again.")


def _attacks(ctx: CommandContext, fight: Fight, fighter: SheetView) -> list[AimedRoll]:
    saved = ctx.campaign.rolls_for(fighter.id, by=ctx.actor)
    return attacks_of(fighter, saved, ctx.campaign.rules(), [*fight.sheets.values()], ctx.actor)


def _chosen(ctx: CommandContext, pressed: controls.FightPress) -> tuple[Fight, AimedRoll]:
    fight = this_turn(ctx, pressed)
    for attack in _attacks(ctx, fight, fight.sheets[pressed.fighter]):
        if _key(attack) == pressed.attack:
            return fight, attack
    raise Refusal("That attack is no longer on the sheet. Press Attack again.")


def _payers(attack: AimedRoll) -> list[str]:
    return [name for name, left in attack.payers.items() if left > 0][: controls.ROW_WIDTH]


def _payer(attack: AimedRoll, pressed: controls.FightPress) -> str:
    return "".join(_payers(attack)[pressed.higher :][:1])


def _request(
    ctx: CommandContext,
    attack: AimedRoll,
    pressed: controls.FightPress,
    target: str,
    typed: dict[str, str],
) -> Request:
    text = f"{attack.name} {pressed.edge * attack.rolls_to_hit}".strip()
    own = {"text": text, "using": _payer(attack, pressed)} if attack.saved else typed
    arguments = attack.arguments | {name: value for name, value in own.items() if value}
    return Request(attack.action.name, arguments | {attack.target.argument: target}, ctx.actor)


def _targets(
    ctx: CommandContext, fight: Fight, attack: AimedRoll, pressed: controls.FightPress
) -> list[controls.Item]:
    """The first few have their odds, unless those are slow, secret or wait for a form."""
    found, odds = attack.targets(fight.sheets[pressed.fighter], fight.sheets.values()), {}
    for one in found[:_MOST_PRICED] if attack.saved else ():
        request = _request(ctx, attack, pressed, one.id, {})
        try:
            odds[one.id] = brief_odds(ctx.campaign.ask(request, wait=_ODDS_SECONDS))
        except TooLarge:
            break
        except BoxcarsError:
            continue
    notes = (" · ".join(filter(None, [state_text(one), odds.get(one.id)])) for one in found)
    return [controls.Item(one.name, one.id, note) for one, note in zip(found, notes, strict=True)]


def _ways(ctx: CommandContext, fighter: SheetView, attack: AimedRoll) -> dict[str, str]:
    """The label of each way to make it, other than with the bot's dice."""
    is_lucky = attack.rolls_to_hit and not fighter.monster
    options = attack.action.option_params(ctx.campaign.rules()) if is_lucky else []
    return {_REAL: "Real dice"} | {one.name: sentence(one.label) for one in options}


def _notes(ctx: CommandContext, fighter: SheetView, attacks: list[AimedRoll]) -> list[str]:
    saved = [one.saved for one in attacks if one.saved]
    lines = ctx.campaign.move_lines(fighter.id, saved, ctx.actor)
    said = {name: [one.gate, one.effect] for name, one in lines.items()}
    return [" · ".join(filter(None, [*said.get(one.name, ()), one.price])) for one in attacks]


def _panel(ctx: CommandContext, fight: Fight, pressed: controls.FightPress) -> Reply:
    fighter = fight.sheets[pressed.fighter]
    if not (attacks := _attacks(ctx, fight, fighter)):
        raise Refusal(
            f"{fighter.name} has no attack. Save one like this: /save "
            f"name:sword text:1d20+5 >= @target.AC damage:1d8+3 as:{fighter.name}"
        )
    attack = next((one for one in attacks if _key(one) == pressed.attack), attacks[0])
    is_weapon = attack.saved is not None and ctx.campaign.is_weapon(attack.saved)
    several = attack.takes_several and not is_weapon
    ways = _ways(ctx, fighter, attack)
    how, edge = pressed.how * (pressed.how in ways), pressed.edge * (not is_weapon)
    pressed = pressed.but(attack=_key(attack), extra="", edge=edge, how=how)
    offered = attacks[: controls.MAX_ITEMS]
    items = [
        controls.Item(one.name, _key(one), note, one is attack)
        for one, note in zip(offered, _notes(ctx, fighter, offered), strict=True)
    ]
    menus = [controls.Select(str(pressed.but(step="choose")), "The move", items)] * (len(items) > 1)
    edges = [
        controls.MessageButton(name, pressed.but(step="choose", edge=edge, extra="edge"), style)
        for edge, name in _EDGES.items()
        for style in (("primary",) if edge == pressed.edge else ("secondary",))
        if attack.saved and attack.rolls_to_hit and not is_weapon
    ]
    switches = [
        controls.MessageButton(
            name,
            pressed.but(step="choose", how=way * (way != how), extra=way),
            "primary" if way == how else "secondary",
        )
        for way, name in ways.items()
    ]
    payers = [
        controls.MessageButton(
            label(f"{name} ({attack.payers[name]} left)", controls.MAX_LABEL),
            pressed.but(step="choose", higher=at, extra="pay"),
            "primary" if at == pressed.higher else "secondary",
        )
        for at, name in enumerate(_payers(attack))
    ]
    is_raised = _payers(attack) not in ([], [*attack.payers][:1])
    rows = [[*edges, *switches][: controls.ROW_WIDTH], *[payers] * is_raised]
    targets = _targets(ctx, fight, attack, pressed)
    pages = controls.in_pages(targets, controls.MAX_ROWS - len(menus) - len(rows))
    for at, page in enumerate(pages):
        step = "ask-attack" if attack.inputs or how == _REAL else "aim"
        aimed = pressed.but(step=step, extra=str(at))
        title = "More targets" if at else "The target" + "s" * several
        menus.append(controls.Select(str(aimed), title, page, several))
    edge = f", with {_EDGES[pressed.edge].lower()}" if edges and pressed.edge else ""
    verb = "attacks with" if attack.is_attack else "uses"
    lines = [f"**{plain(fighter.name)}** {verb} **{plain(attack.name)}**{edge}."]
    lines += [f"It costs {plain(attack.price)}."] * bool(attack.price and not is_raised)
    lines += [f"This one is with **{plain(ways.get(how, ''))}**."] * bool(how)
    choose = "Choose one target or several." if several else "Choose the target."
    lines.append(choose if targets else "There is no one to attack.")
    if len(pages) > 1 and several:
        lines.append("-# Each menu makes the move once. For more targets at once, use /roll.")
    if len(targets) > sum(map(len, pages)) or len(attacks) > len(items):
        lines.append(f"-# For any that is not listed, use /{attack.action.command}.")
    return Reply(lines, menus=menus, buttons=rows)


def _open(ctx: CommandContext, pressed: controls.FightPress) -> Reply:
    return _panel(ctx, this_turn(ctx, pressed), pressed)


def _choose(ctx: CommandContext, pressed: controls.FightPress) -> Reply:
    attack = ctx.call.options.get(controls.CHOSEN, pressed.attack)
    chosen = pressed.but(attack=attack, higher=pressed.higher * (attack == pressed.attack))
    return Reply([], redrawn=_open(ctx, chosen))


def _field(
    control: Input, param: Param, fighter: SheetView, last: str
) -> controls.Select | controls.Blank:
    last = "" if control.resets else last
    places = control.places if isinstance(control, Pick) else ()
    names = [name for place in places for name in fighter.at(place) or ()]
    names = names or (["yes"] if param.kind == "bool" else list(param.choices))
    if 0 < len(names) <= controls.MAX_ITEMS:
        items = [controls.Item(name, name, chosen=name == last) for name in dict.fromkeys(names)]
        return controls.Select(control.argument, control.label, items, required=False)
    return controls.Blank(control.argument, control.label, control.hint, last)


def _ask(ctx: CommandContext, pressed: controls.FightPress) -> Reply:
    """For real dice, or what more a rule's attack has. That starts as it was last left."""
    fight, attack = _chosen(ctx, pressed)
    fighter, target = fight.sheets[pressed.fighter], ctx.call.options[controls.CHOSEN]
    require_on_stage(fight, *(chosen := target.split(",")))
    if len(target) > _LONGEST_TARGETS:
        raise Refusal("For real dice at so many targets, use /roll, with at and dice.")
    last = ctx.campaign.local.get(f"{_REMEMBERED}{fighter.id}/{attack.action.name}", {})
    params = {one.name: one for one in attack.action.own_params}
    fields = [
        _field(one, params[one.argument], fighter, last.get(one.argument, ""))
        for one in attack.inputs[: controls.MAX_ROWS]
    ]
    if pressed.how == _REAL:
        hint = "As they fell, such as 14 or 14,3"
        fields[controls.MAX_ROWS - 1 :] = [controls.Blank(_REAL, "Your dice", hint, required=True)]
    title = f"Against {listed((fight.sheets[one].name for one in chosen), most=2)}"
    return Reply([], form=controls.Modal(pressed.but(step="aim", extra=target), title, fields))


def _aim(ctx: CommandContext, pressed: controls.FightPress) -> Reply:
    options = dict(ctx.call.options)
    target = options.pop(controls.CHOSEN, pressed.extra)
    dice = options.pop(_REAL, None)
    typed = {name: "".join(value).strip() for name, value in options.items()}

    def build() -> Request:
        fight, attack = _chosen(ctx, pressed)
        require_on_stage(fight, *target.split(","))
        request = _request(ctx, attack, pressed, target, typed)
        luck = {} if pressed.how in ("", _REAL) else {pressed.how: True}
        return msgspec.structs.replace(request, arguments=request.arguments | luck, dice=dice)

    def remember(action: str) -> None:
        if typed:
            ctx.campaign.local.put(f"{_REMEMBERED}{pressed.fighter}/{action}", typed)

    try:
        reply = play.perform_built(ctx, build, remember)
    except Refusal as error:
        reply = refusal(discord_words(error))
    try:
        # Drawn afresh, since a menu does not send the same choice twice running.
        afresh = pressed.but(edge="", higher=0, how=_REAL * (pressed.how == _REAL))
        return msgspec.structs.replace(reply, redrawn=_open(ctx, afresh))
    except Refusal:
        return reply


STEPS: dict[str, Callable[[CommandContext, controls.FightPress], Reply]] = {
    "attack": _open,
    "choose": _choose,
    "ask-attack": _ask,
    "aim": _aim,
}
