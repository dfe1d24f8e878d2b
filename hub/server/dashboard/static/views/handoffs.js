// What each agent said when it stopped.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { varied } from "../lib/place.js";
import { avatar, branch, empty, pager, paths, tag, when, who } from "../lib/widgets.js";

const PAGE = 20;

export default {
  name: "handoffs",
  title: "Handoffs",
  summary: () => "What each agent did, decided and left for the next",
  load: ({ project, before }) => call("handoffs", { project, before, limit: PAGE + 1 }),

  render({ handoffs }, status, { before }) {
    if (handoffs.length === 0) {
      return h(
        "div.panel",
        empty(
          "handoffs",
          "No handoffs yet",
          "Agents hand off when they stop. So can you: ",
          h("code", 'baton handoff "What I did"'),
        ),
      );
    }
    const shown = handoffs.slice(0, PAGE);
    return [
      h(
        "ol.handoffs",
        shown.map((handoff) => card(handoff, status.now)),
      ),
      pager(
        before && varied({ before: "" }),
        handoffs.length > PAGE && varied({ before: shown.at(-1).id }),
      ),
    ];
  },
};

function card(handoff, now) {
  const author = handoff.handle || handoff.agent;
  return h(
    "li",
    { key: handoff.id },
    avatar(author),
    h(
      "article.panel",
      { tabindex: -1, "data-item": "" },
      h(
        "div.byline",
        who(author),
        handoff.to && [icon("arrow"), h("strong", handoff.to)],
        branch(handoff.branch),
        handoff.origin && tag(`from ${handoff.origin}`),
        when(handoff.at, now),
      ),
      handoff.title && h("h2", handoff.title),
      h("p.prose", handoff.summary),
      list(
        "Decided",
        handoff.decisions.map((text) => h("li", text)),
      ),
      list("Left to do", handoff.todos.map(todo)),
      handoff.files.length > 0 && paths(handoff.files, 12),
    ),
  );
}

function list(title, items) {
  return items.length > 0 && h("section", h("h3", title), h("ul", items));
}

function todo({ text, state }) {
  return h("li", text, " ", state !== "open" && tag(state, state === "done" && "good"));
}
