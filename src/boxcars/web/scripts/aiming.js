// A sheet's numbers and a move's targets: the odds on each, and the bar that says how they roll.

import {
  $, $$, argumentOf, chooseTab, coalesced, complain, gather, keepHeld, labelAim, on, pause, post,
  remembered, resetControl, stateOf,
} from "./table.js";

const MOST_ODDS = 200;
const isTicked = (control) => control.matches("[type=checkbox], [type=radio]");

function put(control, value) {
  if (isTicked(control)) control.checked = value === control.value;
  else control.value = value;
  // What cannot be blind is still kept from the other players.
  if (control.selectedIndex < 0) control.selectedIndex = control.length - 1;
}

const valueOf = (control) => (isTicked(control) && !control.checked ? "" : control.value);

async function showOdds(form) {
  await pause(20); // So that the page is painted first.
  if (!form.offsetParent) return;
  const slots = $$('[data-slot="odds"]', form).slice(0, MOST_ODDS);
  const difficulty = $('#ways [type="number"]')?.value;
  const rolls = slots.map((slot) => {
    const { action, arguments: given } = gather(form, slot.closest("button"));
    const box = $("input", slot.closest("li") ?? slot);
    const reach = slot.closest("[data-reach]")?.dataset.reach;
    if (box) given[box.name] = box.value;
    else if (slot.closest(".guesses")) delete given.at;
    if (reach && !(difficulty && form.dataset.with)) given.text += ` DC ${reach}`;
    return { action, arguments: given };
  });
  const state = stateOf(form);
  const asked = JSON.stringify([form.dataset.odds, rolls]);
  // A sheet names what its odds rest on. A move's rest on its targets too.
  if (!slots.length || (form.dataset.odds && asked === state.asked)) return;
  const found = await post("/ui/odds", { rolls });
  state.asked = found.error ? "" : asked;
  slots.forEach((slot, at) => (slot.textContent = found[at] ?? ""));
  for (const slot of $$('[data-slot="reach"]', form))
    slot.textContent = difficulty || slot.closest("[data-reach]").dataset.reach;
}

function showAllOdds() {
  for (const form of $$("form[data-odds]")) (stateOf(form).odds ??= coalesced(() => showOdds(form)))();
}

const inputsOf = (form) => $$(".inputs-of [name]:not([data-once])", form);

// A move starts as the sheet's bar stands, and a rule's attack as this fighter last made it.
function begin(form) {
  stateOf(form).begun = true;
  for (const given of $$("#ways [data-once]").filter(valueOf))
    for (const twin of $$(".ways [data-once]", form))
      if (twin.parentElement.dataset.key === given.parentElement.dataset.key) put(twin, given.value);
  const last = JSON.parse(remembered(form.dataset.forMove) ?? "{}");
  for (const control of inputsOf(form)) if (argumentOf(control) in last) put(control, last[argumentOf(control)]);
  $$("[data-ticks]", form).forEach(keepHeld);
  if ($('[data-slot="aim"]', form)) labelAim(form);
}

function arrange() {
  for (const control of $$("[data-kept]")) put(control, remembered(control.dataset.kept) ?? valueOf(control));
  const move = $("#move");
  if (move && !stateOf(move).begun) begin(move);
  showAllOdds();
}

addEventListener("shown", arrange);
arrange();

on("input", "[data-kept]", (control) => {
  remembered(control.dataset.kept, valueOf(control));
  for (const twin of $$(`[data-kept="${control.dataset.kept}"]`)) put(twin, valueOf(control));
});
on("input", "#ways", showAllOdds);
on("input", "#move", (form, { target }) => {
  complain(form);
  if (!target.closest("[data-ticks]")) showAllOdds();
  else if ($('[data-slot="aim"]', form)) labelAim(form);
});

// Once some are ticked, a target's own button ticks it too.
on("click", "#move:has([data-ticks] :checked) .targets button", (button, event) => {
  event.preventDefault();
  $("input", button.parentElement).click();
});

// Enter on a tick box would press the first target's button.
on("keydown", "#move :is([type=checkbox], [type=radio])", ({ form }, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  $(".primary", form)?.click();
});

addEventListener("done", ({ detail: { form, body, entry } }) => {
  if (!entry || form.id !== "move") return;
  if (inputsOf(form).length) remembered(form.dataset.forMove, JSON.stringify(body.arguments));
  $$("#ways [data-once]").forEach(resetControl);
});

on("click", "[data-jump]", ({ dataset }) => document.getElementById(dataset.jump)?.scrollIntoView());

// A rule's roll that leads up to a check is made on that rule's tab.
on("click", "[data-leads]", ({ dataset }) => {
  const radio = $(`[name="@action"][value="${dataset.leads}"]`);
  if (!radio) return;
  const tab = document.getElementById(radio.closest("[role=tabpanel]").getAttribute("aria-labelledby"));
  chooseTab(tab);
  radio.click();
  radio.focus();
});
