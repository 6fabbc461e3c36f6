// Reveals a derivation one step at a time.

import { byId } from "./dom.js";

/** @type {HTMLElement[]} */
let waiting = [];

/** @param {Element} part */
const endsStep = (part) => part.matches(".display, .table, details");

/** Hides all after the statement of the problem. @param {HTMLElement} main @param {boolean} isStepwise */
export function begin(main, isStepwise) {
  const parts = /** @type {HTMLElement[]} */ ([...main.children]);
  const headings = parts.filter((part) => part.matches("h2"));
  const first =
    headings.length > 1 && !headings[0].textContent.startsWith("Step")
      ? parts.indexOf(headings[1])
      : parts.findIndex((part) => /^The claim is (true|false|undecided)/.test(part.textContent) || endsStep(part));
  waiting = isStepwise && first > 0 ? parts.slice(first) : [];
  for (const part of waiting) part.hidden = true;
  byId("stepping").hidden = !waiting.length;
}

/** Returns whether the end has been reached. @param {boolean} isAll */
export function reveal(isAll) {
  const count = isAll ? 0 : waiting.findIndex(endsStep) + 1;
  for (const part of waiting.splice(0, count || waiting.length)) part.hidden = false;
  byId("stepping").hidden = !waiting.length;
  byId("stepping").scrollIntoView({ block: "nearest" });
  if (isOver()) byId("claimed").focus({ preventScroll: true }); // the button that had the focus is gone
  return isOver();
}

export const isOver = () => !waiting.length;
