// The shared todo list, by what can be done about each.

import { call, callInSession } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { number, plural } from "../lib/format.js";
import { avatar, empty, iconButton, panel, tag, when, who } from "../lib/widgets.js";
import { act, may, refresh } from "../store.js";

const LISTED = 200;
const COLUMNS = [
  ["Ready", "Nothing is waiting for an agent.", (todo) => todo.state === "open" && !todo.blocked],
  ["In progress", "No agent has taken one.", (todo) => todo.state === "taken"],
  ["Blocked", "None waits for another.", (todo) => todo.state === "open" && todo.blocked],
];

export default {
  name: "todos",
  title: "Todos",
  count: (status) => status.open_todos,
  summary: (status) =>
    `${plural(status.open_todos, "unfinished todo")}. Agents take the oldest that is ready.`,
  load: ({ project }) => call("todo", { project, action: "list" }),

  controls: ({ project }) =>
    may("write") &&
    h(
      "form.toolbar",
      { onsubmit: (event) => add(event, project) },
      h("input.wide", {
        name: "text",
        required: "",
        autocomplete: "off",
        "aria-label": "New todo",
        placeholder: "What should an agent do next?",
      }),
      h("button.button.primary", "Add todo"),
    ),

  render({ todos }, status) {
    if (todos.length === 0) {
      return h(
        "div.panel",
        empty(
          "todos",
          "Nothing is left to do",
          "Todos that agents leave in a handoff stay here until they are done.",
        ),
      );
    }
    const unfinished = new Map(todos.map((todo) => [todo.id, todo]));
    const column = ([title, none, belongs]) => {
      const all = todos.filter(belongs);
      const cards = all.slice(0, LISTED).map((todo) => card(todo, unfinished, status));
      const more = all.length > LISTED && h("li.muted", `and ${number(all.length - LISTED)} newer`);
      return panel(
        title,
        h("span.count", number(all.length)),
        h("ul.todos", cards, more, all.length === 0 && h("li.muted", none)),
      );
    };
    return h("div.board", COLUMNS.map(column));
  },
};

function card(todo, unfinished, { project, now }) {
  const { id, text, handle } = todo;
  const finish = (action) => callInSession(project, "todo", { action, id });
  const drop = () =>
    ask({
      title: "Drop this todo?",
      body: h("p.prose", text),
      action: "Drop",
      danger: true,
      submit: () => finish("drop").then(refresh),
    });
  const awaited = todo.after.flatMap((other) => unfinished.get(other) ?? []);
  return h(
    "li",
    { key: id, tabindex: -1, "data-item": "" },
    h(
      "div.lead",
      h("p.prose", text),
      may("write") && [
        iconButton("check", "Mark done", () => act(finish("done"), "Marked done.")),
        iconButton("close", "Drop", drop),
      ],
    ),
    awaited.slice(0, 3).map((other) => h("p.after", { title: other.text }, `After: ${other.text}`)),
    h(
      "div.byline",
      handle ? [avatar(handle), who(handle)] : [h("span.muted", "from"), who(todo.author)],
      !handle && todo.to && tag(`for ${todo.to}`, "accent"),
      when(todo.at, now),
    ),
  );
}

function add(event, project) {
  event.preventDefault();
  const input = event.target.elements.text;
  const text = input.value;
  input.value = ""; // At once, so that a second Enter adds nothing.
  const added = callInSession(project, "todo", { action: "add", text });
  added.catch(() => (input.value ||= text));
  act(added, "Added the todo.");
}
