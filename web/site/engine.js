// Requests to the engine, and stopping it.

/** @typedef {Record<string, string[]>} Fields */
/** @typedef {{action: string, fields: Fields} & Record<string, unknown>} Request */
/** @typedef {{resolve: (reply: any) => void, report: (status: string) => void}} Waiter */

/** @type {Map<number, Waiter>} */
const waiting = new Map();
let serial = 0;
let worker = started();
let workingSince = Number.POSITIVE_INFINITY;

function started() {
  const fresh = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  fresh.onerror = () => settle({ error: "the engine could not be loaded: reload the page" });
  fresh.onmessage = ({ data: { id, status, reply, isBroken } }) => {
    workingSince = status === "working" ? performance.now() : Number.POSITIVE_INFINITY;
    if (status) return waiting.get(id)?.report(status);
    waiting.get(id)?.resolve(reply);
    waiting.delete(id);
    if (isBroken) restart(reply);
  };
  return fresh;
}

/** @param {object} reply */
function settle(reply) {
  for (const waiter of waiting.values()) waiter.resolve(reply);
  waiting.clear();
}

/** Python cannot be interrupted in FLINT, so the whole worker is replaced. */
export function restart(reply = { isCancelled: true }) {
  worker.terminate();
  worker = started();
  workingSince = Number.POSITIVE_INFINITY;
  settle(reply);
}

/** Whether it has been on one request for longer than starting again would take. */
export const isStuck = () => performance.now() - workingSince > 3000;

/**
 * @param {Request} request
 * @param {(status: string) => void} report is told when work starts, and which library is being fetched
 * @returns {Promise<any>}
 */
export function ask(request, report = () => {}) {
  return new Promise((resolve) => {
    waiting.set(++serial, { resolve, report });
    worker.postMessage({ id: serial, request });
  });
}
