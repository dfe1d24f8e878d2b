// Follows a project's ledger, only to learn that something changed.
// EventSource can send no key, and gives up for good when a proxy answers 502.

import { post } from "./api.js";

const RETRY_MS = 1000;
const SILENCE_MS = 45_000; // The hub pings every 15 seconds.
const AN_EVENT = /^id:/m; // Every connection opens with one, so a reconnection catches up.

let followed = null;
let following = new AbortController();

/** Follow `project` from now on, or with null nothing. */
export function follow(project, { changed, connected }) {
  if (project === followed) return;
  following.abort();
  [followed, following] = [project, new AbortController()];
  if (project !== null) keepReading(project, following.signal, changed, connected);
}

async function keepReading(project, stopped, changed, connected) {
  while (!stopped.aborted) {
    await read(project, stopped, changed, connected).catch(() => {});
    if (stopped.aborted) return;
    connected(false);
    changed(); // The sign-in may have ended.
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function read(project, stopped, changed, connected) {
  const silent = new AbortController();
  const signal = AbortSignal.any([stopped, silent.signal]);
  const response = await post(`events?${new URLSearchParams({ project })}`, null, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  connected(true);
  for (let tail = ""; ;) {
    const watchdog = setTimeout(() => silent.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    if (AN_EVENT.test(tail + value)) changed();
    tail = value.slice(-2);
  }
}
