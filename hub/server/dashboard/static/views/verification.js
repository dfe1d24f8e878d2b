// Whether the ledger's hashes and tables held when they were last checked.

import { call } from "../lib/api.js";
import { notify } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { ago, number, plural } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { refresh } from "../store.js";

const QUICK = 10_000; // Verifying reads every entry, so a longer ledger waits to be asked.
const TONES = { verified: "good", damaged: "bad" };
const visited = new Set();
const running = new Set();

/** The last verdict. The first look at a short ledger also starts a new one. */
export async function loadVerdict(project) {
  const verdict = await call("last_verified", { project });
  if (verdict.size > 0 && !visited.has(project)) {
    visited.add(project);
    if (verdict.size <= QUICK) verify(project);
  }
  return verdict;
}

async function verify(project) {
  running.add(project);
  await call("verify", { project }).catch((error) => notify(error.message, { failed: true }));
  running.delete(project);
  await refresh();
}

export function verification(verdict, project, now) {
  const busy = running.has(project);
  const start = () => {
    verify(project);
    refresh();
  };
  return h(
    "section.panel.verification",
    { key: "verification", class: TONES[verdict.state], "aria-label": "Verification" },
    icon(verdict.state),
    h("div", account(verdict, now)),
    h("button.button", { onclick: start, disabled: busy }, busy ? "Verifying…" : "Verify now"),
  );
}

function account({ state, size, checked, at, root, problems }, now) {
  if (state === "unverified") {
    return [
      h("h2", "Not verified yet"),
      h("p", "Verifying recomputes every hash, and replays the ledger against the tables."),
    ];
  }
  if (state === "damaged") {
    return [
      h("h2", `Verification failed at entry ${number(problems[0].index)}, ${ago(at, now)}`),
      problems.slice(0, 5).map(({ message }) => h("p", message)),
      problems.some(({ table }) => table) &&
        h("p", h("code", "baton rebuild"), " restores the tables from the ledger."),
    ];
  }
  const newer = size > checked ? `; ${number(size - checked)} newer ones are not checked yet` : "";
  return [
    h("h2", `Verified ${ago(at, now)}`),
    h(
      "p",
      `Hashes and tables agree for ${plural(checked, "entry", "entries")}${newer}. Root `,
      h("code", { title: root }, `${root.slice(0, 12)}…`),
    ),
  ];
}
