// A script editor in place of a textarea, which goes on holding the text for its form.

const KEYWORDS =
  "ask grades def let given if then else and or not choose from among yes no vs".split(" ");
const DICE = /^\d*d(?:\d+|%|f\b|(?=[({]))[a-z!]*\d*/i;

function token(stream) {
  // AnyDice has its comments between backslashes, and #POOL for a length.
  if (stream.match(/^#(?![A-Z_]+\b).*|^\\.*?(\\|$)/)) return "comment";
  if (stream.match(/^["“][^"”]*["”]?/)) return "string";
  if (stream.match("->")) return "keyword";
  if (stream.match(DICE)) return "atom";
  if (stream.match(/^\d+/)) return "number";
  const word = stream.match(/^[\p{L}_][\p{L}\d_]*/u);
  if (word) return KEYWORDS.includes(word[0]) ? "keyword" : null;
  stream.next();
  return null;
}

// Left to itself, Chromium copies the selected text's colour into a style that our policy refuses.
function typeOverSelection(event, view) {
  const shown = view.root.getSelection?.();
  if (event.inputType !== "insertText" || !event.cancelable || shown?.type !== "Range")
    return false;
  // The editor hears of a new selection a moment after the browser makes it.
  if (view.state.selection.main.empty) {
    const anchor = view.posAtDOM(shown.anchorNode, shown.anchorOffset);
    view.dispatch({ selection: { anchor, head: view.posAtDOM(shown.focusNode, shown.focusOffset) } });
  }
  view.dispatch(view.state.replaceSelection(event.data ?? ""), { userEvent: "input.type" });
  return true;
}

const THEME = {
  "&": {
    border: "1px solid var(--edge)",
    borderRadius: "10px",
    background: "var(--card)",
    maxHeight: "55vh",
  },
  "&.cm-focused": { outline: "3px solid var(--accent)", outlineOffset: "-1px" },
  // A phone zooms in on anything smaller.
  ".cm-scroller": { font: "1rem/1.5 var(--mono)", borderRadius: "10px" },
  "@media (pointer: fine)": { ".cm-scroller": { fontSize: ".9rem" } },
  ".cm-content, .cm-gutter": { minHeight: "8rem" },
  ".cm-content": { padding: ".5rem 0", caretColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--sunk)", color: "var(--faint)", border: "0" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2em" },
  ".cm-placeholder": { color: "var(--faint)" },
  ".cm-lintRange-error": {
    background: "var(--bad-wash)",
    textDecoration: "underline wavy var(--bad)",
    textDecorationSkipInk: "none",
  },
  ".cm-tooltip": {
    maxWidth: "min(26rem, 85vw)",
    border: "1px solid var(--edge)",
    background: "var(--card)",
    fontSize: "var(--t-s)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
};

// `usages` are how each function is called. `submit` is for Ctrl-Enter.
// Gives null in a browser where the library's styles would be refused: the textarea then stays.
export async function editorFor(textarea, { usages, submit }) {
  if (!("adoptedStyleSheets" in document)) return null;
  const cm = await import("./vendor/codemirror.js");
  const { EditorView, tags } = cm;
  const colours = cm.HighlightStyle.define([
    { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
    { tag: tags.string, color: "var(--luck)" },
    { tag: tags.atom, color: "var(--accent)", fontWeight: "700" },
    { tag: tags.keyword, color: "var(--keyword)", fontWeight: "600" },
  ]);
  const functions = usages.map((usage) => {
    const [name] = usage.split("(");
    return { label: name, detail: usage.slice(name.length), apply: `${name}(` };
  });
  const complete = cm.ifNotIn(["comment", "string"], cm.completeFromList([...functions, { label: "given", detail: " p > 10", apply: "given " }]));
  const label = textarea.labels[0];

  // In a shadow root the library needs no inline style sheet, which our policy would refuse.
  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "open" });
  textarea.after(host);
  const view = new EditorView({
    root,
    parent: root,
    doc: textarea.value,
    extensions: [
      cm.lineNumbers(),
      cm.history(),
      cm.bracketMatching(),
      cm.StreamLanguage.define({ token }),
      cm.syntaxHighlighting(colours),
      // Only from the third letter, and never chosen unasked, so that Enter stays a new line.
      cm.autocompletion({
        override: [(at) => (at.explicit || at.matchBefore(/[a-z_]{3}/) ? complete(at) : null)],
        selectOnOpen: false,
        icons: false,
      }),
      cm.placeholder(textarea.placeholder),
      cm.keymap.of([
        { key: "Mod-Enter", run: () => (submit(), true) },
        { key: "Enter", run: cm.insertNewlineKeepIndent },
        ...cm.standardKeymap,
        ...cm.historyKeymap,
      ]),
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      EditorView.lineWrapping,
      EditorView.theme(THEME),
      EditorView.contentAttributes.of({ "aria-label": label.textContent, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        textarea.value = state.doc.toString();
        textarea.dispatchEvent(new Event("input", { bubbles: true }));
      }),
    ],
  });
  if (document.activeElement === textarea) view.focus();
  label.removeAttribute("for");
  label.addEventListener("click", () => view.focus());
  textarea.hidden = true;

  return {
    // Undo brings back what was there.
    replace(text) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    },
    // `fault` has a `line` and a `column`, counted in characters from 1, and a `problem`.
    mark(fault) {
      const marks = [];
      if (fault) {
        const { from, text } = view.state.doc.line(Math.min(fault.line, view.state.doc.lines));
        let at = [...text].slice(0, fault.column - 1).join("").length;
        if (!text.slice(at).trim()) at = Math.max(0, text.trimEnd().length - 1);
        const [word] = text.slice(at).match(/^(?:[\p{L}\d_]+|"[^"]*"|.?)/u);
        const to = from + at + word.length;
        marks.push({ from: from + at, to, severity: "error", message: fault.problem });
      }
      view.dispatch(cm.setDiagnostics(view.state, marks));
    },
  };
}
