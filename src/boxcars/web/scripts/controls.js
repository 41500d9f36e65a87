// Reading a form's controls. What a roll is, whom it is aimed at and who will see it are held:
// they change only when the player says so.

import { $, $$, on, remembered } from "./dom.js";

const states = new WeakMap();
export const stateOf = (form) => states.get(form) ?? states.set(form, {}).get(form);

export const argumentOf = ({ name }) => name.split("~")[0];

export function actionOf(form) {
  const { dataset } = form;
  return heldAction(form)?.held.value ?? dataset.do ?? dataset.ask ?? dataset.forecast;
}

function firstShown(control) {
  if (control.type === "checkbox") return control.defaultChecked ? "on" : "off";
  if (control.options) return $("option[selected]", control)?.value ?? "";
  return control.defaultValue;
}

export function resetControl(control) {
  if (control.matches("[type=checkbox], [type=radio]")) control.checked = control.defaultChecked;
  else control.value = firstShown(control);
}

// `data-with` names parts of the page whose controls a form borrows.
export function controlsOf(form) {
  const borrowed = form.dataset.with ? $$(form.dataset.with) : [];
  return [form, ...borrowed].flatMap((part) => $$("[name]", part));
}

export function gather(form, submitter, action = actionOf(form)) {
  const body = { arguments: JSON.parse(form.dataset.arguments ?? "{}"), was: {}, action };
  const applies = (part) => part.closest("[data-for]")?.dataset.for.split(" ").includes(action) ?? true;
  for (const { held } of heldIn(form).filter(applies))
    if (held.value && held.name !== "@action") body.arguments[held.name] = held.value;
  for (const control of controlsOf(form)) {
    const [name, { type }] = [argumentOf(control), control];
    if ((control.closest("[data-held]") && control !== submitter) || !applies(control)) continue;
    if ((type === "submit" && control !== submitter) || (type === "radio" && !control.checked))
      continue;
    if (control.closest("[data-otherwise]") && name in body.arguments) continue;
    if (control.dataset.join) {
      if (control.value && (type !== "checkbox" || control.checked))
        body.arguments[name] = [body.arguments[name], control.value].filter(Boolean).join(control.dataset.join);
      continue;
    }
    const value = type === "checkbox" ? (control.checked ? control.value : "off") : control.value;
    if (value === control.dataset.usual) continue;
    if ("changes" in form.dataset && type !== "hidden") {
      if (value === firstShown(control)) continue;
      body.was[name] = firstShown(control);
    } else if (value === "" || (value === "off" && firstShown(control) === "off")) continue;
    const [, list, item] = name.match(/^(\w+)\.(.+)/) ?? [];
    if (name.startsWith("@")) body[name.slice(1)] = value;
    else if (list) (body.arguments[list] ??= {})[item] = value;
    else body.arguments[name] = value;
  }
  if (submitter?.dataset.let) body.arguments.let = JSON.parse(submitter.dataset.let);
  if (submitter?.dataset.secrecy) body.hidden = submitter.dataset.secrecy;
  if (form.dataset.answer)
    Object.assign(body, { follow_up: form.dataset.answer, choice: +form.dataset.choice });
  return body;
}

export function enter(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// A choice is kept even when its button has gone, and over a reload, so that none takes its place.
const aimKey = (group) => `aimed ${group.form.id} ${group.parentElement.dataset.key}`;

function hold(group, radio) {
  if (radio) {
    radio.checked = true;
    const { value, nextElementSibling } = radio;
    group.held = { name: argumentOf(radio), value, label: nextElementSibling.textContent };
    if ("aim" in group.dataset) remembered(aimKey(group), JSON.stringify(group.held));
  }
  const gone = $('[data-slot="gone"]', group);
  if (gone)
    gone.textContent = radio || !group.held ? "" : `${group.held.label} is no longer a target.`;
}

// Targets are named in the order in which they were ticked.
function holdTicked(group) {
  const known = new Set([...(group.ticked ?? []), ...$$(":checked", group)]);
  const ticked = (group.ticked = [...known].filter((box) => box.checked));
  const label = ticked.map((box) => box.dataset.name).join(", ");
  group.held = ticked[0] && { name: ticked[0].name, value: ticked.map((box) => box.value).join(", "), label };
}

export function keepHeld(group) {
  if ("ticks" in group.dataset) return holdTicked(group);
  const radios = $$("[type=radio]", group);
  if ("aim" in group.dataset) group.held ??= JSON.parse(remembered(aimKey(group)));
  const isHeld = (radio) => (group.held ? radio.value === group.held.value : radio.defaultChecked);
  for (const radio of radios) radio.checked = false;
  // The only foe is taken up when it can be seen to be, and not on a tab that is never opened.
  if (group.held || !("aim" in group.dataset && group.closest("[hidden]")))
    hold(group, radios.find(isHeld));
}

export const unaimedIn = (form, submitter = null) =>
  $$(":not([hidden]) > [data-aim]", form).find((one) => !one.held && !one.contains(submitter));

on("input", "[data-held]", (group, { target }) =>
  "ticks" in group.dataset ? holdTicked(group) : hold(group, target),
);

on("click", "[data-tick-likely]", ({ form }) => {
  const likely = $$("[data-likely]", form);
  const wanted = !likely.every((box) => box.checked);
  for (const box of likely) box.checked = wanted;
  likely[0].dispatchEvent(new Event("input", { bubbles: true }));
});

// Of the controls that stand for one another, the last that was given counts.
on("input", "[data-either]", (given) => {
  const within = given.form ?? given.closest(".ways") ?? document;
  const others = $$(`[data-either="${given.dataset.either}"]`, within).filter((one) => one !== given);
  const isGiven = given.value && (given.type !== "checkbox" || given.checked);
  for (const other of others) {
    if (!other.matches("[type=checkbox], [type=radio]")) other.value = isGiven ? "" : other.value;
    else if (isGiven) other.checked = false;
    else if (!others.some((one) => one.checked)) other.checked = other.defaultChecked;
  }
});

const heldIn = (form) => $$("[data-held]", form).filter((group) => group.held);
const heldAction = (form) => heldIn(form).find(({ held }) => held.name === "@action");

// A roll that only leads up to another hands back to the first.
export function leaveOneOffRoll(form) {
  if ($("[data-then-first]:checked", form)) {
    const group = heldAction(form);
    hold(group, $("[type=radio]", group));
  }
}

const secrecyKey = (form) => (form.id === "dice-box" ? "hidden" : `hidden ${form.id}`);

on("input", 'form [type=radio][name="@hidden"]', ({ form, value }) => {
  stateOf(form).secrecy = value;
  remembered(secrecyKey(form), value);
});

// Call it once the parts of other rolls are hidden.
export function labelRollButton(form) {
  const choice = form.elements["@hidden"];
  if (!choice) return;
  const wanted = (stateOf(form).secrecy ??= remembered(secrecyKey(form)) ?? "");
  // What cannot be blind is still kept from the other players.
  const possible = $(`.chip:not([hidden]) > [name="@hidden"][value="${wanted}"]`, form);
  choice.value = possible ? wanted : "gm";
  $('[data-slot="secrecy"]', form).textContent = { gm: "hidden" }[choice.value] ?? choice.value;
  labelAim(form);
}

export function labelAim(form) {
  const aimed = heldIn(form).find(
    (group) => "aim" in group.dataset && group.held.value && !group.parentElement.hidden,
  );
  $('[data-slot="aim"]', form).textContent = aimed ? `${aimed.dataset.aim || "vs"} ${aimed.held.label}` : "";
}
