// The project at a glance: what needs a person, who holds what, and what just happened.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { to, varied } from "../lib/place.js";
import { panel, when } from "../lib/widgets.js";
import { state } from "../store.js";
import { agents } from "./agents.js";
import { conflictCard, undecided } from "./conflicts.js";
import { entryIcon, entryLine } from "./entry.js";
import { timeline } from "./timeline.js";

const RANGES = ["", "15m", "1h", "6h", "24h", "7d"];
const CARDS = 2;

export default {
  name: "overview",
  title: "Overview",

  summary: ({ sessions, lease_count, open_todos }) =>
    [
      `${plural(sessions.length, "agent")} at work`,
      plural(lease_count, "lease"),
      plural(open_todos, "todo"),
    ].join(" · "),

  async load({ project, range = "" }) {
    const [leases, { entries }] = await Promise.all([
      call("timeline", { project, since: range || "1h" }),
      call("ledger", { project, limit: 7, fold: true }),
    ]);
    return { leases, entries };
  },

  render({ leases, entries }, status, { range = "" }) {
    if (status.entries === 0) return welcome(status.project);
    const waiting = undecided(status);
    const more = waiting.length - CARDS;
    return [
      waiting.length > 0 &&
        h(
          "ul.cards",
          { key: "conflicts", "aria-label": "Conflicts" },
          waiting.slice(0, CARDS).map((conflict) => conflictCard(conflict, status)),
          more > 0 &&
            h("li", h("a.more", { href: to("conflicts") }, plural(more, "more conflict"))),
        ),
      panel("Timeline", ranges(range), timeline(leases, { zoom: !range })),
      h(
        "div.columns",
        { key: "columns" },
        agents(leases.lanes, status),
        panel(
          "Latest",
          h("a.more", { href: to("ledger") }, "Ledger"),
          h(
            "ol.latest",
            entries.map((entry) => latest(entry, status.now)),
          ),
        ),
      ),
    ];
  },
};

function ranges(current) {
  const links = RANGES.map((range) =>
    h(
      "a",
      { href: varied({ range }), "aria-current": range === current && "true" },
      range || "Auto",
    ),
  );
  return h("nav.segments", { "aria-label": "Time range" }, links);
}

function latest(entry, now) {
  return h("li", { key: entry.index }, entryIcon(entry), entryLine(entry), when(entry.at, now));
}

function welcome(project) {
  const step = (title, command, text) => h("li", h("h3", title), h("p", text), h("pre", command));
  const others = state.projects.slice(0, 12).map(({ name }) => {
    return h("a.button", { href: to("", { project: name }) }, name);
  });
  return h(
    "section.panel.welcome",
    h("h2", `Nothing has happened in ${project} yet`),
    h("p", "This page fills in by itself as soon as an agent boots."),
    h(
      "ol",
      step("Connect your agents", "baton setup", "Run it once, in the repository."),
      step("Or claim a file yourself", "baton claim README.md", "It shows here at once."),
      step("Or watch a team at work", "baton demo", "Scripted agents, in your terminal."),
    ),
    others.length > 0 && h("nav", { "aria-label": "Other projects" }, "Other projects", others),
  );
}
