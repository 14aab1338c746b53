// Typed ways to find the elements that the export wrote.

/**
 * The first element that matches. The page is broken if there is none.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function one(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
export function all(selector, type, within = document) {
  const matches = [...within.querySelectorAll(selector)];
  return matches.flatMap((found) => (found instanceof type ? [found] : []));
}

/**
 * The nearest element round an event's target that matches.
 * @param {Event} event
 * @param {string} selector
 */
export function around(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Gives a class to these elements, and takes it from all others.
 * @param {string} name
 * @param {Iterable<Element | null>} elements
 */
export function markOnly(name, elements) {
  for (const element of all(`.${name}`, Element)) element.classList.remove(name);
  for (const element of elements) element?.classList.add(name);
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onPress(id, action) {
  one(`#${id}`, HTMLButtonElement).addEventListener("click", action);
}
