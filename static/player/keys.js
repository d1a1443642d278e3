// Keyboard shortcuts, and the dialog that lists them.

import { el, fill, find, toast } from "../lib/dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys As `KeyboardEvent.key`, with "Shift+" before a named key.
 * @property {string} label
 * @property {(which: number) => void} act Given the position of the key in `keys`.
 */

const PAN_PIXELS = 80;
/** @type {Record<string, string>} */
const KEY_FACES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", PageUp: "PgUp", PageDown: "PgDn" };

/**
 * @param {import("./cursor.js").Cursor} cursor
 * @param {import("./timeline.js").Timeline} timeline
 * @param {import("./stage.js").Stage} stage
 * @returns {Shortcut[]}
 */
export function playerShortcuts(cursor, timeline, stage) {
  /** @param {number} which */
  const sign = (which) => (which ? 1 : -1);
  /** @param {number} which */
  const leap = (which) => cursor.move(sign(which) * Math.ceil(cursor.track.length() / 20));
  /** @param {number} which */
  const visitMark = (which) => {
    const mark = timeline.nextMark(sign(which));
    if (mark) cursor.seek(mark.step);
    toast(mark?.label ?? "No more marks that way.");
  };
  /** @param {number} which */
  const pan = (which) => stage.panBy([0, 1, 0, -1][which] * PAN_PIXELS, [1, 0, -1, 0][which] * PAN_PIXELS);
  return [
    { keys: [" "], label: "Play or pause", act: () => cursor.toggle() },
    { keys: ["ArrowLeft", "ArrowRight"], label: "One step", act: (which) => cursor.move(sign(which)) },
    { keys: ["Shift+ArrowLeft", "Shift+ArrowRight"], label: "A twentieth of the run", act: leap },
    { keys: ["Home", "End"], label: "First or last step", act: (which) => cursor.seek(which * cursor.track.length()) },
    { keys: ["p", "n"], label: "Previous or next mark", act: visitMark },
    { keys: ["<", ">"], label: "Slower or faster", act: (which) => timeline.changeSpeed(sign(which)) },
    { keys: ["l"], label: "Follow live", act: () => cursor.follow() },
    { keys: ["-", "+", "="], label: "Zoom", act: (which) => stage.zoomBy(1.6 ** sign(which)) },
    { keys: ["w", "a", "s", "d"], label: "Pan", act: pan },
    { keys: ["0"], label: "Fit the board", act: () => stage.reset() },
  ];
}

/** @param {Shortcut[]} shortcuts */
export function bindKeys(shortcuts) {
  const dialog = find(document, "#keys", HTMLDialogElement);
  const all = [...shortcuts, { keys: ["?"], label: "These keys", act: () => dialog.showModal() }];
  /** @param {string} key */
  const face = (key) =>
    el(
      "kbd",
      {},
      key.replace("Shift+", "⇧ ").replace(/\w{2,}$|^ $/, (name) => KEY_FACES[name] ?? name),
    );
  fill(
    find(dialog, "dl", HTMLElement),
    all.flatMap(({ keys, label }) => [el("dt", {}, label), el("dd", {}, keys.map(face))]),
  );
  find(document, "[data-part=keys]", HTMLElement).onclick = () => dialog.showModal();

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToTarget(event)) return;
    const key = event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key;
    const shortcut = all.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.act(shortcut.keys.indexOf(key));
  });
  // A clicked button would keep the focus, and then Space would press it again instead of playing.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
  });
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the focused element has its own use for the key.
 */
function belongsToTarget({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (key === "Escape" && document.querySelector(":popover-open")) return true;
  if (target.closest("dialog, textarea, select, input:not([type=range])")) return true;
  return key === " " && target.closest("button, summary") !== null;
}
