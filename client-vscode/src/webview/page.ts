/** The side-by-side page. Text only ever enters it as text nodes. */
import type { Pair, Side } from "../protocol";
import type { Action, Shown } from "./messages";

declare function acquireVsCodeApi(): { postMessage(action: Action): void };

const editor = acquireVsCodeApi();
const KEYS: Partial<Record<string, Action>> = { ArrowLeft: "previous", ArrowRight: "next" };

const nav = element("nav", {});
// Stays in place, so that a screen reader announces each pair.
const main = element("main", { ariaLive: "polite" });
document.body.append(nav, main);

function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(action: Action, label: string): HTMLElement {
  return element("button", { id: action, onclick: () => editor.postMessage(action) }, label);
}

function side(
  role: "draft" | "source",
  heading: string,
  { name, before, passage, after }: Side,
): HTMLElement {
  const words = passage.map(({ text, mark, note }) =>
    mark ? element("mark", { className: mark, title: note ? `⇄ ${note}` : "" }, text) : text,
  );
  return element(
    "section",
    { className: role },
    element("h2", {}, heading, button(role, name)),
    element("p", { className: "context" }, before),
    element("p", { className: "passage" }, ...words),
    element("p", { className: "context" }, after),
  );
}

function comparison(pair: Pair, labels: Shown["labels"]): HTMLElement[] {
  const used = new Set([...pair.draft.passage, ...pair.source.passage].map(({ mark }) => mark));
  const legend = (["shared", "swap"] as const)
    .filter((mark) => used.has(mark))
    .map((mark) => element("mark", { className: mark }, labels[mark]));
  return [
    element("h1", {}, pair.title),
    element("p", {}, pair.advice),
    element(
      "div",
      { className: "sides" },
      side("draft", labels.draft, pair.draft),
      side("source", labels.source, pair.source),
    ),
    ...pair.facts.map((fact) => element("p", { className: "facts" }, fact)),
    element("footer", {}, ...legend, element("span", {}, labels.keys)),
  ];
}

function show({ pair, caption, labels }: Shown): void {
  const focused = document.hasFocus() ? document.activeElement?.id : undefined;
  nav.replaceChildren();
  if (pair)
    nav.append(
      button("previous", labels.previous),
      element("span", {}, caption),
      button("next", labels.next),
    );
  if (pair?.code) nav.append(button("fix", labels.fix));
  main.replaceChildren(...(pair ? comparison(pair, labels) : [element("p", {}, caption)]));
  if (focused) document.getElementById(focused)?.focus();
}

window.addEventListener("message", ({ data }: MessageEvent<Shown>) => show(data));
window.addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  if (action && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey))
    editor.postMessage(action);
});
editor.postMessage("ready");
