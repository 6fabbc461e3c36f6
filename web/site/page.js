// The link is the state of the page: whatever the user does changes the link, and the page follows it.

import { byId, element, sentence } from "./dom.js";
import { ask, isStuck, restart } from "./engine.js";
import * as form from "./form.js";
import * as steps from "./steps.js";

/** @type {Record<string, string>} */
const STATUS = { working: "Working…", sympy: "Loading SymPy…", numpy: "Loading NumPy…" };
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {import("./engine.js").Fields} */
let shown = {};
let hasPicture = false;
let turn = 0; // of the latest link, so that a reply to an earlier one is dropped
let hasStarted = false;
let isEdited = false; // whether the form has changed since the answer was shown

/** A request that the user waits for. Its reply is null if they have moved on. @param {import("./engine.js").Request} request */
async function awaited(request) {
  const own = turn;
  const report = (/** @type {string} */ status) => {
    if (own === turn) byId("status").textContent = STATUS[status];
  };
  byId("status").textContent = hasStarted ? STATUS.working : "Loading the engine. The first time, it is about 16 MB.";
  const slow = setTimeout(() => own === turn && byId("cancel").removeAttribute("hidden"), 400);
  const reply = await ask(request, report);
  clearTimeout(slow);
  if (!hasStarted) navigator.serviceWorker?.register("offline.js").catch(() => {}); // only now, so that its downloads delay nothing
  hasStarted = true;
  if (own !== turn) return null;
  byId("cancel").hidden = true;
  byId("status").textContent = reply.isCancelled ? "Cancelled." : "";
  return reply.isCancelled ? null : reply;
}

/** @param {boolean} isAsked whether the user has just acted, and so should be taken to the answer */
async function follow(isAsked) {
  const hasLink = location.hash.length > 1;
  const fields = form.fromLink(
    hasLink ? location.hash : form.linkTo({ kind: "solve", ...form.topics.get("solve")?.samples[0].inputs }),
  );
  const show = fields.show?.[0];
  turn++;
  if (isStuck()) restart();
  form.fill(fields);
  markEdited(false);
  if (fields.show?.[0] === "question") byId("value").value = "";
  if (hasLink) main.replaceChildren();
  document.body.classList.toggle("arriving", !hasLink);
  for (const id of ["stepping", "picture", "checking", "revealing", "taking"]) byId(id).hidden = true;
  for (const id of ["verdict", "taken"]) byId(id).textContent = "";
  const reply = await awaited({ action: "page", fields });
  if (!reply) return;
  if (reply.error) {
    main.replaceChildren();
    return form.complain(reply).scrollIntoView({ block: "center" });
  }
  [shown, hasPicture] = [fields, reply.has_picture];
  main.innerHTML = reply.html;
  for (const [name, markup] of Object.entries(reply.read)) form.preview(name, markup);
  steps.begin(main, show === "steps");
  byId("checking").hidden = !byId("claimed").length;
  if (reply.goals.length) byId("claimed").value = reply.goals[0];
  byId("revealing").hidden = show !== "question";
  byId("taking").hidden = show === "question";
  if (isAsked) byId("answer").focus({ preventScroll: true });
  if (isAsked || (hasLink && innerWidth < 900)) byId("answer").scrollIntoView();
  if (steps.isOver()) await illustrate();
}

/** An answer to another problem than the form's must not be checked against, or taken away. @param {boolean} is */
function markEdited(is) {
  isEdited = is;
  byId("edited").hidden = !is;
  for (const part of [main, byId("picture"), byId("checking"), byId("taking")]) part.inert = is;
}

async function illustrate() {
  if (!hasPicture) return;
  const own = turn;
  const [picture, { draw }] = await Promise.all([ask({ action: "picture", fields: shown }), import("./picture.js")]);
  if (own !== turn || picture.error || picture.isCancelled) return;
  byId("picture").hidden = false;
  draw(byId("picture"), picture);
}

/** @param {Record<string, string | string[]>} fields */
function go(fields, isAsked = true) {
  const link = form.linkTo(fields);
  remember(link);
  follow(isAsked);
}

/** A draft is what was typed and not yet solved. Its solution takes its place in the history. @param {string} link */
function remember(link, isDraft = false) {
  const isSameTopic = form.fromLink(link).kind?.[0] === form.fromLink(location.hash).kind?.[0];
  const replaces = link === location.hash || (history.state?.isDraft && isSameTopic && isEdited);
  history[replaces ? "replaceState" : "pushState"]({ isDraft }, "", link);
}

/** @param {(text: string, suffix: string) => Promise<void> | void} deliver */
async function exported(deliver) {
  const reply = await awaited({ action: "export", fields: shown, form: byId("format").value });
  if (reply?.error) byId("taken").textContent = sentence(reply.error);
  else if (reply) await deliver(reply.text, reply.suffix);
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    byId("taken").textContent = "Copied.";
  } catch {
    byId("taken").textContent = "This browser does not let the page copy.";
  }
}

let typing = 0;

/** @type {Record<string, (event: any) => unknown>} */
const HANDLERS = {
  "problem submit": (event) => {
    event.preventDefault();
    clearTimeout(typing);
    const show = event.submitter?.value;
    go({ ...form.typed(), show: show === "steps" || show === "question" ? show : "" });
  },
  "problem keydown": (event) => {
    const isLine = event.target.rows === 1 && !event.shiftKey;
    if (event.key !== "Enter" || !(isLine || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    byId("problem").requestSubmit();
  },
  "problem input": ({ target: { name, tagName } }) => {
    clearTimeout(typing);
    if (name !== "kind") markEdited(true);
    if (tagName !== "TEXTAREA") return;
    typing = window.setTimeout(async () => {
      const [own, fields] = [turn, form.typed()];
      const reply = await ask({ action: "preview", fields, name });
      if (own !== turn || reply.isCancelled) return;
      form.preview(name, reply.html ?? "");
      form.complain(reply.field === name ? reply : {});
    }, 500);
  },
  "problem change": () => isEdited && remember(form.linkTo(form.typed()), true),
  "checking input": () => byId("verdict").replaceChildren(),
  "kind change": ({ target: { value } }) => go({ kind: value, ...form.topics.get(value)?.samples[0].inputs }, false),
  "exercise click": async () => {
    const kind = [byId("kind").value];
    const reply = await awaited({ action: "exercise", fields: { kind }, seed: Math.floor(Math.random() * 1e9) });
    if (reply?.error) form.complain(reply);
    else if (reply) {
      markEdited(false);
      go({ kind, ...form.notation(), ...reply.fields, show: "question" });
    }
  },
  "checking submit": async (event) => {
    event.preventDefault();
    byId("verdict").textContent = "";
    const reply = await awaited({
      action: "check",
      fields: shown,
      name: byId("claimed").value,
      value: byId("value").value,
    });
    if (reply)
      Object.assign(byId("verdict"), {
        textContent: sentence(reply.error ?? reply.text),
        className: reply.correct ? "right" : "",
      });
  },
  "next click": () => steps.reveal(false) && illustrate(),
  "rest click": () => steps.reveal(true) && illustrate(),
  "own click": () => {
    document.body.classList.remove("arriving");
    byId("kind").focus();
  },
  "cancel click": () => restart(),
  "copy click": () => exported(copy),
  "link click": () => copy(new URL(form.linkTo(shown), location.href).href),
  "print click": () => print(),
  "download click": () =>
    exported((text, suffix) => {
      const href = URL.createObjectURL(new Blob([text]));
      element("a", { href, download: `${shown.kind?.[0] ?? "solve"}${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }),
};

for (const [key, handler] of Object.entries(HANDLERS)) {
  const [id, event] = key.split(" ");
  byId(id).addEventListener(event, handler);
}
byId("kind").append(...[...form.topics].map(([kind, { title }]) => new Option(title, kind)));
addEventListener("hashchange", () => follow(true));
follow(false);
