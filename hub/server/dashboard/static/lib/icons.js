// Line drawings on a 24-unit grid.

import { h } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const SHIELD = "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6z";

const PATHS = {
  overview: "M4 6h9M9 12h11M6 18h8",
  conflicts: "M12 4l9 16H3zM12 10v4M12 17v.1",
  todos: "M4 7l2 2 3-4M4 17l2 2 3-4M13 7h7M13 17h7",
  handoffs: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  brain: "M9.5 21h5M9 17.5h6V16c0-2 3-3 3-7a6 6 0 0 0-12 0c0 4 3 5 3 7z",
  ledger: "M5 4h14v16H5zM9 9h6M9 13h6",
  agents: `${ring(12, 8, 4)}M4.5 20a7.5 6 0 0 1 15 0`,
  lease: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  message: "M4 5h16v11h-9l-4 4v-4H4z",
  branch: `M7 4v12M17 9c0 5-6 4-10 6${ring(7, 18.5, 2.5)}${ring(17, 6.5, 2.5)}`,
  search: `${ring(11, 11, 6.5)}M16 16l4 4`,
  verified: `${SHIELD}M9 12l2 2 4-4`,
  damaged: `${SHIELD}M12 8v4M12 15.5v.1`,
  unverified: SHIELD,
  check: "M5 12.5l4.5 4.5L19 7",
  close: "M7 7l10 10M17 7L7 17",
  edit: "M4 20l1-4L16 5l3 3L8 19z",
  arrow: "M5 12h14M13 6l6 6-6 6",
  theme: `${ring(12, 12, 8)}M12 4v16M12 9l4-3.5M12 14l6.5-5.5M12 19l7.5-6.5`,
  keys: "M3 6h18v12H3zM7 10v.1M12 10v.1M17 10v.1M8 14h8",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
};

export function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    h("path", { d: PATHS[name] }),
  );
}
