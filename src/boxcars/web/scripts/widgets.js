// Tabs, steppers, the form dialog, and the pad for real dice.

import { $, $$, coalesced, fill, on, parse, remembered, whenRedrawn } from "./dom.js";
import { enter, gather } from "./controls.js";
import { complain, isReady, send, showPreviews } from "./forms.js";
import { bring, go, post } from "./page.js";
import { letGo } from "./taps.js";

function arrange() {
  const tabs = $$("[role=tab]");
  const chosen =
    tabs.find((tab) => tab.id === remembered("tab")) ??
    tabs.find((tab) => tab.getAttribute("aria-selected") === "true") ??
    tabs[0];
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  // The chosen option may have gone, as when a skill is removed.
  for (const group of $$("fieldset:not([data-held], #how-many)")) {
    const radio = $("[type=radio]", group);
    if (radio && !$(":checked", group)) radio.checked = true;
  }
  showPreviews();
}

export function chooseTab(tab) {
  for (const one of $$("[role=tab]")) one.setAttribute("aria-selected", one === tab);
  remembered("tab", tab.id);
  letGo();
  $("#stage").scrollTop = $("#main").scrollTop = 0;
  arrange();
}

on("click", "[role=tab]", chooseTab);
on("keydown", "[role=tab]", (tab, event) => {
  const tabs = $$("[role=tab]");
  const at = tabs.indexOf(tab);
  const steps = {
    ArrowRight: at + 1,
    ArrowDown: at + 1,
    ArrowLeft: at - 1,
    ArrowUp: at - 1,
    Home: 0,
    End: -1,
  };
  if (!(event.key in steps)) return;
  event.preventDefault();
  const next = tabs.at(steps[event.key] % tabs.length);
  chooseTab(next);
  next.focus();
});

on("click", "[data-step]", (button) => {
  const input = $("input", button.parentElement);
  const [now, step] = [Number(input.value || input.placeholder), Number(button.dataset.step)];
  const among = input.dataset.among?.split(" ").sort((a, b) => (a - b) * step);
  const stepped = among ? (among.find((one) => (one - now) * step > 0) ?? among.at(-1)) : now + step;
  enter(input, Math.min(Math.max(stepped, input.min), input.max));
});

// A browser says nothing of a fault in a control that is out of sight.
document.addEventListener(
  "invalid",
  ({ target }) => {
    if (target.closest("[hidden]")) target.value = target.defaultValue;
    target.closest("details")?.setAttribute("open", "");
  },
  true,
);

// Enter rolls only from the box that says what is rolled. A phone's keyboard closes with it.
const SIDE_BOX =
  ":is(form[data-preview], #move) input:not([required], [type=radio], [type=checkbox])";
on("keydown", SIDE_BOX, (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (input.name === "@name") input.form.requestSubmit($("[data-post]", input.form));
  else if (matchMedia("(pointer: coarse)").matches) input.blur();
});

on("click", "#waiting summary, .outlook > summary", () => setTimeout(arrange));

on("click", "a[data-dialog]", async (link, event) => {
  event.preventDefault();
  const html = await fetch(link.href).then(
    (reply) => reply.text(),
    () => "",
  );
  const fetched = parse(html);
  const form = $("#form", fetched);
  if (!form) return go(link.href);
  await bring(fetched);
  const dialog = $("#dialog");
  dialog.lastElementChild.replaceChildren(form);
  // Beside the GM's order a move is aimed with the order still in reach.
  const beside = form.matches(".aim") && $("#desk") && matchMedia("(min-width: 700px)").matches;
  if (dialog.open && Boolean(beside) === dialog.matches(":modal")) dialog.close();
  if (!dialog.open) beside ? dialog.show() : dialog.showModal();
  dialog.scrollTop = 0;
  // Odds and refusals come later, and must not move a move's targets.
  dialog.style.height = "";
  if (form.matches(".aim")) dialog.style.height = `${dialog.offsetHeight}px`;
  $("input[required]:invalid", form)?.focus();
  showPreviews(form);
});

const pad = $("#pad form");
// A card's name may have spaces in it.
const padFaces = () =>
  pad.elements.dice.value
    .split(/[,;]/)
    .flatMap((part) => (/\p{L}/u.test(part) ? [part.trim()] : part.split(/\s+/)))
    .filter(Boolean);
let padFor;
// The roll as it stood when the pad opened, whatever happens at the table meanwhile.
let padRoll;

const updatePad = coalesced(async () => {
  const reply = await post("/ui/pad", { ...padRoll, dice: pad.elements.dice.value });
  complain(pad, reply.error);
  fill(pad, reply.fill);
  if (reply.fill && !$("[data-face]", pad) && document.activeElement !== pad.elements.dice) {
    (reply.fill.pad.includes("data-count") ? pad.elements.dice : $(".primary", pad)).focus();
  }
});

export function openPad(form, roll, submitter = null) {
  if (!form.reportValidity() || !isReady(form, submitter)) return;
  padFor = [form, submitter];
  padRoll = roll;
  fill(pad, { pad: "" });
  pad.parentElement.showModal();
  enter(pad.elements.dice, "");
}

on("click", "[data-real]", ({ form }) => openPad(form, gather(form)));
addEventListener("real dice", ({ detail: { form, submitter } }) =>
  openPad(form, gather(form, submitter), submitter),
);
on("input", "#pad form", updatePad);
on("click", "[data-face]", (key) =>
  enter(pad.elements.dice, [...padFaces(), key.dataset.face].join(", ")),
);
on("click", "[data-erase]", () => enter(pad.elements.dice, padFaces().slice(0, -1).join(", ")));
on("submit", "#pad form", async (_, event) => {
  event.preventDefault();
  const roll = { ...padRoll, dice: pad.elements.dice.value };
  if (await send(...padFor, roll, pad)) pad.parentElement.close();
});

whenRedrawn(arrange);
$(".cast [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
