// The timeline's geometry: which row each bar gets, and where the clock's marks fall.

import { clock, DAY, exactClock, HOUR, MINUTE, shortDay } from "../lib/format.js";

const MOST_ROWS = 4;
const ZOOMS = [1, 3, 10, 30].map((minutes) => minutes * MINUTE);
const STEPS = [
  ...[1 / 6, 1 / 2, 1, 2, 3, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 4, 6, 12].map((hours) => hours * HOUR),
  DAY,
];

/** Where to start so that all of `times` just fit. It moves in steps, so that the scale is calm. */
export function zoomed(since, now, times) {
  const earliest = times.reduce((a, b) => Math.min(a, b), now);
  return Math.max(since, now - (ZOOMS.find((length) => now - length < earliest) ?? Infinity));
}

/** Puts bars that overlap on different rows. When rows run out, the last in `bars` are left out. */
export function stack(bars) {
  const rows = [];
  const placed = [];
  for (const bar of bars) {
    const fits = (row) => row.every(({ from, until }) => bar.from >= until || bar.until <= from);
    let row = rows.findIndex(fits);
    if (row < 0 && rows.length < MOST_ROWS) row = rows.push([]) - 1;
    if (row < 0) continue;
    rows[row].push(bar);
    placed.push({ ...bar, row });
  }
  return { placed, rows: Math.max(1, rows.length), hidden: bars.length - placed.length };
}

/** Round times, on the viewer's clock, between two others. */
export function ticks(since, now) {
  const step = STEPS.find((length) => (now - since) / length <= 7) ?? now - since;
  const offset = new Date(now).getTimezoneOffset() * MINUTE;
  const times = [];
  for (let at = Math.ceil((since - offset) / step) * step + offset; at < now; at += step)
    times.push(at);
  return { times, spell: step >= DAY ? shortDay : step >= MINUTE ? clock : exactClock };
}
