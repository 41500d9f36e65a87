// Talking to the server, keeping the page up to date, and showing news for a moment.

import { $, $$, announce, coalesced, element, morph, on, parse, parsePage, pause, table } from "./dom.js";
import { hidesRepeatedButton, hidesTapped, steadily } from "./taps.js";

export const UNREACHABLE = "The table cannot be reached. Check your connection, then try again.";
const UNANSWERED =
  "No answer came, so this may have happened or not. Check your connection and the log " +
  "before you try again.";
const IS_A_QUESTION = 409;
const BRINGING_MS = 3000;
// The scripts of a later version, after a restart, would act on each tap a second time.
const STATIC = new URL(".", import.meta.url).pathname;

// Only a request that is safe to repeat is given more than one try.
// Where it `acts`, the server may have done so though its answer was lost.
export async function post(address, body, { tries = 1, acts = false } = {}) {
  for (let tried = 1; ; tried++) {
    try {
      const reply = await fetch(address, {
        method: "POST",
        headers: { "X-Boxcars-Table": table },
        body: body instanceof ArrayBuffer ? body : JSON.stringify(body),
        signal: tries > 1 ? AbortSignal.timeout?.(15000) : undefined,
      });
      const answer = await reply.json();
      if (reply.status !== IS_A_QUESTION) return answer;
      if (!confirm(answer.error)) return { error: "Nothing was changed." };
      return post(address, { ...body, agreed: answer.error }, { tries, acts });
    } catch {
      if (tried >= tries) return { error: acts ? UNANSWERED : UNREACHABLE, lost: true };
      await pause(400 * tried);
    }
  }
}

export const page = { stale: false, leaving: false };

// The next page says the `words`.
export function go(address, words) {
  page.leaving = true;
  try {
    if (words) sessionStorage.setItem("words", words);
  } catch {}
  location.assign(address);
}

const addresses = (selector, within) =>
  $$(selector, within)
    .map((one) => one.getAttribute("href") ?? one.getAttribute("src"))
    .filter((address) => address.startsWith(STATIC));
const sheetsOf = (within) =>
  addresses("link[rel=stylesheet]", within).flatMap((one) => one.slice(STATIC.length, -4).split("+"));

// Loads the styles and scripts of a fetched page that this one lacks.
export function bring(fetched) {
  const loading = addresses("script[src]", fetched).map((address) => import(address));
  const lacking = sheetsOf(fetched).filter((name) => !sheetsOf().includes(name));
  if (lacking.length) {
    const link = element("link", { rel: "stylesheet", href: `${STATIC}${lacking.join("+")}.css` });
    loading.push(new Promise((done) => (link.onload = link.onerror = done)));
    document.head.append(link);
  }
  // A file that never comes must not hold up every later redraw.
  return Promise.race([Promise.allSettled(loading), pause(BRINGING_MS)]);
}

// The latest entry that the page was drawn with, and the latest that it should be.
let [drawn, wanted] = [0, 0];

// One's own entry is heard of twice, in the answer and in the feed, and is drawn once.
export function catchUp(entry) {
  wanted = Math.max(wanted, entry);
  return redraw();
}

export const refresh = () => catchUp(Infinity);

const redraw = coalesced(async () => {
  if (wanted <= drawn) return;
  wanted = 0;
  // A page that is being filled in or read keeps only its frame up to date.
  const address = $("main[data-live]") ? location.href : "/ui/frame";
  page.stale = true;
  let reply, html;
  try {
    const headers = { "X-Boxcars-Refresh": "1", Accept: "text/html" };
    reply = await fetch(address, { headers, signal: AbortSignal.timeout?.(15000) });
    html = await reply.text();
  } catch {
    return; // The feed's watchdog tries again.
  }
  if (page.leaving) return;
  if (reply.redirected || reply.status === 401) return go(reply.url);
  if (!reply.ok) return;
  page.stale = false;
  const fresh = parsePage(html);
  if (address !== "/ui/frame") await bring(fresh);
  const { cursor, watched } = fresh.body.dataset;
  drawn = +cursor || 0;
  if (watched) document.body.dataset.watched = watched;
  else delete document.body.dataset.watched;
  steadily(() => {
    if (address !== "/ui/frame") document.body.id = fresh.body.id;
    for (const region of $$(address === "/ui/frame" ? "#turn, #waiting" : "[data-live]")) {
      const twin = fresh.getElementById(region.id);
      if (twin) morph(region, twin);
    }
    announce("redrawn");
  });
  if ($("#toast") && !$("#toast").hidden) placeToast();
});

const READING_MS = 4000;
let toastTimer;
let toasted = 0;
let readBy = 0;

// It keeps clear of the follow-ups, of what was just tapped and, unless it would then reach Roll,
// of a sheet's counters. Where the page has no Roll at its foot, it goes there.
function placeToast() {
  const [box, edge] = [$("#toast"), (selector) => $(selector)?.getBoundingClientRect() ?? {}];
  const counters = edge(".hero .who").bottom;
  const edges = [edge("#stage").top, edge("#top").bottom, counters < innerHeight * 0.4 ? counters : 0];
  const foot = Math.min(edge(".dock").top || innerHeight, edge("#stage").bottom);
  box.style.setProperty("--below", `${Math.max(...edges)}px`);
  box.style.setProperty("--above", `${innerHeight - foot}px`);
  const low = Boolean($("#panel-sheet") ? !$("#panel-sheet").hidden : $("#turn > *"));
  for (const place of [low, !low, low]) {
    box.classList.toggle("low", place);
    if (!hidesTapped(box)) break;
  }
}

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
  box.hidden = false;
  placeToast();
  toastTimer = setTimeout(() => (box.hidden = true), brief ? 3500 : 6000);
}

export function say(words, style = "card") {
  $("#spoken").textContent = words;
  toast(element("p", { textContent: words, className: style }));
}

try {
  const words = sessionStorage.getItem("words");
  sessionStorage.removeItem("words");
  if (words && $("#toast")) say(words);
} catch {}

// A turn that ends with nothing more to tell.
const SEEN_ON_THE_PAGE = '[data-action="next"]:not(:has(> p:not(.hint)))';

// On a wide screen the feed shows the same card, unless it has been scrolled.
const feedIsInView = () => matchMedia("(min-width: 960px)").matches && $("#side")?.scrollTop < 40;

export function showCard(entry, card, { own = false, unseen = false } = {}) {
  if (entry <= toasted && !own) return;
  toasted = Math.max(entry, toasted);
  if (!unseen && feedIsInView()) return;
  const content = parse(card);
  if ($(SEEN_ON_THE_PAGE, content) || (!own && $('[data-action^="turns."]', content))) return;
  if (unseen || !$("#side")) $("#spoken").textContent = content.textContent;
  toast(content, !own);
  if (hidesRepeatedButton($("#toast"))) $("#toast").hidden = true;
}

on("click", "#toast", (box) => (box.hidden = true));
on("click", "dialog [data-close]", (button) => button.closest("dialog").close());
// A stray tap above a form does not throw away what was typed into it.
on("input", "#dialog form", (form) => (form.typedInto = true));
on("pointerdown", "dialog", (dialog, event) => {
  if ($("form", dialog)?.typedInto) return;
  if (event.target === dialog && event.clientY < dialog.getBoundingClientRect().top) dialog.close();
});

// Plain http has no clipboard API, but the older command works everywhere.
on("click", "[data-copy]", (button) => {
  const box = element("textarea", { className: "unseen" });
  box.value = button.dataset.copy + ("withQuery" in button.dataset ? location.search : "");
  button.after(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  button.focus();
  say(copied ? "Copied." : box.value);
});
