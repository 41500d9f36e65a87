// Small tools that every page uses, and the morphing of a part of the page into its fresh twin.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));
export const { table } = document.body.dataset;

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const found = event.target.closest?.(selector);
    if (found) handle(found, event);
  });
}

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Modules tell each other of a `redrawn` page and of a form that is `done`.
export const announce = (type, detail) => dispatchEvent(new CustomEvent(type, { detail }));

export function whenRedrawn(arrange) {
  addEventListener("redrawn", () => arrange());
  arrange();
}

export const parse = (html) => element("template", { innerHTML: html }).content;

// A browser may refuse storage, and nothing kept there is essential.
export function remembered(name, value) {
  try {
    const key = `${table} ${location.pathname} ${name}`;
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

// Runs `work` one at a time. Calls that come meanwhile make one more run.
export function coalesced(work) {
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
export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.isEqualNode(fresh) || old.matches("[data-again], [data-slot]")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (OUR_ATTRIBUTES.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

const isWanted = (node) => node.nodeType === Node.ELEMENT_NODE || node.data.trim() || node.data === " ";

// Without the line breaks that morphing drops, most of a fresh page equals the old one at a glance.
export function parsePage(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const texts = fresh.createNodeIterator(fresh.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) isWanted(text) || text.remove();
  return fresh;
}

function morphChildren(old, fresh) {
  const spare = [...old.childNodes];
  const keys = spare.map(keyOf);
  const nodes = [...fresh.childNodes].filter(isWanted).map((node) => {
    const at = keys.indexOf(keyOf(node));
    if (at < 0) return node;
    const [kept] = spare.splice(at, 1);
    keys.splice(at, 1);
    morph(kept, node);
    return kept;
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, at) => {
    if (old.childNodes[at] !== node) old.insertBefore(node, old.childNodes[at] ?? null);
  });
}

export function fill(form, slots) {
  for (const [name, html] of Object.entries(slots ?? {})) {
    const slot = $(`[data-slot="${name}"]`, form);
    if (slot) morphChildren(slot, parse(html.trim()));
  }
}
