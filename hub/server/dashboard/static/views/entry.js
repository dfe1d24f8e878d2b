// One ledger entry in a line.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { who } from "../lib/widgets.js";

/** Each family of kinds: its name in the filter, its icon and its tone. */
export const FAMILIES = {
  handoff: ["Handoffs", "handoffs", "accent"],
  memory: ["Memories", "brain", "warn"],
  todo: ["Todos", "todos", "good"],
  conflict: ["Conflicts", "conflicts", "bad"],
  lease: ["Leases", "lease"],
  files: ["Edits", "edit"],
  message: ["Messages", "message"],
  session: ["Sessions", "agents"],
  erasure: ["Erasures", "close", "bad"],
  project: ["Renames", "ledger"],
};
const LOOKS = { ...FAMILIES, damaged: ["", "damaged", "bad"] };

export function entryIcon({ kind }) {
  const [, symbol = "ledger", tone] = LOOKS[kind.split(".")[0]] ?? [];
  return h("span.entry-icon", { class: tone, title: kind }, icon(symbol));
}

/** The entry's own id recedes, so that the words stand out. */
export function entryLine({ handle, agent, line, body }) {
  const cut = body.id ? line.indexOf(body.id) : -1;
  const words =
    cut < 0 ? line : [line.slice(0, cut), h("span.id", body.id), line.slice(cut + body.id.length)];
  return h("span.entry-line", who(handle || agent), " ", words);
}
