// Draws each session's leases over time. A red line joins a refused claim to its holder.

import { h } from "../lib/dom.js";
import { clock, number, span } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { to } from "../lib/place.js";
import { avatar, empty, tint, who } from "../lib/widgets.js";
import { stack, ticks, zoomed } from "./lanes.js";

const ROW = 26; // Pixels. The bars' height in timeline.css leaves the gap between rows.
const PADDING = 7;
const SETTLED_LINKS = 3; // More lines than these hide the bars.
const LOST = new Set(["expired", "lapsed", "broken", "taken_over", "superseded"]);

export function timeline({ since, now, complete, lanes, conflicts }, { zoom }) {
  if (lanes.length === 0) {
    return empty(
      "overview",
      "No leases in this time",
      "Each claim is drawn here. Try a longer range.",
    );
  }
  const last = Date.parse(now);
  const times = [
    ...lanes
      .flatMap(({ bars, handoffs }) => [...bars, ...handoffs])
      .map((each) => each.start ?? each.at),
    ...conflicts.map((conflict) => conflict.opened_at),
  ];
  const first = zoom ? zoomed(Date.parse(since), last, times.map(Date.parse)) : Date.parse(since);
  const x = (at) => (at ? Math.max(0, (100 * (new Date(at) - first)) / (last - first || 1)) : 100);
  let bottom = 0;
  const laid = lanes.map((lane) => {
    const stacked = stack(barsOf(lane, conflicts, x));
    const top = bottom;
    bottom += stacked.rows * ROW + 2 * PADDING;
    return { ...lane, ...stacked, top, height: bottom - top };
  });
  const { times: rounds, spell } = ticks(first, last);
  const marks = rounds.map((at) => ({ left: x(at), label: spell(at) }));
  const settled = conflicts.filter(({ live }) => !live);
  const linked = [...conflicts.filter(({ live }) => live), ...settled.slice(0, SETTLED_LINKS)];
  const plot = h(
    "div.plot",
    h(
      "div.grid",
      marks.map(({ left }) => h("i", { style: `left: ${left}%` })),
    ),
    h(
      "ul",
      laid.map((lane) => drawLane(lane, x)),
    ),
    h(
      "div.links",
      linked.map((conflict) => drawLink(conflict, laid, x)),
    ),
  );
  return h("div.timeline", h("div.scroller", axis(marks), plot), legend(complete));
}

function axis(marks) {
  const labels = marks
    .filter(({ left }) => left < 93)
    .map(({ left, label }) => h("span", { style: `left: ${left}%` }, label));
  return h("div.axis", h("div", labels, h("span.now", "now")));
}

/** Waits come first, then what is still held, so a crowded lane leaves out only the past. */
function barsOf({ session, bars }, conflicts, x) {
  const waits = conflicts
    .filter(({ requester }) => requester === session.handle)
    .map((conflict) => ({
      conflict,
      start: conflict.opened_at,
      end: conflict.live ? null : conflict.changed_at,
      label: `wants ${conflict.wanted.join(", ")}`,
      detail: `Refused: held by ${conflict.holder}`,
      look: "wait",
      href: to("conflicts"),
    }));
  const held = bars.map((bar) => ({
    ...bar,
    label:
      bar.paths.join(", ") +
      (bar.count > bar.paths.length ? ` and ${number(bar.count - bar.paths.length)} more` : ""),
    detail: [bar.reason, bar.cause && `Ended: ${bar.cause.replace("_", " ")}`]
      .filter(Boolean)
      .join("\n"),
    look: [bar.automatic ? "edit" : "claim", LOST.has(bar.cause) && "lost"]
      .filter(Boolean)
      .join(" "),
    href: to("ledger", { path: bar.paths[0], all: "yes" }),
  }));
  const rank = ({ conflict, end }) => (conflict && !end ? 0 : !end ? 1 : conflict ? 2 : 3);
  return [...waits, ...held]
    .map((bar) => ({ ...bar, from: Math.min(x(bar.start), 99.4), until: x(bar.end) }))
    .sort((a, b) => rank(a) - rank(b));
}

function drawLane({ session, placed, hidden, handoffs, height }, x) {
  const { handle, task, state } = session;
  return h(
    "li.lane",
    {
      key: handle,
      class: state !== "at work" && "gone",
      style: `${tint(handle)} height: ${height}px`,
    },
    h(
      "div.name",
      { title: task },
      avatar(handle),
      h("div", who(handle), hidden > 0 && h("small", `${number(hidden)} not drawn`)),
    ),
    h(
      "div.track",
      placed.map(drawBar),
      handoffs.map(({ id, at, title }) => {
        const props = {
          key: id,
          href: to("handoffs"),
          tabindex: -1,
          title: `Handed off: ${title}`,
        };
        return h("a.mark", { ...props, style: `left: ${x(at)}%` }, icon("handoffs"));
      }),
    ),
  );
}

function drawBar({ start, end, from, until, row, label, detail, look, href }) {
  const time = end
    ? `${clock(start)}, for ${span(new Date(end) - new Date(start))}`
    : `Since ${clock(start)}`;
  return h(
    "a.bar",
    {
      href,
      tabindex: -1, // There may be hundreds. The session's name leads to the same entries.
      class: `${look} ${end ? "over" : "open"}`,
      title: [label, time, detail].filter(Boolean).join("\n"),
      style: `left: ${from}%; width: ${until - from}%; top: ${PADDING + row * ROW}px`,
    },
    h("span", label),
  );
}

function drawLink(conflict, lanes, x) {
  const at = Math.min(x(conflict.opened_at), 99.4);
  const middle = (handle, isIt) => {
    const lane = lanes.find(({ session }) => session.handle === handle);
    return lane.top + PADDING + ((lane.placed.find(isIt)?.row ?? 0) + 0.5) * ROW;
  };
  const waiter = middle(conflict.requester, (bar) => bar.conflict === conflict);
  const holder = middle(
    conflict.holder,
    (bar) =>
      bar.from <= at && at <= bar.until && bar.paths?.some((path) => conflict.paths.includes(path)),
  );
  const up = holder < waiter;
  const end = holder + (up ? 1 : -1) * (ROW / 2 - 2); // The bar's edge, clear of its label.
  return h("i", {
    key: conflict.id,
    class: `${up ? "up" : "down"} ${conflict.live ? "open" : "over"}`,
    style: `left: ${at}%; top: ${Math.min(waiter, end)}px; height: ${Math.abs(waiter - end)}px`,
  });
}

function legend(complete) {
  const item = (look, label) => h("span", h("i.bar", { class: look }), label);
  return h(
    "footer.legend",
    item("claim open", "Held"),
    item("claim over", "Released"),
    item("edit over", "Edited"),
    item("claim over lost", "Expired or broken"),
    item("wait open", "Refused"),
    h("span", h("i.mark", icon("handoffs")), "Handoff"),
    !complete && h("strong", "Too much to draw: this is the newest part."),
  );
}
