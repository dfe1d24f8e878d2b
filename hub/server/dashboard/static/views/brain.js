// Searching what the team remembers.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { varied } from "../lib/place.js";
import { empty, options, pager, when } from "../lib/widgets.js";
import { filter } from "../store.js";
import { author, KINDS, labels, memory } from "./memory.js";

const PAGE = 25;
const STATES = { disputed: "In conflict", forgotten: "Forgotten" };
const LISTS = [
  ["", "Everything"],
  ...[...KINDS, "handoff", "todo"].map((kind) => [kind, kind]),
  ...Object.entries(STATES),
];

export default {
  name: "brain",
  title: "Brain",
  summary: (status) => status.search || "What the team has learned and decided",

  async load({ project, query, kind, offset, id }) {
    const [found, chosen] = await Promise.all([
      kind in STATES
        ? call("memories", { project, state: kind, limit: 200 })
        : call("recall", { project, query, kind, offset, limit: PAGE }),
      id && kind !== "forgotten" && call("recall", { project, id, limit: 50 }).catch(missing),
    ]);
    // `recall` does not find what was forgotten, so that is shown as it was listed.
    const listed = found.results.filter((each) => each.id === id);
    return { found, chosen: chosen || (listed.length > 0 && { results: listed, history: [] }) };
  },

  controls({ query = "", kind = "" }) {
    const set = (parameters) => filter({ ...parameters, offset: "", id: "" });
    const search = ({ target }) => set({ query: target.value, kind: kind in STATES ? "" : kind });
    const showList = ({ target }) =>
      set({ kind: target.value, query: target.value in STATES ? "" : query });
    return h(
      "div.toolbar",
      { role: "search" },
      h("input.wide", {
        type: "search",
        "aria-label": "Search the brain",
        placeholder: "Ask in your own words, or paste an error or a path",
        value: query,
        oninput: search,
      }),
      h("select", { "aria-label": "Kind", value: kind, onchange: showList }, options(LISTS)),
    );
  },

  render({ found, chosen }, status, place) {
    const offset = Number(place.offset ?? 0);
    const hits = found.results.map((each) => hit(each, place, status.now));
    return h(
      "div.brain",
      { class: chosen && "reading" },
      h(
        "div.hits",
        h(
          "div.panel",
          hits.length > 0 ? h("ol", { "aria-label": "Results" }, hits) : nothing(place),
        ),
        pager(
          offset > 0 && varied({ offset: "" }),
          found.more && varied({ offset: offset + PAGE }),
          place.query && ["Best", "More"],
        ),
      ),
      chosen &&
        (chosen.missing
          ? h("div.panel", empty("brain", "Not found", chosen.missing))
          : memory(chosen, status)),
    );
  },
};

function missing(error) {
  if (error.status !== 404) throw error;
  return { missing: error.message };
}

function hit(found, place, now) {
  const link = {
    href: varied({ id: found.id }),
    "data-item": "",
    "aria-current": found.id === place.id && "true",
  };
  return h(
    "li",
    { key: found.id },
    h(
      "a.hit",
      link,
      found.title && h("h3", found.title),
      h("p", { class: !found.title && "untitled" }, found.text),
      h("div.byline", labels(found), h("span.muted", author(found)), when(found.at, now)),
    ),
  );
}

function nothing({ query, kind }) {
  if (query || kind) return empty("search", "Nothing found", "Try other words, or another kind.");
  return empty(
    "brain",
    "Nothing is remembered yet",
    "Agents save what they learn. So can you: ",
    h("code", 'baton remember "Deploys freeze on Fridays"'),
  );
}
