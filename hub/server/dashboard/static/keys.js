// Keyboard shortcuts.

import { tell } from "./lib/dialog.js";
import { h } from "./lib/dom.js";
import { to } from "./lib/place.js";
import { switchTheme } from "./lib/theme.js";
import { refresh, state } from "./store.js";
import { VIEWS } from "./views/index.js";

const SHORTCUTS = new Map([
  ...VIEWS.map(({ name, title }, index) => [
    `${index + 1}`,
    [title, () => (location.hash = to(name))],
  ]),
  ["/", ["Search", search]],
  ["j", ["Next item", () => step(1)]],
  ["k", ["Previous item", () => step(-1)]],
  ["p", ["Choose a project", () => document.getElementById("project").focus()]],
  ["t", ["Light or dark", switchTheme]],
  ["?", ["This list", showShortcuts]],
]);

export function onKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog[open]")) return;
  if (target.matches("input:not([type=checkbox]), textarea, select")) {
    if (key === "Escape") target.blur();
  } else if (SHORTCUTS.has(key) && state.page && !state.barred) {
    event.preventDefault();
    SHORTCUTS.get(key)[1]();
  }
}

export function showShortcuts() {
  const rows = [...SHORTCUTS].map(([key, [label]]) => h("li", label, h("kbd", key)));
  tell("Keyboard shortcuts", h("ul.shortcuts", rows));
}

async function search() {
  const box = () => document.querySelector("main [type=search]");
  if (!box()) {
    history.pushState(null, "", to("brain"));
    await refresh();
  }
  box()?.focus();
}

function step(by) {
  const items = [...document.querySelectorAll("main [data-item]")];
  const current = items.findIndex((item) => item.closest("li").contains(document.activeElement));
  items[Math.max(0, current + by)]?.focus();
}
