// Who is at work, on what, and with which leases.

import { call } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { MINUTE, number, plural, span } from "../lib/format.js";
import {
  avatar,
  branch,
  empty,
  field,
  iconButton,
  panel,
  pathLink,
  when,
  who,
} from "../lib/widgets.js";
import { may, refresh } from "../store.js";

const LISTED = 6;
const COUNTED = 10_000; // The timeline reads no more leases than this.
const ACTIVE = 2 * MINUTE;

export function agents(lanes, status) {
  // A session that has handed off may still keep paths for the next one.
  const present = lanes.filter((lane) => lane.session.state === "at work" || lane.lease_count > 0);
  const rows = present.map((lane) => agent(lane, status));
  const counted = lanes.reduce((sum, lane) => sum + lane.lease_count, 0);
  return panel(
    "At work",
    status.lease_count > COUNTED &&
      h("span.muted", `${number(counted)} of ${plural(status.lease_count, "lease")}`),
    rows.length > 0
      ? h("ul.agents", rows)
      : empty("agents", "Nobody is at work", "Agents are listed from their boot to their handoff."),
  );
}

function agent({ session, leases, lease_count }, status) {
  const { handle, task, seen_at } = session;
  const active = Date.parse(status.now) - Date.parse(seen_at) < ACTIVE;
  const chips = leases.map((lease) => leaseChip(lease, status));
  const unlisted =
    lease_count > leases.length &&
    h("li.muted", `and ${number(lease_count - leases.length)} others`);
  return h(
    "li",
    { key: handle, tabindex: -1, "data-item": "" },
    h("span.presence", { class: active && "active" }, avatar(handle)),
    h(
      "div",
      h("div.byline", who(handle), branch(session.branch), seen_at && when(seen_at, status.now)),
      h(
        "p.task",
        { class: !task && "muted" },
        task || (session.state === "at work" ? "No task given" : "Handed off"),
      ),
      chips.length > 0 && h("ul.leases", chips.slice(0, LISTED)),
      chips.length > LISTED &&
        h(
          "details",
          h("summary.more", `${number(lease_count - LISTED)} more`),
          h("ul.leases", chips.slice(LISTED), unlisted),
        ),
    ),
  );
}

function leaseChip(lease, { project, conflicts }) {
  const contested = conflicts.some(
    (c) => c.holder === lease.handle && c.paths.includes(lease.path),
  );
  const left = span(lease.expires_in * 1000);
  return h(
    "li.lease",
    { key: lease.path, class: contested && "contested" },
    pathLink(lease.path),
    h(
      "span",
      { title: `Expires in ${left} unless renewed` },
      lease.reserved_for ? `for ${lease.reserved_for}` : left,
    ),
    may("admin") &&
      iconButton("close", `Break the lease on ${lease.path}`, () => askToBreak(lease, project)),
  );
}

function askToBreak({ handle, path }, project) {
  ask({
    title: "Break this lease?",
    body: [
      h("p", `${handle} loses `, h("code", path), ", with any lease of its own that overlaps it."),
      h("p", "It is told at its next call, and may have unfinished edits there."),
      field("Why (the agent sees this)", h("input", { name: "note" })),
    ],
    action: "Break lease",
    danger: true,
    submit: ({ note }) =>
      call("break_lease", { project, paths: [path], holder: handle, note }).then(refresh),
  });
}
