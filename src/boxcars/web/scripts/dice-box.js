// The dice box. "Again" and a saved roll are as hidden as they were, or as it says if that is more.

import { $, $$, on, remembered, whenRedrawn } from "./dom.js";
import { enter } from "./controls.js";

const SECRECY = ["", "gm", "blind"];
const boxSecrecy = () => $("#dice-box")?.elements["@hidden"];

function secrecyOf(button) {
  return SECRECY.findLast((one) => one === button.dataset.hidden || one === boxSecrecy().value);
}

addEventListener("done", ({ detail: { form, submitter, body: roll, entry } }) => {
  // The next roll that is saved is another.
  if (form.id === "dice-box" && submitter?.dataset.post) form.elements["@name"].value = "";
  // An attack or a monster's roll would not be the same from this box.
  if (!entry || roll.action !== "roll" || !form.closest("#dice-box, .saved")) return;
  remembered("again", roll.arguments.text);
  remembered("again inputs", JSON.stringify(roll.arguments.let ?? {}));
  remembered("again hidden", roll.hidden ?? "");
  arrangeSaved();
});

function arrangeSaved() {
  fitDiceBox();
  const again = $("[data-again]");
  if (!again) return;
  again.value = remembered("again") ?? "";
  again.hidden = !again.value;
  again.dataset.hidden = remembered("again hidden") ?? "";
  again.dataset.let = remembered("again inputs") ?? "";
  const title = again.value.trim().split("\n")[0].replace(/^# */, "");
  $("span", again).textContent = `Again: ${title.length > 40 ? `${title.slice(0, 39)}…` : title}`;
  for (const button of $$(".saved [data-hidden]")) {
    const secrecy = (button.dataset.secrecy = secrecyOf(button));
    const words = secrecy === "blind" ? "Blind" : "Hidden";
    $(".tag", button).textContent = secrecy && words;
  }
}

on("input", '#dice-box [name="@hidden"]', arrangeSaved);

on("click", "[data-add]", (button) => {
  const die = button.dataset.add;
  const text = button.form.elements.text.value.trim();
  const last = new RegExp(`(^|\\+)(\\d*)${die}$`);
  const more = text.replace(last, (_, before, count) => `${before}${Number(count || 1) + 1}${die}`);
  enter(button.form.elements.text, more !== text ? more : `${text}${text && "+"}1${die}`);
});

// A saved script that asks for inputs goes into the dice box, where they have their controls.
on("click", "[data-load]", (button) => {
  const box = $("#dice-box");
  const typed = box.elements.text.value.trim();
  const kept = [remembered("again") ?? "", ...$$(".saved [name=text]").map((one) => one.value)];
  const isLost = typed.includes("\n") && !kept.some((one) => one.trim() === typed);
  if (isLost && !confirm("Replace the script in the dice box? It has not been saved.")) return;
  boxSecrecy().value = secrecyOf(button);
  enter(box.elements.text, button.form.elements.text.value);
  box.scrollIntoView({ block: "nearest" });
  arrangeSaved();
});

// The box grows to hold a script. Enter rolls one line, and Shift-Enter starts another.
function fitDiceBox() {
  const box = $("#dice-box textarea");
  if (box) box.rows = Math.min(box.value.split("\n").length, 5);
}

on("input", "#dice-box textarea", fitDiceBox);
on("keydown", "#dice-box textarea", (box, event) => {
  const isScript = box.value.includes("\n") && !event.ctrlKey && !event.metaKey;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || isScript) return;
  event.preventDefault();
  $(".roll-bar .primary", box.form).click(); // As a click, so that a double press acts once.
});

// The box may come later than the page.
let shownBox;
whenRedrawn(() => {
  if (shownBox !== (shownBox = $("#dice-box")) && shownBox) boxSecrecy().value = remembered("hidden") ?? "";
  arrangeSaved();
});
