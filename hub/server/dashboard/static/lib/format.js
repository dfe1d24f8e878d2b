// Times and numbers as people say them.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const formatter = (options) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (at) => format.format(new Date(at));
};

export const clock = formatter({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
export const exactClock = formatter({ timeStyle: "medium", hourCycle: "h23" });
export const shortDay = formatter({ month: "short", day: "numeric" });
export const longDay = formatter({ dateStyle: "full" });
export const moment = formatter({ dateStyle: "medium", timeStyle: "long" });

export const number = (count) => count.toLocaleString("en");

export function plural(count, noun, nouns = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : nouns}`;
}

export function span(milliseconds) {
  if (milliseconds >= 2 * DAY) return `${Math.round(milliseconds / DAY)} days`;
  if (milliseconds >= 2 * HOUR) return `${Math.round(milliseconds / HOUR)} h`;
  if (milliseconds >= MINUTE) return `${Math.round(milliseconds / MINUTE)} min`;
  return `${Math.max(0, Math.round(milliseconds / 1000))} s`;
}

export function ago(at, now) {
  const age = Date.parse(now) - Date.parse(at);
  return age < MINUTE ? "just now" : `${span(age)} ago`;
}
