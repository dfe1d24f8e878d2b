// Where the user is. It lives in the address, so every view can be bookmarked and shared.

export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function address(place) {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
}

/** The address of another view of this project. */
export function to(view, parameters = {}) {
  return address({ project: here().project, view, ...parameters });
}

/** The address of this view with some parameters changed. */
export function varied(parameters) {
  return address({ ...here(), ...parameters });
}

/** Change parameters without a step in the browser's history. */
export function amend(parameters) {
  history.replaceState(null, "", varied(parameters));
}
