// Small pieces that several views show.

import { h } from "./dom.js";
import { ago, moment, number } from "./format.js";
import { icon } from "./icons.js";
import { to } from "./place.js";

const HUES = [262, 178, 305, 58, 145, 222, 345, 95]; // Red is kept for conflicts.
const hues = new Map();

/** A session's colour. Neighbours in the order of first sight never share one. */
export function tint(handle) {
  if (!hues.has(handle)) hues.set(handle, HUES[hues.size % HUES.length]);
  return `--hue: ${hues.get(handle)};`;
}

export function avatar(handle) {
  const initials = [...handle.slice(handle.indexOf("/") + 1)].slice(0, 2).join("");
  return h("span.avatar", { style: tint(handle), "aria-hidden": "true" }, initials);
}

/** A handle such as `ana/claude-2`, leading to all that it did. */
export function who(handle) {
  const cut = handle.indexOf("/") + 1;
  const link = { href: to("ledger", { agent: handle }), title: handle };
  return h("a.who", link, h("span", handle.slice(0, cut)), handle.slice(cut));
}

export function when(at, now) {
  return h("time", { datetime: at, title: moment(at) }, ago(at, now));
}

export function pathLink(path) {
  return h("a.path", { href: to("ledger", { path, all: "yes" }), title: path }, path);
}

export function paths(list, most = 6) {
  const more = list.length > most && h("span.muted", `and ${number(list.length - most)} more`);
  return h("span.paths", list.slice(0, most).map(pathLink), more);
}

export const tag = (text, tone) => h("span.tag", { class: tone }, text);

export const branch = (name) => name && h("span.branch", icon("branch"), h("span", name));

export function panel(title, aside, ...body) {
  const header = h("header", h("h2", title), aside);
  return h("section.panel", { key: title, "aria-label": title }, header, body);
}

export function empty(symbol, title, ...advice) {
  return h("div.empty", icon(symbol), h("h3", title), h("p", advice));
}

export function iconButton(symbol, label, onclick) {
  return h("button.icon-button", { onclick, title: label, "aria-label": label }, icon(symbol));
}

export function field(label, control) {
  return h("label.field", h("span", label), control);
}

export function options(choices) {
  return choices.map(([value, label]) => h("option", { value }, label));
}

export function pager(first, next, labels) {
  const [firstLabel, nextLabel] = labels || ["Newest", "Older"];
  if (!first && !next) return null;
  return h(
    "nav.pager",
    { key: "pager", "aria-label": "Pages" },
    first && h("a.button", { href: first }, firstLabel),
    next && h("a.button", { href: next }, nextLabel, icon("arrow")),
  );
}
