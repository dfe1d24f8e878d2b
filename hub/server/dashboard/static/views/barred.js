// What is shown in place of the dashboard to a browser that is not signed in.

import { h } from "../lib/dom.js";

export function barred(error) {
  const body =
    error.status === 401
      ? [
          h("h1", "Sign in from your terminal"),
          error.code !== "signed_out" && h("p.problem", error.message),
          h("pre", "baton open"),
          h("p", "It opens a one-time link that signs this browser in, with your token's role."),
          h("p", "On a team's hub, first give the command your token:"),
          h("pre", `baton login ${hubAddress()}`),
        ]
      : [
          h("h1", "The dashboard cannot load"),
          h("p.problem", error.message),
          h("p", "It keeps trying."),
        ];
  return h(
    "main.barred",
    { key: "barred" },
    h("img", { src: "static/icon.svg", alt: "Baton" }),
    body,
  );
}

function hubAddress() {
  return location.origin + location.pathname.replace(/\/$/, "");
}
