// One memory in full, with its history, and what a person can do to it.

import { call } from "../lib/api.js";
import { ask, notify } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { amend, varied } from "../lib/place.js";
import { field, iconButton, options, paths, tag, when } from "../lib/widgets.js";
import { act, may, refresh } from "../store.js";

export const KINDS = [
  "decision",
  "bugfix",
  "architecture",
  "discovery",
  "pattern",
  "config",
  "preference",
  "task",
  "fact",
  "note",
];
const TONES = {
  decision: "accent",
  architecture: "accent",
  bugfix: "warn",
  discovery: "good",
  disputed: "bad",
  rival: "bad",
};
const SPOKEN = { disputed: "in conflict", rival: "conflicting" };

export const author = ({ session, agent }) => (session.includes("/") ? session : agent);

const label = (word) => tag(SPOKEN[word] ?? word, TONES[word]);

export function labels({ kind, scope, state }) {
  return [kind, scope, state]
    .filter((word) => word && !["project", "current"].includes(word))
    .map(label);
}

export function memory({ results: [found], history, more }, { project, now }) {
  const { fact } = found;
  const facts = Object.entries({
    By: author(found) + (found.branch && ` on ${found.branch}`),
    Written: moment(found.at),
    Key: found.key && h("code", found.key),
    Fact: fact && [fact.subject, fact.predicate, fact.object].join(" · "),
    Topics: found.topics.join(", "),
    Files: found.files.length > 0 && paths(found.files, 12),
    Expires: found.expires_at && moment(found.expires_at),
    From: found.origin,
    Id: [h("code", found.id), found.revision > 1 && ` revision ${found.revision}`],
  }).filter(([, value]) => value);
  return h(
    "article.panel.memory",
    { key: found.id, "aria-label": "Memory" },
    h(
      "header",
      h("div.byline", labels(found)),
      actions(found, project),
      iconButton("close", "Close", () => (location.hash = varied({ id: "" }))),
    ),
    h(
      "div",
      found.state === "disputed" &&
        h("p.problem", "Two sessions wrote different texts. Edit it to settle which is right."),
      found.title && h("h2", found.title),
      h("p.prose", found.text),
      h(
        "dl.facts",
        facts.map(([name, value]) => [h("dt", name), h("dd", value)]),
      ),
    ),
    history.length > 0 &&
      h(
        "section",
        { "aria-label": "History" },
        h("h3", "History"),
        h(
          "ol",
          history.map((earlier) => revision(earlier, found, project, now)),
        ),
        more &&
          h("p.muted", "For older ones: ", h("code", `baton recall --id ${found.id} --limit 1000`)),
      ),
  );
}

function revision(earlier, current, project, now) {
  const reuse = () => edit({ ...current, title: earlier.title, text: earlier.text }, project);
  return h(
    "li",
    h(
      "div.byline",
      h("strong", `Revision ${earlier.revision}`),
      h("span.muted", author(earlier)),
      earlier.state !== "replaced" && label(earlier.state),
      when(earlier.at, now),
      editable(current) &&
        earlier.state !== "erased" &&
        h("button.more", { onclick: reuse }, "Use this text"),
    ),
    h("p.prose", earlier.text),
  );
}

function editable({ kind, state }) {
  return may("write") && KINDS.includes(kind) && !["forgotten", "erased"].includes(state);
}

function actions(found, project) {
  const target = { project, id: found.id };
  const restore = () => act(call("unforget", target), "The memory is back.");
  const forget = () => {
    const forgotten = call("forget_memory", target).then(() => amend({ id: "" }));
    act(forgotten, "Forgotten: agents no longer find it.", restore);
  };
  return h(
    "div.actions",
    editable(found) && [
      h("button.button", { onclick: () => edit(found, project) }, "Edit"),
      h("button.button", { onclick: forget }, "Forget"),
    ],
    may("write") &&
      found.state === "forgotten" &&
      h("button.button", { key: "restore", onclick: restore }, "Restore"),
  );
}

function edit({ id, revision, title, text, kind, topics }, project) {
  const listed = topics.join(", ");
  ask({
    title: "Edit this memory",
    body: [
      field("Title", h("input", { name: "title", value: title })),
      field(
        "Text",
        h("textarea", { name: "text", rows: 9, required: "", autofocus: "", value: text }),
      ),
      field(
        "Kind",
        h("select", { name: "kind", value: kind }, options(KINDS.map((each) => [each, each]))),
      ),
      field("Topics, with commas between", h("input", { name: "topics", value: listed })),
    ],
    action: "Save a new revision",
    async submit(fields) {
      const typed = fields.topics
        .split(",")
        .map((topic) => topic.trim())
        .filter(Boolean);
      const changes = { ...fields, topics: fields.topics === listed ? topics : typed };
      const { conflict } = await call("edit_memory", { project, id, base: revision, ...changes });
      const raced =
        "Someone changed it while you were typing. Both texts are kept: edit it again to settle.";
      notify(conflict ? raced : "Saved.", { failed: conflict });
      await refresh();
    },
  });
}
