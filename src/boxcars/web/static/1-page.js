// The scripts in this folder are served as one module, in order of name.
// This one keeps the page up to date without disturbing what is being typed into it.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const { table } = document.body.dataset;

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const found = event.target.closest?.(selector);
    if (found) handle(found, event);
  });
}

function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

// A browser may refuse storage, and nothing kept there is essential.
function remembered(name, value) {
  try {
    const key = `${table} ${location.pathname} ${name}`;
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

// Runs `work` one at a time. Calls that come meanwhile make one more run.
function coalesced(work) {
  let wanted = false;
  let running = null;
  async function run() {
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    wanted = true;
    return (running ??= run());
  };
}

const OUR_ATTRIBUTES = ["open", "hidden", "aria-selected", "aria-disabled", "aria-pressed", "tabindex"];
const IDENTIFYING = ["id", "name", "data-key", "data-entry", "data-slot", "data-for"];
const keyOf = (node) => node.nodeName + IDENTIFYING.map((name) => node.getAttribute?.(name));

// Only attributes are touched, and a control that the user has changed ignores those.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.matches("[data-again], [data-slot]")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (OUR_ATTRIBUTES.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  const wanted = (node) =>
    node.nodeType === Node.ELEMENT_NODE || node.data.trim() || node.data === " ";
  const spare = [...old.childNodes];
  const nodes = [...fresh.childNodes].filter(wanted).map((node) => {
    const at = spare.findIndex((one) => keyOf(one) === keyOf(node));
    if (at < 0) return node;
    const [kept] = spare.splice(at, 1);
    morph(kept, node);
    return kept;
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, at) => {
    if (old.childNodes[at] !== node) old.insertBefore(node, old.childNodes[at] ?? null);
  });
}

let stale = false;
let leaving = false;

// The next page says the `words`.
function go(address, words) {
  leaving = true;
  try {
    if (words) sessionStorage.setItem("words", words);
  } catch {}
  location.assign(address);
}

const refresh = coalesced(async () => {
  // A page that is being filled in or read keeps only its frame up to date.
  const address = $("main[data-live]") ? location.href : "/ui/frame";
  stale = true;
  let reply, html;
  try {
    const headers = { "X-Boxcars-Refresh": "1", Accept: "text/html" };
    reply = await fetch(address, { headers, signal: AbortSignal.timeout?.(15000) });
    html = await reply.text();
  } catch {
    return; // The feed's watchdog tries again.
  }
  if (leaving) return;
  if (reply.redirected || reply.status === 401) return go(reply.url);
  if (!reply.ok) return;
  stale = false;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const region of $$(address === location.href ? "[data-live]" : "#turn")) {
    const twin = fresh.getElementById(region.id);
    if (twin) morph(region, twin);
  }
  const { watched } = fresh.body.dataset;
  if (watched) document.body.dataset.watched = watched;
  else delete document.body.dataset.watched;
  arrange();
});

const READING_MS = 4000;
let toastTimer;
let toasted = 0;
let readBy = 0;

// Other people's news is `brief`. It waits until the answer to one's own tap has been read.
function toast(content, brief = false) {
  const box = $("#toast");
  const wait = readBy - performance.now();
  clearTimeout(toastTimer);
  if (brief && wait > 0 && !box.hidden) {
    toastTimer = setTimeout(() => box.hidden || toast(content, true), wait);
    return;
  }
  readBy = brief ? 0 : performance.now() + READING_MS;
  box.firstElementChild.replaceChildren(content);
  box.classList.toggle("brief", brief);
  // It keeps clear of the navigation, and of a sheet's counters if they are in view.
  const edges = $$("#top, .hero .who").map((one) => one.getBoundingClientRect().bottom);
  box.style.setProperty("--below", `${Math.max(...edges)}px`);
  box.hidden = false;
  toastTimer = setTimeout(() => (box.hidden = true), brief ? 3500 : 6000);
}

function say(words, style = "card") {
  $("#spoken").textContent = words;
  toast(Object.assign(document.createElement("p"), { textContent: words, className: style }));
}

try {
  const words = sessionStorage.getItem("words");
  sessionStorage.removeItem("words");
  if (words && $("#toast")) say(words);
} catch {}

// A turn that ends with nothing more to tell.
const SEEN_ON_THE_PAGE = '[data-action="next"]:not(:has(> p:not(.hint)))';

// On a wide screen the feed is in view, and shows the same card.
function showCard(entry, card, { own = false, unseen = false } = {}) {
  if (entry <= toasted && !own) return;
  toasted = Math.max(entry, toasted);
  if (!unseen && $("#side") && matchMedia("(min-width: 960px)").matches) return;
  const content = parse(card);
  if ($(SEEN_ON_THE_PAGE, content) || (!own && $('[data-action^="turns."]', content))) return;
  if (unseen || !$("#side")) $("#spoken").textContent = content.textContent;
  toast(content, !own);
}

on("click", "#toast", (box) => (box.hidden = true));
on("click", "dialog [data-close]", (button) => button.closest("dialog").close());
on("pointerdown", "dialog", (dialog, event) => {
  if (event.target === dialog && event.clientY < dialog.getBoundingClientRect().top) dialog.close();
});

// Plain http has no clipboard API, but the older command works everywhere.
on("click", "[data-copy]", (button) => {
  const box = Object.assign(document.createElement("textarea"), { className: "unseen" });
  box.value = button.dataset.copy || location.href;
  button.after(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  button.focus();
  say(copied ? "Copied." : box.value);
});
