// The stylesheet's colours, for canvases.

import { el } from "./dom.js";

const SEAT_COLOURS = 17;
const dark = matchMedia("(prefers-color-scheme: dark)");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Map<string, string>} */
const cache = new Map();
dark.addEventListener("change", () => cache.clear());

/**
 * The value of a token in tokens.css.
 * @param {string} name
 * @returns {string}
 */
export function token(name) {
  let value = cache.get(name);
  if (value === undefined) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    cache.set(name, value);
  }
  return value;
}

/**
 * The name of a seat's token, which is also the class that sets `--ink`.
 * @param {number} seat
 * @returns {string}
 */
export function seatInk(seat) {
  return `seat-${seat % SEAT_COLOURS}`;
}

/**
 * @param {string} ink A token's name.
 * @returns {HTMLElement}
 */
export function swatch(ink) {
  const dot = el("span", { class: "swatch" });
  dot.style.setProperty("--ink", `var(--${ink})`);
  return dot;
}

/**
 * Blends two colours of the form #rrggbb.
 * @param {string} from
 * @param {string} to
 * @param {number} share How much of `to`, from 0 to 1.
 * @returns {string}
 */
export function blend(from, to, share) {
  const channels = [1, 3, 5].map((at) => {
    const [a, b] = [from, to].map((colour) => Number.parseInt(colour.slice(at, at + 2), 16));
    return Math.round(a + (b - a) * share)
      .toString(16)
      .padStart(2, "0");
  });
  return `#${channels.join("")}`;
}

/**
 * @param {number} share From 0 for the least value to 1 for the greatest.
 * @returns {string}
 */
export function heat(share) {
  if (share < 0.5) return blend(token("heat-low"), token("heat-mid"), share * 2);
  return blend(token("heat-mid"), token("heat-high"), share * 2 - 1);
}

/**
 * @param {() => void} listener
 */
export function onThemeChange(listener) {
  dark.addEventListener("change", listener);
}

/** @returns {boolean} */
export function mayAnimate() {
  return !reducedMotion.matches;
}
