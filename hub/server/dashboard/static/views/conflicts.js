// Disputes over paths, and a person's say in them.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { avatar, empty, panel, paths, tag, when, who } from "../lib/widgets.js";
import { act, may } from "../store.js";

const STATES = {
  open: "Waiting for the holder",
  kept: "The holder keeps it",
  escalated: "Needs a person",
  yielded: "Holder yielded",
  taken_over: "Taken over",
  decided: "Decided",
  closed: "Lease ended",
  withdrawn: "Requester left",
};

/** Oldest first, so that a new card never slides under the pointer. */
export function undecided({ conflicts }) {
  return conflicts.filter(({ state }) => state !== "kept").reverse();
}

export default {
  name: "conflicts",
  title: "Conflicts",
  count: (status) => undecided(status).length,
  summary: ({ conflicts }) => `${plural(conflicts.length, "refused claim")} still standing`,
  load: ({ project }) => call("conflicts", { project, settled: true, limit: 100 }),

  render({ conflicts }, status) {
    const live = conflicts.filter((conflict) => conflict.live).reverse();
    const over = conflicts.filter((conflict) => !conflict.live);
    return [
      live.length > 0
        ? h(
            "ul.cards",
            live.map((conflict) => conflictCard(conflict, status)),
          )
        : h(
            "div.panel",
            empty(
              "check",
              "No conflicts",
              "When two agents want the same file, you can decide here.",
            ),
          ),
      over.length > 0 &&
        panel(
          "Settled",
          null,
          h(
            "ul.settled",
            over.map((c) => settled(c, status.now)),
          ),
        ),
    ];
  },
};

export function conflictCard(conflict, status) {
  const { id, state, holder, requester, note } = conflict;
  const lease = status.leases.find((l) => l.handle === holder && conflict.paths.includes(l.path));
  const decide = (winner, done) => (event) => {
    if (event.detail > 1) return; // The second half of a double click may land on the next card.
    const note = event.target.closest("li").querySelector("input").value;
    act(call("decide", { project: status.project, conflict: id, winner, note }), done);
  };
  const button = (label, onclick) => may("admin") && h("button.button", { onclick }, label);
  const wantsOthers = conflict.wanted.join() !== conflict.paths.join();
  return h(
    "li.panel.conflict",
    { key: id, class: state, tabindex: -1, "data-item": "" },
    h(
      "header",
      icon("conflicts"),
      paths(conflict.paths, 3),
      tag(STATES[state], { escalated: "bad", open: "warn" }[state]),
      when(conflict.opened_at, status.now),
    ),
    h(
      "div.sides",
      side(
        holder,
        "holds it",
        lease && reasonOf(lease),
        button("Keep the lease", decide("holder", `${holder} keeps its lease.`)),
      ),
      side(
        requester,
        wantsOthers ? ["wants ", paths(conflict.wanted, 2)] : "wants it",
        reasonOf(conflict),
        button("Hand it over", decide("requester", `Freed for ${requester}.`)),
      ),
    ),
    h(
      "footer",
      note && h("p.note", icon("message"), h("span", note)),
      may("admin")
        ? h("input", {
            "aria-label": "Note for the agents",
            placeholder: "Add a note to your decision",
          })
        : h("p.muted", "Deciding needs the admin role."),
    ),
  );
}

function reasonOf({ reason }) {
  return h("p", { class: !reason && "muted" }, reason || "No reason given");
}

function side(handle, stance, said, button) {
  return h(
    "div.side",
    avatar(handle),
    h("div", h("div.byline", who(handle), h("span.muted", stance)), said),
    button,
  );
}

function settled(conflict, now) {
  return h(
    "li",
    { key: conflict.id, tabindex: -1, "data-item": "" },
    tag(STATES[conflict.state]),
    h(
      "div",
      h(
        "p",
        who(conflict.requester),
        " wanted ",
        paths(conflict.paths, 3),
        " from ",
        who(conflict.holder),
      ),
      conflict.note && h("p.muted", conflict.note),
    ),
    when(conflict.changed_at, now),
  );
}
