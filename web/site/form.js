// The form of a topic, built from its record, and the link that holds what is in it.

import { byId, element, sentence } from "./dom.js";

/** @typedef {import("./engine.js").Fields} Fields */
/** @typedef {{name: string, help: string, group: string, lines: number, count: number, parts: string[], choices: string[] | null}} Field */
/** @typedef {{title: string, inputs: Record<string, string | string[]>}} Sample */
/** @typedef {{title: string, summary: string, fields: Field[], samples: Sample[], outputs: Record<string, string>, has_practice: boolean}} Topic */

/** @type {Map<string, Topic>} */
export const topics = new Map(Object.entries(JSON.parse(byId("catalogue").textContent)));
let built = "";

/** Half of a pair keeps its empty half. @template {string | string[]} T @param {Record<string, T>} fields */
const filled = (fields) => Object.entries(fields).filter(([, texts]) => [texts].flat().join("").trim());

/** @param {Record<string, string | string[]>} fields */
export function linkTo(fields) {
  const pairs = filled(fields).flatMap(([name, texts]) => [texts].flat().map((text) => [name, text]));
  return `#${new URLSearchParams(pairs)}`;
}

/** @param {Iterable<[string, unknown]>} pairs @returns {Fields} */
function grouped(pairs) {
  const groups = Map.groupBy(pairs, ([name]) => name);
  return Object.fromEntries([...groups].map(([name, own]) => [name, own.map(([, text]) => String(text))]));
}

/** @param {string} hash */
export const fromLink = (hash) => grouped(new URLSearchParams(hash.slice(1)));
export const typed = () => Object.fromEntries(filled(grouped(new FormData(byId("problem")))));

export const notation = () =>
  Object.fromEntries(Object.entries(typed()).filter(([name]) => byId("style").contains(byId(`field-${name}`))));

/** @param {Fields} fields */
export function fill(fields) {
  const kind = topics.has(fields.kind?.[0]) ? fields.kind[0] : "solve";
  const topic = /** @type {Topic} */ (topics.get(kind));
  if (kind !== built) build(kind, topic);
  for (const { name, count } of topic.fields) {
    const texts = Object.hasOwn(fields, name) ? fields[name] : [];
    const controls = byId(`field-${name}`).querySelectorAll("[name]");
    const values = count === 1 ? [texts.join("\n")] : texts.length === 1 ? texts[0].split(/\s*,\s*|\s+/) : texts;
    for (const [k, control] of controls.entries()) control.value = values[k] ?? "";
    if (texts.length) controls[0].closest("details")?.setAttribute("open", "");
    preview(name, "");
  }
  complain({});
}

/** @param {string} kind @param {Topic} topic */
function build(kind, topic) {
  built = kind;
  byId("kind").value = kind;
  byId("summary").textContent = `${sentence(topic.summary)}. Try an example:`;
  const links = topic.samples.map(({ title, inputs }) => element("a", { href: linkTo({ kind, ...inputs }) }, title));
  byId("samples").replaceChildren(...links);
  for (const group of ["main", "more", "telling", "style"]) {
    const fields = topic.fields.filter((field) => field.group === group);
    byId(group).replaceChildren(...fields.map(row));
    if (group !== "main") byId(group).parentElement.hidden = !fields.length;
  }
  byId("claimed").replaceChildren(...Object.entries(topic.outputs).map(([name, label]) => new Option(label, name)));
  byId("exercise").hidden = !topic.has_practice;
}

/** @param {Field} field */
function row({ name, help, lines, count, parts, choices }) {
  const controls = Array.from({ length: count }, (_, k) => {
    const shared = { name, id: `input-${name}-${k}`, spellcheck: false, autocapitalize: "off" };
    const control = choices
      ? element("select", shared, new Option("default", ""), ...choices.map((choice) => new Option(choice)))
      : element("textarea", { ...shared, rows: lines, placeholder: parts[k] ?? "" });
    control.setAttribute("aria-describedby", `error-${name}`);
    if (k) control.ariaLabel = `${name}, second value`;
    return control;
  });
  return element(
    "div",
    { className: "field", id: `field-${name}` },
    element(
      "label",
      { htmlFor: controls[0].id },
      `${name.replaceAll("_", " ")} `,
      element("span", { className: "help" }, help),
    ),
    element("div", { className: "controls" }, ...controls),
    element("p", { className: "error", id: `error-${name}`, role: "alert" }),
    element("div", { className: "preview", id: `preview-${name}` }),
  );
}

/** @param {string} name @param {string} markup from the engine, which escapes what users write */
export function preview(name, markup) {
  const place = byId(`preview-${name}`);
  if (place) place.innerHTML = markup;
}

/**
 * Puts the error beside its field, or else under the form, and returns that place.
 * @param {{error?: string, field?: string}} reply
 */
export function complain({ error, field }) {
  for (const old of document.querySelectorAll("#problem .error")) old.textContent = "";
  for (const old of document.querySelectorAll("[aria-invalid]")) old.ariaInvalid = null;
  const control = byId(`input-${field}-0`);
  if (!error) return;
  if (!control) return Object.assign(byId("trouble"), { textContent: sentence(error) });
  control.ariaInvalid = "true";
  control.closest("details")?.setAttribute("open", "");
  byId(`error-${field}`).textContent = error.startsWith(`${field}: `)
    ? sentence(error.slice(`${field}: `.length))
    : error;
  return control;
}
