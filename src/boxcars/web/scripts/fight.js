// A fight: aiming an attack, picking several fighters, and finding a monster offstage.

import { $, $$, coalesced, fill, on, pause, remembered, table, whenRedrawn } from "./dom.js";
import { actionOf, argumentOf, gather, resetControl } from "./controls.js";
import { send } from "./forms.js";
import { say, UNREACHABLE } from "./page.js";
import { openPad } from "./widgets.js";

// The attack that was tapped. It is let go when the turn moves on.
let aimed = null;
let shownTurn;

function aim(form) {
  aimed = form;
  $("#toast").hidden = true;
  for (const control of $$("#aiming [data-once]")) resetControl(control);
  // What a rule's attack needs besides a target is as this fighter last had it.
  const last = JSON.parse((form && remembered(`attack ${form.dataset.key}`)) ?? "{}");
  for (const control of form ? $$(".details [name]:not([data-once])", form) : []) {
    const value = last[argumentOf(control)];
    if (value === undefined) continue;
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type !== "checkbox") control.value = value;
  }
  arrangeFight();
  if (form) $(".tiles .foe:not(.down)")?.scrollIntoView({ block: "nearest" });
}

function arrangeAim(fight) {
  if (!aimed?.isConnected) aimed = null;
  fight.classList.toggle("aiming", Boolean(aimed));
  for (const button of $$("[data-attack]")) button.setAttribute("aria-pressed", button.form === aimed);
  $("#aiming").hidden = !aimed;
  if (!aimed) return;
  const { by, form, hindered, lucky, monstersOnly } = aimed.dataset;
  Object.assign($("[data-in-full]"), { href: form, hidden: !form });
  for (const part of $$("#aiming .anyway")) part.hidden = hindered === undefined;
  for (const part of $$("#aiming [data-for]")) part.hidden = part.dataset.for !== actionOf(aimed);
  for (const part of $$("#aiming .lucky")) part.hidden = lucky === undefined;
  $("#aiming [data-real-dice]").checked = remembered("real dice") === "true";
  for (const target of $$("[data-at]")) {
    const { at, monster } = target.dataset;
    target.hidden = at === by || (monstersOnly !== undefined && monster === undefined);
  }
}

function arrangePicked() {
  const picked = $$(".pick :checked");
  for (const slot of $$('[data-slot="picked"]')) slot.textContent = picked.length;
  for (const link of $$("[data-for-picked]")) {
    const names = picked.map(({ dataset, value }) => (/[,;]/.test(dataset.name) ? value : dataset.name));
    link.href = `${link.dataset.forPicked}?${new URLSearchParams({ characters: names.join(", ") })}`;
  }
}

function pick(ids) {
  for (const box of $$(".pick input")) box.checked = ids.includes(box.value);
  for (const box of $$(".half input")) box.checked = false;
  arrangePicked();
}

function arrangeFight() {
  const fight = $("#fight");
  if (!fight) return;
  const { turn } = $("#turn").dataset;
  if (shownTurn && turn !== shownTurn) {
    aimed = null;
    $(".fighter.now")?.scrollIntoView({ block: "nearest" });
  }
  shownTurn = turn;
  arrangeAim(fight);
  arrangePicked();
}

addEventListener("done", ({ detail: { form, entry } }) => {
  if (!entry) return;
  if (form === aimed || form.id === "move") aimed = null;
  if (actionOf(form) === "tag") pick([]);
  if (form.closest("#finder")) {
    $("#finder input").value = "";
    fill($("#finder"), { found: "" });
  }
  arrangeFight();
});

on("click", "[data-attack]", ({ form }) => aim(form === aimed ? null : form));
addEventListener("keydown", ({ key }) => key === "Escape" && aimed && !$("dialog[open]") && aim(null));
on("input", "[data-real-dice]", ({ checked }) => remembered("real dice", checked));

on("click", "[data-at]", ({ dataset }) => {
  const form = aimed;
  if (!form?.reportValidity()) return;
  const roll = gather(form);
  remembered(`attack ${form.dataset.key}`, JSON.stringify(roll.arguments));
  roll.arguments[form.dataset.target] = dataset.at;
  if ($("#aiming [data-real-dice]").checked) openPad(form, roll);
  else send(form, null, roll);
});

on("input", ".pick", arrangePicked);
on("click", "[data-pick]", ({ dataset }) => pick(dataset.pick.split(" ")));

on("click", "[data-type]", ({ dataset, previousElementSibling: box }) => {
  box.value += dataset.type;
  box.focus();
});

on("change", "form[data-at-once]", (form) => form.requestSubmit());

const findOffstage = coalesced(async () => {
  await pause(80);
  const asked = fetch(`/ui/bestiary?${new URLSearchParams({ q: $("#finder input").value, table })}`);
  const reply = await asked.then((got) => got.json()).catch(() => ({ error: UNREACHABLE }));
  if (reply.error) return say(reply.error, "error");
  fill($("#finder"), reply.fill);
  $("#finder").scrollIntoView({ block: "nearest" });
});

on("input", "#finder [type=search]", findOffstage);
on("focusin", "#finder [type=search]", findOffstage);

whenRedrawn(arrangeFight);
