// The record itself, a page at a time.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { exactClock, longDay, moment, number, plural } from "../lib/format.js";
import { varied } from "../lib/place.js";
import { empty, options, pager, panel } from "../lib/widgets.js";
import { filter } from "../store.js";
import { entryIcon, entryLine, FAMILIES } from "./entry.js";
import { loadVerdict, verification } from "./verification.js";

const PAGE = 50;
const FILTERS = ["agent", "kind", "path", "since", "until"];

export default {
  name: "ledger",
  title: "Ledger",
  summary: (status) => `${plural(status.entries, "entry", "entries")}: who did what, when and why`,

  async load({ project, agent, kind, path, since, until, all, cursor }) {
    const [page, verdict] = await Promise.all([
      call("ledger", { project, agent, kind, path, since, until, cursor, fold: !all, limit: PAGE }),
      loadVerdict(project),
    ]);
    return { ...page, verdict };
  },

  controls(place, status, data) {
    const set = (name, value) => filter({ [name]: value, cursor: "" });
    // A half-typed time is an error, so these apply on Enter or on leaving the field.
    const text = (name, label, placeholder) =>
      h("input", {
        type: "search",
        "aria-label": label,
        placeholder,
        value: place[name] ?? "",
        onchange: ({ target }) => set(name, target.value),
      });
    const kinds = Object.entries(FAMILIES).map(([family, [label]]) => [family, label]);
    return [
      data?.verdict.size > 0 && verification(data.verdict, place.project, status.now),
      h(
        "div.toolbar",
        { key: "filters", role: "search" },
        text("path", "Path", "Path or pattern"),
        text("agent", "Agent", "Agent or handle"),
        text("since", "Since", "Since: 7d, a date"),
        text("until", "Until", "Until"),
        h(
          "select",
          {
            "aria-label": "Kind",
            value: place.kind ?? "",
            onchange: ({ target }) => set("kind", target.value),
          },
          options([["", "Every kind"], ...kinds]),
        ),
        h(
          "label",
          h("input", {
            type: "checkbox",
            checked: Boolean(place.all),
            onchange: ({ target }) => set("all", target.checked && "yes"),
          }),
          "Lease chatter",
        ),
      ),
    ];
  },

  render({ entries, cursor }, status, place) {
    if (entries.length === 0) {
      const filtered = FILTERS.some((name) => place[name]);
      const advice = filtered
        ? "Loosen a filter, or show the lease chatter."
        : "Every boot, claim, memory and handoff is recorded here.";
      return h(
        "div.panel",
        empty("ledger", filtered ? "No entries match" : "No entries yet", advice),
      );
    }
    const days = [];
    for (const entry of entries) {
      // A damaged entry has no time, and stays in its place.
      const day =
        entry.kind === "damaged" ? (days.at(-1)?.day ?? "Unknown date") : longDay(entry.at);
      if (days.at(-1)?.day !== day) days.push({ day, rows: [] });
      days.at(-1).rows.push(row(entry));
    }
    return [
      days.map(({ day, rows }) => panel(day, null, h("ol.entries", rows))),
      pager(place.cursor && varied({ cursor: "" }), cursor && varied({ cursor })),
    ];
  },
};

function row(entry) {
  const { index, at, kind, user, body } = entry;
  const fields = Object.entries({ kind, at, user, ...body }).filter(
    ([, value]) => value && spelled(value),
  );
  return h(
    "li",
    { key: index },
    h(
      "details",
      h(
        "summary",
        { "data-item": "" },
        h("time", { datetime: at, title: moment(at) }, exactClock(at)),
        entryIcon(entry),
        entryLine(entry),
        h("span.index", `#${number(index)}`),
      ),
      h(
        "dl.facts",
        fields.map(([name, value]) => [h("dt", name), h("dd.prose", spelled(value))]),
      ),
    ),
  );
}

function spelled(value) {
  if (Array.isArray(value)) return value.map(spelled).join("\n");
  return typeof value === "string" ? value : JSON.stringify(value);
}
