// Comments pinned to steps, seen live by everyone who has the run open.

import { call, reporting } from "../lib/api.js";
import { button, el, fill, icon, setText } from "../lib/dom.js";
import { capitalised, number } from "../lib/format.js";
import { keepConnected } from "../lib/socket.js";

/** @typedef {{id: string, step: number, author: string, text: string, created: string}} Comment */

const AUTHOR_KEY = "towpath-author";

/**
 * @param {import("./player.js").Player} player
 * @param {import("./cursor.js").Track} track
 * @returns {import("./tabs.js").Tab & {marks: () => import("./cursor.js").Mark[]}}
 */
export function comments(player, track) {
  const path = `/api/runs/${player.id}/comments`;
  /** @type {Comment[]} */
  let all = [];
  const list = el("ol", { class: "comments" });
  const text = el("textarea", { name: "text", rows: 2, required: true, maxlength: 2000, "aria-label": "Comment" });
  const author = el("input", { name: "author", maxlength: 60, placeholder: "Your name", "aria-label": "Your name" });
  const submit = el("button", { class: "button primary" }, "Comment");
  const step = () => (player.cursor.track === track ? player.cursor.step : 0);
  author.value = localStorage.getItem(AUTHOR_KEY) ?? "";
  text.placeholder = "What happened here?";
  text.onfocus = () => player.cursor.playing && player.cursor.toggle();

  const onsubmit = reporting(async (event) => {
    event.preventDefault();
    localStorage.setItem(AUTHOR_KEY, author.value);
    await call("POST", path, new URLSearchParams({ step: String(step()), author: author.value, text: text.value }));
    text.value = "";
  });

  /** @param {Comment} comment */
  const item = (comment) => {
    const remove = reporting(() => call("DELETE", `${path}/${comment.id}`));
    const where = `${capitalised(track.unit)} ${number(comment.step)}`;
    return el(
      "li",
      {},
      el(
        "div",
        { class: "row" },
        button("link", where, () => player.cursor.seek(comment.step, track)),
        el("strong", { class: "clip" }, comment.author),
        player.member &&
          el(
            "button",
            { class: "button quiet square", "aria-label": "Delete comment", onclick: remove },
            icon("trash"),
          ),
      ),
      el("p", {}, comment.text),
    );
  };

  keepConnected({
    path: () => `/runs/${player.id}/comments/ws`,
    message: (message) => {
      all = JSON.parse(message).toSorted((/** @type {Comment} */ a, /** @type {Comment} */ b) => a.step - b.step);
      fill(list, all.length ? all.map(item) : el("li", { class: "muted" }, "No comments yet."));
      document.getElementById("tab-comments")?.setAttribute("data-count", String(all.length || ""));
      player.recolour();
    },
  });

  const form = player.member
    ? el("form", { class: "stack", onsubmit }, text, el("div", { class: "with-button" }, author, submit))
    : el("p", { class: "muted" }, el("a", { href: player.signInPath() }, "Sign in"), " to comment.");
  return {
    name: "comments",
    label: "Comments",
    element: el("div", { class: "stack" }, list, form),
    update: () => setText(submit, `Comment on ${track.unit} ${number(step())}`),
    marks: () => all.map((c) => ({ step: c.step, label: `${c.author}: ${c.text}`, ink: "accent", weight: Infinity })),
  };
}
