// Finding the site or river under the pointer.

import Flatbush from "../../vendor/flatbush.js";

/** @typedef {{kind: "river" | "site", index: number}} Thing */

/**
 * @param {import("./match.js").Match} match
 * @returns {(at: import("../../player/stage.js").Point, reach: number) => Thing | undefined}
 */
export function picker(match) {
  const { x, y, from, to } = match;
  /** Built on first use, so that the first board does not wait for it. @type {Flatbush | undefined} */
  let index;

  const build = () => {
    const tree = new Flatbush(from.length + x.length);
    from.forEach((a, river) => {
      const b = to[river];
      tree.add(Math.min(x[a], x[b]), Math.min(y[a], y[b]), Math.max(x[a], x[b]), Math.max(y[a], y[b]));
    });
    for (let site = 0; site < x.length; site++) tree.add(x[site], y[site]);
    tree.finish();
    return tree;
  };

  /**
   * @param {number} river
   * @param {import("../../player/stage.js").Point} at
   */
  const distanceToRiver = (river, at) => {
    const [a, b] = [from[river], to[river]];
    const [dx, dy] = [x[b] - x[a], y[b] - y[a]];
    const along = Math.max(0, Math.min(1, ((at.x - x[a]) * dx + (at.y - y[a]) * dy) / (dx * dx + dy * dy || 1)));
    return { distance: Math.hypot(x[a] + along * dx - at.x, y[a] + along * dy - at.y), length: Math.hypot(dx, dy) };
  };

  return (at, reach) => {
    index ??= build();
    let river = { index: -1, distance: reach, length: Infinity };
    let site = { index: -1, distance: reach };
    for (const item of index.search(at.x - reach, at.y - reach, at.x + reach, at.y + reach)) {
      if (item < from.length) {
        const found = distanceToRiver(item, at);
        if (found.distance < river.distance) river = { index: item, ...found };
        continue;
      }
      const here = item - from.length;
      const distance = Math.hypot(x[here] - at.x, y[here] - at.y);
      if (match.mines.includes(here) && distance < 0.7 * reach) return { kind: "site", index: here };
      if (distance < site.distance) site = { index: here, distance };
    }
    // A site wins only near the end of a river, or short rivers could never be picked.
    if (site.index >= 0 && site.distance < river.length / 4) return { kind: "site", index: site.index };
    return river.index >= 0 ? { kind: "river", index: river.index } : undefined;
  };
}
