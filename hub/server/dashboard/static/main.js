// Starts the page: signs in, draws, and keeps up with the hub.

import { onKey } from "./keys.js";
import { signIn } from "./lib/api.js";
import { notify } from "./lib/dialog.js";
import { render } from "./lib/dom.js";
import { follow } from "./lib/feed.js";
import { amend, here } from "./lib/place.js";
import { applyTheme } from "./lib/theme.js";
import { shell } from "./shell.js";
import { catchUp, change, refresh, start, state } from "./store.js";
import { barred } from "./views/barred.js";
import { undecided } from "./views/conflicts.js";
import { VIEWS } from "./views/index.js";

const app = document.getElementById("app");
const TICK_MS = 10_000; // Signs of life and the passing of time make no entries.

function draw() {
  render(app, state.barred ? barred(state.barred) : shell(state));
  const waiting = !state.barred && undecided(state.status).length;
  const parts = state.barred ? [] : [state.page.view.title, state.status.project];
  document.title = (waiting ? `(${waiting}) ` : "") + [...parts, "Baton"].join(" · ");
  // Browsers allow a host six connections, so a tab that nobody sees gives up its feed.
  const project = state.barred || document.hidden ? null : state.status.project;
  follow(project, { changed: catchUp, connected: (live) => change({ live }) });
}

async function arrive() {
  const { link } = here();
  if (link) {
    amend({ link: "" });
    await signIn(link).catch((error) => notify(error.message, { failed: true }));
  }
  const before = state.page;
  app.ariaBusy = true;
  await refresh();
  app.ariaBusy = false;
  const moved = ["view", "cursor", "before", "offset"].some(
    (name) => before?.place[name] !== here()[name],
  );
  if (moved) scrollTo(0, 0);
}

applyTheme();
start(VIEWS, draw);
addEventListener("hashchange", arrive);
addEventListener("keydown", onKey);
await arrive();
addEventListener("storage", () => (applyTheme(), refresh()));
document.addEventListener("visibilitychange", refresh);
setInterval(() => state.barred?.status !== 401 && catchUp(), TICK_MS);
