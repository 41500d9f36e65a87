// The live feed. The cursor is the last entry seen, so reconnecting misses and doubles nothing.

import { $, coalesced, parse, pause, table } from "./dom.js";
import { catchUp, go, page, refresh, showCard } from "./page.js";
import { steadily } from "./taps.js";

const WATCHDOG_MS = 2000;
const SILENCE_MS = 25000;
const MOST_CARDS = 200;
// The table's screen has a feed of its own, and no first page to go back to.
const { feed: ownFeed } = document.body.dataset;
const source = ownFeed ?? "/ui";
let cursor = Number(document.body.dataset.cursor);
let stream = null;
let heard = 0;
let opened = 0;

function addEntry({ entry, undoes, redoes, card, concerns, quiet }) {
  if (entry <= cursor) return;
  cursor = entry;
  // First, so that the server draws the page while the card is laid out.
  const watched = JSON.parse(document.body.dataset.watched ?? "null");
  if (!concerns || !watched || watched.some((name) => concerns.includes(name))) catchUp(entry);
  const feed = $("#feed");
  if (feed) {
    const content = parse(card);
    content.firstElementChild.classList.add("fresh");
    steadily(() => feed.prepend(content));
    feed.children[MOST_CARDS]?.remove();
    $(`[data-entry="${undoes}"]`, feed)?.classList.add("undone");
    $(`[data-entry="${redoes}"]`, feed)?.classList.remove("undone");
    if (!quiet) showCard(entry, card);
  }
}

const HANDLERS = {
  entry: addEntry,
  changed: refresh,
  ping() {},
  async reset() {
    // A form that caused the reset may be about to say where to go.
    await pause(700);
    if (!page.leaving) go(ownFeed ?? "/");
  },
};

function setOnline(online) {
  const words = online ? "" : "Reconnecting…";
  if ($("#offline").textContent !== words) steadily(() => ($("#offline").textContent = words));
}

function disconnect() {
  stream?.close();
  stream = null;
  heard = 0;
}

function connect() {
  disconnect();
  opened = Date.now();
  stream = new EventSource(`${source}/events?after=${cursor}&table=${table}`);
  stream.onerror = disconnect;
  for (const [name, handle] of Object.entries(HANDLERS)) {
    stream.addEventListener(name, (event) => {
      heard = Date.now();
      setOnline(true);
      handle(JSON.parse(event.data));
    });
  }
}

// For a stream that has died, and for a tunnel that carries none.
const poll = coalesced(async () => {
  try {
    const reply = await fetch(`${source}/news?after=${cursor}&table=${table}`, {
      signal: AbortSignal.timeout?.(10000),
    });
    if (reply.status === 401) return HANDLERS.reset();
    setOnline(reply.ok);
    for (const [, name, data] of (await reply.text()).matchAll(
      /event: (\w+)\n(?:id: \d+\n)?data: ([^\n]*)/g,
    )) {
      HANDLERS[name](JSON.parse(data));
    }
  } catch {
    setOnline(false);
    page.stale = true;
  }
});

function watch() {
  if (document.hidden) return;
  if (page.stale) refresh();
  if (Date.now() - heard < SILENCE_MS) return;
  if (!stream || Date.now() - opened > SILENCE_MS) connect();
  poll();
}

// Browsers allow six connections to a host, and phones kill a hidden tab's without a word.
function wake() {
  if (document.hidden) return disconnect();
  connect();
  refresh();
}

// A seat is good again once the GM goes back to its campaign, and a missing file may come back.
const tryAgain = coalesced(async () => {
  if (document.hidden || page.leaving) return;
  const asked = fetch(location.href, { signal: AbortSignal.timeout?.(10000) });
  const reply = await asked.catch(() => null);
  if (reply?.ok) go(reply.url);
});

if ("waiting" in document.body.dataset) setInterval(tryAgain, WATCHDOG_MS);

if (cursor) {
  if (!document.hidden) connect();
  setInterval(watch, WATCHDOG_MS);
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("pageshow", (event) => {
    page.leaving = false;
    if (event.persisted) wake();
  });
  addEventListener("pagehide", disconnect);
}
