// What the page knows, and the one way in which it learns more: by loading it all again.

import { call } from "./lib/api.js";
import { notify } from "./lib/dialog.js";
import { amend, here } from "./lib/place.js";

const ROLES = ["read", "write", "admin"];
const REST_MS = 250;
const TYPING_MS = 200;

export const state = {
  me: null,
  projects: [],
  status: null,
  /** The view on screen, its parameters, and either its data or the error that took its place. */
  page: null,
  /** Whether the feed is connected, and whether the last load worked. */
  live: false,
  current: false,
  /** Why nothing can be shown, such as a sign-in that has ended. */
  barred: null,
};

let views, draw;
let latest = 0;
let catchingUp = null;
let stale = false;
let typing;

export function start(allViews, drawPage) {
  [views, draw] = [allViews, drawPage];
}

export function change(values) {
  Object.assign(state, values);
  draw();
}

export const may = (role) => ROLES.indexOf(state.me.role) >= ROLES.indexOf(role);

/** Of loads that overlap, only the last is shown. */
export async function refresh() {
  const turn = ++latest;
  const values = await load().catch((error) =>
    // A page that is merely out of touch keeps what it has.
    state.page && error.passing ? { current: false } : { barred: error },
  );
  if (turn === latest) change(values);
}

async function load() {
  const [me, { projects }] = await Promise.all([call("whoami"), call("projects")]);
  const asked = here().project?.toLowerCase();
  const reached = asked && (me.projects.length === 0 || me.projects.includes(asked));
  if (!reached) amend({ project: projects[0]?.name ?? me.projects[0] ?? "default" });
  const place = here();
  const view = views.find(({ name }) => name === place.view) ?? views[0];
  const [status, outcome] = await Promise.all([
    call("status", { project: place.project, limit: 500 }),
    view.load(place).then(
      (data) => ({ data }),
      (error) => (error.passing ? Promise.reject(error) : { error }),
    ),
  ]);
  return { me, projects, status, page: { view, place, ...outcome }, current: true, barred: null };
}

/** However fast entries come, the page keeps the hub busy at most a fifth of the time. */
export function catchUp() {
  stale = true;
  catchingUp ??= (async () => {
    while (stale) {
      stale = false;
      const began = performance.now();
      await refresh();
      const rest = Math.min(Math.max(REST_MS, 4 * (performance.now() - began)), 5000);
      await new Promise((resume) => setTimeout(resume, rest));
    }
    catchingUp = null;
  })();
}

/** Change this view's parameters, and load it once the user stops typing. */
export function filter(parameters) {
  amend(parameters);
  clearTimeout(typing);
  typing = setTimeout(refresh, TYPING_MS);
}

/** Wait for a change that the user asked for, and say how it went. */
export async function act(work, done, undo) {
  await work.then(
    () => notify(done, { undo }),
    (error) => notify(error.message, { failed: true }),
  );
  await refresh();
}
