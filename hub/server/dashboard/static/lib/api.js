// Calls the hub. The cookie and the key are both needed: see browser.py.

const KEY = "baton-key";

export class HubError extends Error {
  constructor(status, { code, message }) {
    super(message);
    Object.assign(this, { status, code });
  }

  /** Whether the same call may work in a moment. */
  get passing() {
    return ["unreachable", "unavailable"].includes(this.code);
  }
}

const UNREACHABLE = { code: "unreachable", message: "The hub does not answer." };

/** Paths are relative, so that a proxy may serve the hub below a path of its own. */
export async function post(path, body, signal) {
  const headers = { [KEY]: localStorage.getItem(KEY) ?? "none" };
  const response = await fetch(`dashboard/${path}`, {
    method: "POST",
    headers,
    body,
    signal,
  }).catch(() => Promise.reject(new HubError(0, UNREACHABLE)));
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new HubError(response.status, answer.error ?? UNREACHABLE);
}

export async function call(operation, parameters = {}) {
  const response = await post(`call/${operation}`, JSON.stringify(parameters));
  return response.json();
}

/** For operations that need a session. It ends at once, so a person is not listed as at work. */
export async function callInSession(project, operation, parameters) {
  const { session } = await call("attach", { project, agent: "dashboard", chat: "dashboard" });
  try {
    return await call(operation, { session, ...parameters });
  } finally {
    await call("leave", { session }).catch(() => {}); // Left open, it ends by itself.
  }
}

export async function signIn(code) {
  const { key } = await (await post("sign-in", code)).json();
  localStorage.setItem(KEY, key);
}

export async function signOut() {
  await post("sign-out");
  localStorage.removeItem(KEY);
}
