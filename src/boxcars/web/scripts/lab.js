// The lab: odds that follow the typing, trial rolls, and an address that holds it all.

import { $, $$, coalesced, fill, on, pause, post } from "./table.js";
import { editorFor } from "./script-editor.js";

const form = $("#lab");
const { q: text } = form.elements;
const TYPING_MS = 250;
let editor = null;
let shownFault = JSON.parse(form.dataset.fault);

// An input that is left alone is left out, so that it follows its default in the script.
function question() {
  const controls = $$("[name]", form).filter((one) => !one.closest("[data-slot=trial]"));
  const pairs = controls.flatMap(({ name, type, checked, value, dataset }) => {
    const given = type === "checkbox" ? (checked ? "yes" : "no") : value;
    if (type === "radio" && !checked) return [];
    return given === "" || given === dataset.usual ? [] : [[name, given]];
  });
  return new URLSearchParams(pairs).toString();
}

function keepAddress(query) {
  history.replaceState(history.state, "", query ? `/lab?${query}` : "/lab");
}

async function workOut(patient) {
  const query = question();
  keepAddress(query);
  form.classList.add("working");
  const reply = await post("/ui/lab", { query, patient });
  if (query !== question()) return;
  form.classList.remove("working");
  // After a fault the last odds stay, faded, so that the page does not jump while one types.
  form.classList.toggle("stale", !("report" in (reply.fill ?? {})));
  fill(form, reply.fill);
  if (reply.error) $("[data-slot=trouble]", form).textContent = reply.error;
  shownFault = reply.fault ?? null;
  editor?.mark(shownFault);
}

let typedAt = 0;
const follow = coalesced(async () => {
  while (Date.now() - typedAt < TYPING_MS) await pause(TYPING_MS / 5);
  if (typedAt) await workOut(false);
});

form.addEventListener("input", ({ target }) => {
  typedAt = target === text ? Date.now() : 1;
  if (target === text) $(".gallery").open = false;
  fill(form, { trial: "" });
  follow();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  typedAt = 0;
  await workOut(true);
  $(form.matches(".stale") ? "[data-slot=trouble]" : ".report", form).scrollIntoView({
    block: "nearest",
  });
});

$("[data-copy]").addEventListener("click", () => keepAddress(question()));

// A trial goes on after a choice by being rolled again from the same seed.
let trial;
on("click", "[data-trial]", async ({ dataset }) => {
  if (dataset.trial) trial.choices.push(dataset.trial);
  else trial = { seed: crypto.getRandomValues(new Uint32Array(1))[0] >>> 4, choices: [] };
  for (const button of $$("[data-slot=trial] button", form)) button.disabled = true;
  const reply = await post("/ui/lab/roll", { query: question(), ...trial });
  fill(form, { trial: "" });
  fill(form, reply.fill);
  if (reply.error) $("[data-slot=trouble]", form).textContent = reply.error;
  $("[data-slot=trial]", form).scrollIntoView({ block: "nearest" });
});

// An example is a step on from one's own text, which Back and a link both lead back to.
function offerOwn() {
  $("#own").hidden = !history.state?.own;
  $("#own").href = `/lab?${history.state?.own}`;
}

addEventListener("popstate", () => location.reload());
offerOwn();

on("click", ".gallery a", (link, event) => {
  keepAddress(question());
  if (!editor || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const examples = $$(".gallery a").map((one) => new URL(one.href).searchParams.get("q").trim());
  const isOwn = text.value.trim() && !examples.includes(text.value.trim());
  history.pushState({ own: isOwn ? question() : history.state?.own }, "", link.href);
  offerOwn();
  const example = new URL(link.href).searchParams;
  fill(form, { inputs: "" });
  for (const field of $$(".options input", form)) field.value = example.get(field.name) ?? "";
  $(".options", form).open = example.size > 1;
  editor.replace(example.get("q"));
  $("h1", form).scrollIntoView({ block: "nearest" });
});

editor = await editorFor(text, {
  usages: JSON.parse(form.dataset.usages),
  submit: () => $("[data-trial]", form).click(),
});
editor?.mark(shownFault);
