// The tabs of the side panel. Only the one on show is kept up to date.

import { el } from "../lib/dom.js";

/**
 * @typedef {object} Tab
 * @property {string} name Its value in the link.
 * @property {string} label
 * @property {HTMLElement} element
 * @property {() => void} [update] Called for each frame while the tab is on show.
 */

export class Tabs {
  #tabs;
  #buttons;
  #link;
  #redraw;
  #current;

  /**
   * @param {HTMLElement} host
   * @param {Tab[]} tabs The first is the default.
   * @param {import("./link.js").Link} link
   * @param {() => void} redraw
   */
  constructor(host, tabs, link, redraw) {
    this.#tabs = tabs;
    this.#link = link;
    this.#redraw = redraw;
    this.#current = tabs[0];
    this.#buttons = tabs.map(({ name, label, element }) => {
      element.classList.add("tab-panel");
      element.id = `panel-${name}`;
      element.role = "tabpanel";
      element.tabIndex = 0;
      element.setAttribute("aria-labelledby", `tab-${name}`);
      const onclick = () => this.show(name);
      return el("button", { role: "tab", id: `tab-${name}`, "aria-controls": element.id, onclick }, label);
    });
    host.append(el("div", { class: "tabs", role: "tablist" }, this.#buttons), ...tabs.map(({ element }) => element));
    this.show(link.get("tab") ?? "");
  }

  /** @param {string} name */
  show(name) {
    this.#current = this.#tabs.find((tab) => tab.name === name) ?? this.#tabs[0];
    this.#tabs.forEach((tab, index) => {
      tab.element.hidden = tab !== this.#current;
      this.#buttons[index].setAttribute("aria-selected", String(tab === this.#current));
    });
    this.#link.set({ tab: this.#current === this.#tabs[0] ? undefined : name });
    this.#redraw();
  }

  /** @returns {string} */
  get shown() {
    return this.#current.name;
  }

  update() {
    this.#current.update?.();
  }
}
