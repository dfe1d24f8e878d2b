// The frame around every view: project, navigation, and who is signed in.

import { showShortcuts } from "./keys.js";
import { signOut } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { number } from "./lib/format.js";
import { icon } from "./lib/icons.js";
import { to } from "./lib/place.js";
import { switchTheme } from "./lib/theme.js";
import { empty, iconButton, options } from "./lib/widgets.js";
import { act } from "./store.js";
import { VIEWS } from "./views/index.js";

export function shell({ me, projects, status, page, ...contact }) {
  const live = contact.live && contact.current;
  const { view, place, data, error } = page;
  const skip = () => document.querySelector("main").focus();
  return h(
    "div.shell",
    { key: "shell" },
    h("button.skip", { onclick: skip }, "Skip to the content"),
    h(
      "aside.sidebar",
      h(
        "a.brand",
        { href: to("") },
        h("img", { src: "static/icon.svg", alt: "" }),
        h("span", "Baton"),
      ),
      projectChoice(projects, status.project, view),
      h(
        "nav.views",
        { "aria-label": "Views" },
        VIEWS.map((each) => link(each, view, status)),
      ),
      account(me),
    ),
    h(
      "main",
      { key: `${status.project} ${view.name}`, tabindex: -1 },
      h(
        "header.heading",
        h("div", h("h1", view.title), h("p", view.summary(status))),
        h("span.live", { role: "status", class: !live && "lost" }, live ? "Live" : "Reconnecting"),
      ),
      view.controls?.(place, status, data),
      h("div.content", error ? failure(error) : view.render(data, status, place)),
    ),
  );
}

function failure(error) {
  return h("div.panel", { role: "alert" }, empty("conflicts", "That did not work", error.message));
}

function projectChoice(projects, current, view) {
  const names = [...new Set([...projects.map(({ name }) => name), current])];
  const onchange = ({ target }) => {
    location.hash = to(view.name, { project: target.value });
    target.blur();
  };
  const props = { id: "project", "aria-label": "Project", value: current, onchange };
  return h("select", props, options(names.map((name) => [name, name])));
}

function link(view, current, status) {
  const count = view.count?.(status);
  return h(
    "a",
    { href: to(view.name), "aria-current": view === current && "page" },
    icon(view.name),
    h("span.label", view.title),
    count > 0 && h("span.count", { class: view.name === "conflicts" && "urgent" }, number(count)),
  );
}

function account(me) {
  return h(
    "footer.account",
    h("div", h("strong", me.user), h("span", me.role === "read" ? "read only" : me.role)),
    iconButton("keys", "Keyboard shortcuts", showShortcuts),
    iconButton("theme", "Light or dark", switchTheme),
    iconButton("leave", "Sign out", () => act(signOut(), "Signed out.")),
  );
}
