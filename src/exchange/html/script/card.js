// The card that tells about a thing, and the light on its wires.

import { all, markOnly, one, onPress } from "./dom.js";

/**
 * What the export wrote about a thing on the map.
 * @param {Element} thing
 */
export function aboutThing(thing) {
  return one(`#${thing.id.replace("thing", "about")}`, HTMLTemplateElement);
}

export class Card {
  #element = one("#card", HTMLElement);
  #body = one("#card-body", HTMLElement);
  #maps = one(".maps", HTMLElement);
  #wires = all(".wire", SVGGElement);
  /**
   * The thing that the card goes back to when the pointer leaves another.
   * @type {Element | null}
   */
  #pinned = null;

  constructor() {
    onPress("card-close", () => this.pin(null));
  }

  /** @param {Element | null} thing */
  pin(thing) {
    this.#pinned = thing;
    markOnly("chosen", [thing]);
    this.peek(thing);
  }

  /** @param {Element | null} pointed */
  peek(pointed) {
    const thing = pointed ?? this.#pinned;
    this.#element.hidden = !thing;
    this.#element.classList.toggle("pinned", thing === this.#pinned);
    if (!thing) return markOnly("lit", []);

    const about = aboutThing(thing);
    this.#body.replaceChildren(about.content.cloneNode(true));
    const own = thing.id.replace("thing-", "");
    const numbers = new Set([own, ...(about.dataset.lights?.split(" ") ?? [])]);
    const things = [...numbers].map((number) => document.getElementById(`thing-${number}`));
    const wires = this.#wires.filter((wire) =>
      wire.dataset.ends?.split(" ").every((end) => numbers.has(end)),
    );
    markOnly("lit", [...things, ...wires]);

    const frame = this.#maps.getBoundingClientRect();
    const isOnTheLeft = thing.getBoundingClientRect().x < frame.x + frame.width / 2;
    this.#element.classList.toggle("on-the-right", isOnTheLeft);
  }
}
