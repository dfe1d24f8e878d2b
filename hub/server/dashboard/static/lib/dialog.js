// Questions and brief notices. They lie outside the live page, so no update closes them.

import { h, render } from "./dom.js";

const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
const NOTICE_MS = 8000;
let fading;

export function tell(title, body) {
  open(title, body, h("button.button", { type: "button", onclick: () => dialog.close() }, "Close"));
}

/** `submit` gets the form's fields. If it fails, the dialog stays open with what was typed. */
export function ask({ title, body, action, danger, submit }) {
  const buttons = [
    h("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
    h("button.button", { class: danger ? "danger" : "primary" }, action),
  ];
  open(title, body, buttons, async (event) => {
    event.preventDefault();
    const form = event.target;
    const button = form.querySelector("footer button:last-child");
    button.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(form)));
      dialog.close();
    } catch (error) {
      render(form.querySelector(".problem"), error.message);
    } finally {
      button.disabled = false;
    }
  });
}

function open(title, body, buttons, onsubmit) {
  render(dialog);
  const heading = h("h2", { id: "dialog-title" }, title);
  const problem = h("p.problem", { role: "alert" });
  render(dialog, h("form", { onsubmit }, heading, body, problem, h("footer", buttons)));
  dialog.showModal();
}

export function notify(text, { failed, undo } = {}) {
  const button = undo && h("button", { onclick: undo }, "Undo");
  render(toast, h("div.toast", { class: failed && "failed" }, h("span", text), button));
  clearTimeout(fading);
  fading = setTimeout(() => render(toast), NOTICE_MS);
}
