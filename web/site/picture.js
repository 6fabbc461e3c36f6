// Draws what the engine has worked out, with JSXGraph.

import { element } from "./dom.js";

/** @typedef {[number, number]} Range */
/** @typedef {{kind: string, colour: string, label: string, x: number[], y: number[], top: number[]}} Mark */
/** @typedef {{marks: Mark[], across: string, up: string, title: string, ranges: Range[]}} Chart */
/** @typedef {{kind: string, colour: string, points: number[][]}} Stroke */
/** @typedef {{strokes: Stroke[], labels: {text: string, colour: string, place: number[]}[], ranges: Range[]}} Diagram */

const { default: JXG } = await import(new URL("jsxgraph.js", import.meta.url).href);
// A label is drawn as it stands, and never read as markup or as a formula.
Object.assign(JXG.Options.text, { display: "internal", parse: false });
Object.assign(JXG.Options.label, { display: "internal" });

const STILL = { fixed: true, highlight: false, withLabel: false, showInfobox: false, tabindex: null };

/** @type {Record<string, number[]>} */
const TURNS = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] };

/** @type {any[]} */
const boards = [];

/** @param {HTMLElement} figure @param {Diagram | {charts: Chart[]}} picture */
export function draw(figure, picture) {
  for (const board of boards.splice(0)) JXG.JSXGraph.freeBoard(board);
  figure.replaceChildren();
  if (!("charts" in picture)) return diagram(figure, picture);
  for (const [k, own] of picture.charts.entries()) chart(figure, own, k > 0);
}

/** @param {HTMLElement} figure @param {string} shape @param {Range[]} ranges @param {string} title */
function board(figure, shape, [[left, right], [bottom, top]], title, hasAxes = true) {
  const box = figure.appendChild(element("div", { className: `board ${shape}` }));
  // The axes stand at the edges, since the data need not be near zero, and their labels stand outside them.
  const [x, y] = [left, bottom];
  const room = hasAxes ? 48 / (box.clientWidth - 48) : 0;
  const made = JXG.JSXGraph.initBoard(box, {
    boundingbox: [left - room * (right - left), top, right, bottom - (shape === "low" ? 2 : 1) * room * (top - bottom)],
    showCopyright: false,
    showNavigation: false,
    pan: { enabled: false },
    zoom: { enabled: false },
    keyboard: { enabled: false },
    browserPan: hasAxes,
    title,
  });
  for (const [start, end, label] of hasAxes
    ? [
        [[0, y], [1, y], { anchorX: "middle", anchorY: "top", offset: [0, -3] }],
        [[x, 0], [x, 1], { anchorX: "right", anchorY: "middle", offset: [-4, 0] }],
      ]
    : []) {
    const ticks = { minorTicks: 0, drawZero: true, minTicksDistance: 30, label: { highlight: false, ...label } };
    made.create("axis", [start, end], { ...STILL, lastArrow: false, ticks });
  }
  boards.push(made);
  return made;
}

/** @param {HTMLElement} figure @param {Diagram} diagram */
function diagram(figure, { strokes, labels, ranges }) {
  const isSpatial = ranges.length === 3;
  const title = "A vector, its projection and the error";
  const flat = board(
    figure,
    "square",
    isSpatial
      ? [
          [-1, 1],
          [-1, 1],
        ]
      : ranges,
    title,
    !isSpatial,
  );
  const hidden = { visible: false };
  const planes = Object.fromEntries([..."xyz"].map((axis) => [`${axis}PlaneRear`, hidden]));
  const view = isSpatial
    ? flat.create("view3d", [[-0.9, -0.9], [1.8, 1.8], ranges], {
        ...planes,
        axesPosition: "none",
        projection: "parallel",
        az: { slider: { visible: false, start: 2.8 } },
        el: { slider: { visible: false, start: 0.35 } },
      })
    : flat;
  const suffix = isSpatial ? "3d" : "";
  for (const { kind, colour, points } of strokes) {
    const path = kind === "plane" ? [...points, points[0]] : points;
    const look = { ...STILL, strokeColor: colour, fillColor: kind === "line" || kind === "thin" ? "none" : colour };
    if (kind === "dot") view.create(`point${suffix}`, points[0], { ...look, size: 3, gradient: null });
    else
      view.create(
        `curve${suffix}`,
        ranges.map((_, axis) => path.map((point) => point[axis])),
        { ...look, fillOpacity: 0.18, strokeWidth: kind === "line" ? 2.5 : 1 },
      );
  }
  for (const { text, colour, place } of labels) {
    view.create(`text${suffix}`, [...place, text], {
      ...STILL,
      strokeColor: colour,
      fontSize: 20,
      anchorX: "middle",
      anchorY: "middle",
      display: "internal",
      parse: false,
    });
  }
  if (!isSpatial) return;
  figure.append(element("figcaption", {}, "Drag the picture to turn it, or select it and use the arrow keys."));
  flat.containerObj.tabIndex = 0;
  flat.containerObj.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const [round, over] = TURNS[event.key] ?? [];
    if (round === undefined) return;
    event.preventDefault();
    const turned = (/** @type {any} */ slider, /** @type {number} */ by) =>
      (slider.Value() + by + 2 * Math.PI) % (2 * Math.PI);
    view.setView(turned(view.az_slide, round), turned(view.el_slide, over));
  });
}

/** @param {HTMLElement} figure @param {Chart} chart @param {boolean} isLow */
function chart(figure, { marks, across, up, title, ranges }, isLow) {
  const words = `${up} against ${across}`;
  const keys = marks
    .filter((mark) => mark.label)
    .map((mark) => {
      const swatch = element("b", {}, { points: "● ", band: "▮ " }[mark.kind] ?? "— ");
      swatch.style.color = mark.colour;
      return element("span", {}, swatch, mark.label);
    });
  figure.append(element("p", {}, element("span", {}, title ? `${words}: ${title}` : words), ...keys));
  const made = board(figure, isLow ? "low" : "", ranges, words);
  made.suspendUpdate();
  for (const { kind, colour, x, y, top } of marks) {
    const curve = (/** @type {number[][]} */ path, look = {}) =>
      made.create("curve", path, { ...STILL, strokeColor: colour, strokeWidth: 2, ...look });
    // A gap breaks a curve, so one curve can be many bars, or many dots.
    const upright = [
      x.flatMap((place) => [place, place, Number.NaN]),
      y.flatMap((low, k) => [low, top[k], Number.NaN]),
    ];
    if (kind === "points") curve(upright, { strokeWidth: x.length < 100 ? 8 : 3, lineCap: "round" });
    else if (kind === "bars") curve(upright, { strokeWidth: 1 });
    else if (kind === "level") curve([ranges[0], [y[0], y[0]]], { strokeWidth: 1 });
    else if (kind === "band")
      curve(
        [
          [...x, ...x.toReversed()],
          [...y, ...top.toReversed()],
        ],
        { strokeWidth: 0, fillColor: colour, fillOpacity: 0.12 },
      );
    else curve([x, y], { dash: kind === "dashes" ? 2 : 0 });
  }
  made.unsuspendUpdate();
}
