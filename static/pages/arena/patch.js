// Brings elements up to date in place, so that hovers, clicks, focus and transitions outlast a new leaderboard.

import { mayAnimate } from "../../lib/theme.js";

/**
 * Makes an element's children like the given ones. Those with a `data-key` keep their identity and glide to a new place.
 * @param {Element} parent
 * @param {...(Node | false | undefined)} children
 */
export function patch(parent, ...children) {
  const keyed = [...parent.querySelectorAll("[data-key]")];
  const offset = (/** @type {Element} */ element) => (element instanceof HTMLElement ? element.offsetTop : 0);
  const before = keyed.map(offset);
  patchChildren(
    parent,
    children.filter((child) => child instanceof Node),
  );
  if (!mayAnimate()) return;
  keyed.forEach((element, i) => {
    const moved = element.isConnected ? before[i] - offset(element) : 0;
    if (Math.abs(moved) > 8)
      element.animate({ translate: [`0 ${moved}px`, "0 0"] }, { duration: 350, easing: "ease-out" });
  });
}

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function patchChildren(parent, wanted) {
  wanted.forEach((fresh, place) => {
    const [present, key] = [parent.childNodes[place], keyOf(fresh)];
    const old = key === null ? present : [...parent.childNodes].find((node) => keyOf(node) === key);
    if (!old || old.nodeName !== fresh.nodeName || keyOf(old) !== key) {
      parent.insertBefore(fresh, present ?? null);
      return;
    }
    if (old !== present) parent.insertBefore(old, present ?? null);
    if (old instanceof Element && fresh instanceof Element) patchElement(old, fresh);
    else if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patchElement(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy lets scripts set styles only this way.
    if (name === "style" && old instanceof HTMLElement) old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  patchChildren(old, [...fresh.childNodes]);
}
