/** Bar charts and curves as inline SVG. They carry classes and no styles, since the page's policy admits only `page.css`. */
import { escaped } from "../page.js";
import { percent } from "./tables.js";

const WIDTH = 760;
/** `page.css` has this many classes of colour, from `c0` on. */
const COLOURS = 8;
const GRID_SHARES = [0, 0.25, 0.5, 0.75, 1];
/** Text looks centred on a line when its baseline is this far below it. */
const BASELINE_DROP = 4;

const BARS = { left: 200, right: 70, top: 4, thickness: 16, pitch: 18, groupGap: 12, longestLabel: 28 };
const CURVES = { left: 60, right: 40, bottom: 250, plotHeight: 236, labelsY: 272, height: 280, dotRadius: 4 };

/** What a chart needs besides its data. */
export interface ChartFrame {
  caption: string;
  /** The names of all contestants. A name's position here gives it the same colour in every chart. */
  contestants: readonly string[];
}

/** One contestant's bar. `share` and the ends of `interval` lie between 0 and 1. */
export interface Bar {
  name: string;
  share: number;
  interval?: readonly [number, number] | undefined;
}

export interface BarGroup {
  label: string;
  bars: Bar[];
}

/** One contestant's pass@k, and its interval, by k. */
export interface PassCurve {
  name: string;
  passAtK: Record<string, number>;
  passAtKInterval: Record<string, readonly [number, number]>;
}

/** `content` is markup already. */
function tag(name: string, attributes: Record<string, string | number>, content = ""): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escaped(typeof value === "number" ? value.toFixed(1) : value)}"`,
  );
  return `<${name}${pairs.join("")}>${content}</${name}>`;
}

function colourClass({ contestants }: ChartFrame, name: string): string {
  return `c${contestants.indexOf(name) % COLOURS}`;
}

function chartFigure(frame: ChartFrame, height: number, names: readonly string[], shapes: string[]): string {
  const { caption } = frame;
  const legend = [...new Set(names)].map((name) => tag("li", { class: colourClass(frame, name) }, escaped(name)));
  const svg = tag("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": caption }, shapes.join(""));
  return `<figure><figcaption>${caption}</figcaption>${svg}<ul class="legend">${legend.join("")}</ul></figure>`;
}

function barX(share: number): number {
  return BARS.left + share * (WIDTH - BARS.left - BARS.right);
}

function drawBar(frame: ChartFrame, label: string, { name, share, interval }: Bar, top: number): string {
  const middle = top + BARS.thickness / 2;
  const parts = [
    tag("title", {}, escaped(`${label}, ${name}: ${percent(share)}`)),
    tag("rect", { x: BARS.left, y: top, width: Math.max(1, barX(share) - BARS.left), height: BARS.thickness }),
  ];
  if (interval) {
    parts.push(tag("line", { x1: barX(interval[0]), x2: barX(interval[1]), y1: middle, y2: middle, class: "range" }));
  }
  parts.push(tag("text", { x: WIDTH - 4, y: middle + BASELINE_DROP, class: "end" }, percent(share)));
  return tag("g", { class: colourClass(frame, name) }, parts.join(""));
}

function drawBarGroup(frame: ChartFrame, { label, bars }: BarGroup, top: number): string[] {
  const shortLabel = label.length > BARS.longestLabel ? `${label.slice(0, BARS.longestLabel - 1)}…` : label;
  const middle = top + (bars.length * BARS.pitch) / 2;
  return [
    tag("text", { x: BARS.left - 10, y: middle + BASELINE_DROP, class: "end" }, escaped(shortLabel)),
    ...bars.map((bar, at) => drawBar(frame, label, bar, top + at * BARS.pitch)),
  ];
}

/** Horizontal bars in labelled groups. It is the empty string if there are no bars. */
export function barChart(frame: ChartFrame, groups: readonly BarGroup[]): string {
  const shown = groups.filter(({ bars }) => bars.length > 0);
  if (shown.length === 0) return "";
  const shapes: string[] = [];
  let bottom = BARS.top;
  for (const group of shown) {
    shapes.push(...drawBarGroup(frame, group, bottom));
    bottom += group.bars.length * BARS.pitch + BARS.groupGap;
  }
  const grid = GRID_SHARES.flatMap((share) => [
    tag("line", { x1: barX(share), x2: barX(share), y1: 0, y2: bottom - BARS.groupGap / 2, class: "grid" }),
    tag("text", { x: barX(share), y: bottom + 10, class: "middle" }, `${100 * share}%`),
  ]);
  const names = shown.flatMap(({ bars }) => bars.map(({ name }) => name));
  return chartFigure(frame, bottom + 16, names, [...grid, ...shapes]);
}

function curveY(share: number): number {
  return CURVES.bottom - share * CURVES.plotHeight;
}

function drawCurve(frame: ChartFrame, { name, passAtK, passAtKInterval }: PassCurve, x: (k: number) => number): string {
  const point = (k: string, share: number): string => `${x(Number(k))},${curveY(share)}`;
  const lows = Object.entries(passAtKInterval).map(([k, [low]]) => point(k, low));
  const highs = Object.entries(passAtKInterval).map(([k, [, high]]) => point(k, high));
  const means = Object.entries(passAtK);
  const band = tag("polygon", { points: [...lows, ...highs.reverse()].join(" ") });
  const line = tag("polyline", { points: means.map(([k, share]) => point(k, share)).join(" ") });
  const dots = means.map(([k, share]) => {
    const tooltip = tag("title", {}, escaped(`${name}: pass@${k} ${percent(share)}`));
    return tag("circle", { cx: x(Number(k)), cy: curveY(share), r: CURVES.dotRadius }, tooltip);
  });
  return tag("g", { class: colourClass(frame, name) }, [band, line, ...dots].join(""));
}

/** pass@k against k, on a logarithmic axis that is labelled at `ks`. The largest of them must be above 1. */
export function curveChart(frame: ChartFrame, curves: readonly PassCurve[], ks: readonly number[]): string {
  const largestK = Math.max(...ks);
  const x = (k: number): number =>
    CURVES.left + (Math.log(k) / Math.log(largestK)) * (WIDTH - CURVES.left - CURVES.right);
  const grid = GRID_SHARES.flatMap((share) => [
    tag("line", { x1: x(1), x2: x(largestK), y1: curveY(share), y2: curveY(share), class: "grid" }),
    tag("text", { x: CURVES.left - 12, y: curveY(share) + BASELINE_DROP, class: "end" }, `${100 * share}%`),
  ]);
  const labels = ks.map((k) => tag("text", { x: x(k), y: CURVES.labelsY, class: "middle" }, `k = ${k}`));
  const drawn = curves.map((curve) => drawCurve(frame, curve, x));
  const names = curves.map(({ name }) => name);
  return chartFigure(frame, CURVES.height, names, [...grid, ...labels, ...drawn]);
}
