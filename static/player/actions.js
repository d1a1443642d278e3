// Share, download, rename, pin, cancel and delete.

import { call, reporting } from "../lib/api.js";
import { download, find, toast } from "../lib/dom.js";

/**
 * Copies a link. Beyond loopback, plain HTTP has no clipboard, so there the link is shown selected.
 * @param {string} address
 */
export async function share(address) {
  try {
    await navigator.clipboard.writeText(address);
    toast("Link copied. It opens at this very moment.");
  } catch {
    const dialog = find(document, "#share", HTMLDialogElement);
    const input = find(dialog, "input", HTMLInputElement);
    input.value = address;
    dialog.showModal();
    input.select();
  }
}

/**
 * Wires the buttons of the run's header, of which a visitor or an exported file has only some.
 * @param {import("./player.js").Player} player
 * @param {HTMLElement} root
 */
export function bindActions(player, root) {
  const path = `/api/runs/${player.id}`;
  const title = find(root, "h1", HTMLElement);
  /** @type {Record<string, (button: HTMLElement) => Promise<unknown>>} */
  const actions = {
    share: () => share(root.dataset.address + player.sharedQuery()),
    picture: async () => {
      const picture = await player.view?.stage.picture();
      if (picture) download(picture, `${title.textContent} at ${player.cursor.step}.png`);
    },
    rename: async () => {
      const name = prompt("Name this run", title.textContent ?? "");
      if (name === null) return;
      title.textContent = (await call("PATCH", path, new URLSearchParams({ name }))).name;
      document.title = `${title.textContent} · Towpath`;
    },
    pin: async (button) => {
      const pinned = String(button.getAttribute("aria-pressed") !== "true");
      await call("PATCH", path, new URLSearchParams({ pinned }));
      button.setAttribute("aria-pressed", pinned);
    },
    cancel: () => call("POST", `${path}/cancel`),
    delete: async () => {
      if (!confirm("Delete this run and its comments? Its link will stop working.")) return;
      await call("DELETE", path);
      location.assign("/runs");
    },
  };
  for (const button of root.querySelectorAll("[data-action]")) {
    if (button instanceof HTMLElement) button.onclick = reporting(() => actions[button.dataset.action ?? ""](button));
  }
  const menu = find(root, "#run-menu", HTMLElement);
  menu.onclick = () => menu.hidePopover();
}
