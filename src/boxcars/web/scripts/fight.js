// The GM's desk: ticking fighters in the order, choosing whose stat block shows, finding monsters.

import {
  $, $$, actionOf, chooseTab, coalesced, fill, go, letGo, on, pause, refresh, say, table,
  UNREACHABLE, whenRedrawn,
} from "./table.js";

// The order's ticked boxes, in the order in which they were ticked.
let ticked = [];

function noteTicks() {
  ticked = [...new Set([...ticked, ...$$(".pick :checked")])].filter((box) => box.checked && box.isConnected);
  for (const box of $$(".fighter:not(:has(.pick :checked)) .half input")) box.checked = false;
  const names = ticked.map(({ dataset, value }) => (/[,;]/.test(dataset.name) ? value : dataset.name));
  const link = $("a[data-for-picked]");
  if (link) link.search = new URLSearchParams({ characters: names.join(", "), first: "rounds minutes until" });
}

const targetBoxes = () => $$("#dialog[open] [data-ticks] input");

// A move's panel has the ticks that the order has.
function tickTargets() {
  const boxes = targetBoxes();
  const wanted = ticked.map(({ value }) => boxes.find((box) => box.value === value)).filter(Boolean);
  for (const box of [...boxes.filter((one) => one.checked && !wanted.includes(one)), ...wanted]) {
    if (box.checked === wanted.includes(box)) continue;
    box.checked = !box.checked;
    box.closest("details")?.setAttribute("open", "");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function tick(ids) {
  for (const box of $$(".pick input")) box.checked = ids.includes(box.value);
  noteTicks();
}

let isTicking = false;
function fromTheOrder() {
  noteTicks();
  isTicking = true;
  tickTargets();
  isTicking = false;
}

const fromThePanel = () => tick(targetBoxes().filter((box) => box.checked).map((box) => box.value));

function aimAtTicked({ target }) {
  const link = target.closest?.('#desk a[href*="/move?"]');
  if (!link) return;
  const query = new URLSearchParams(link.search);
  query.set("at", ticked.map((box) => box.value));
  link.search = query;
}

addEventListener("click", aimAtTicked, true);
on("input", ".pick", fromTheOrder);
on("input", "#move [data-ticks]", () => isTicking || fromThePanel());
on("change", "[data-pick]", (select) => {
  tick(select.value.split(" "));
  select.value = "";
  fromTheOrder();
});

on("click", "[data-harm]", (button) => {
  tick([button.closest("li").dataset.key]);
  $("#amount input").focus();
});

on("click", "[data-for-picked]", (_, event) => {
  if (ticked.length || event.target.matches("a")) return;
  event.preventDefault();
  say("Tick someone in the order first.", "error");
});

on("keydown", ".dealing #amount input", (_, event) => event.key === "Enter" && $(".dealing .harm").click());

on("click", "[data-type]", ({ dataset, previousElementSibling: box }) => {
  box.value += dataset.type;
  box.focus();
});

on("change", "form[data-at-once]", (form) => form.requestSubmit());

const closePanel = () => $("#dialog[open]:not(:modal)")?.close();
addEventListener("keydown", ({ key }) => key === "Escape" && !$(":modal") && closePanel());

function placePanel() {
  if (!$("#dialog[open]:not(:modal)")) return;
  const { top, right, left } = $(".pane").getBoundingClientRect();
  const edges = [Math.max(top, $("#turn").getBoundingClientRect().bottom), innerWidth - right, 8, left];
  $("#dialog").style.setProperty("--over", edges.map((edge) => `${edge}px`).join(" "));
}

addEventListener("resize", placePanel);
addEventListener("shown", ({ detail: part }) => {
  if (!$("#desk") || !part.matches?.(".aim")) return;
  placePanel();
  fromThePanel();
});

// The address says what the desk is drawn with.
function askFor(parts) {
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), ...parts };
  history.replaceState(null, "", `?${new URLSearchParams(query)}`);
}

function fillOpenTab() {
  if (!$(".leaf > [role=tabpanel]:not([hidden]):empty") || location.search.includes("tools=")) return;
  askFor({ tools: 1 });
  refresh();
}

addEventListener("shown", fillOpenTab);
fillOpenTab();

on("click", "[data-show]", async ({ dataset }) => {
  closePanel();
  askFor({ show: dataset.show, during: $("#desk").dataset.moment });
  if ($("#panel-block").hidden) chooseTab($("#tab-block"));
  await refresh();
  const named = $$(".block [data-name]").findLast((one) => dataset.passage && one.dataset.name === dataset.passage);
  named?.parentElement.scrollIntoView();
});

let shownBlock, moment;

function arrangeDesk() {
  if (!$("#desk")) return closePanel();
  noteTicks();
  if (shownBlock !== (shownBlock = $(".leaf .block")) && !$("#panel-block").hidden) {
    if ($(".leaf").scrollTop) letGo();
    $(".leaf").scrollTop = 0;
  }
  const before = moment;
  if (before === (moment = $("#desk").dataset.moment)) return;
  const [list, row] = [$(".lineup ol"), $(".fighter[aria-current]")];
  if (row && (row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight * 2 > list.scrollTop + list.clientHeight))
    list.scrollTop = row.offsetTop - row.offsetHeight;
}

addEventListener("done", ({ detail: { form, entry } }) => {
  if (!entry) return;
  if (form.dataset.then) go(form.dataset.then);
  const action = actionOf(form);
  if (form.id === "move" || ["tag", "next"].includes(action)) tick([]);
  if ($("#desk") && ["next", "turns.start"].includes(action)) {
    closePanel();
    if ($("#panel-block").hidden) chooseTab($("#tab-block"));
  }
  if (form.closest('#finder[data-into=""]')) {
    $("#finder input").value = "";
    fill($("#finder"), { found: "" });
  }
  noteTicks();
});

const findOffstage = coalesced(async () => {
  await pause(0);
  const finder = $("#finder");
  const query = new URLSearchParams({ q: $("input", finder).value, into: finder.dataset.into, table });
  const reply = await fetch(`/ui/bestiary?${query}`).then((got) => got.json()).catch(() => ({ error: UNREACHABLE }));
  if (reply.error) return say(reply.error, "error");
  fill(finder, reply.fill);
  if (finder.matches(":focus-within")) finder.scrollIntoView({ block: "nearest" });
});

on("input", "#finder [type=search]", findOffstage);
on("focusin", "#finder [type=search]", findOffstage);
if ($("#finder")?.dataset.into && (innerWidth >= 700 || !$(".count"))) findOffstage();

whenRedrawn(arrangeDesk);
