import { Graph, layout } from '@dagrejs/dagre';
import type { Exit, Place } from './exits.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Line {
  path: string;
  /** Where its label and its button stand. */
  joint: Point;
}

export interface Layout {
  width: number;
  height: number;
  centres: Map<Place, Point>;
  /** Where the branches of each `parallel` step meet, by the index of that step. */
  joins: Map<Place, Point>;
  /** In the order of the exits. */
  lines: Line[];
}

export const card = { width: 232, height: 56 };
export const join = { width: 184, height: 28 };
const labelWidth = 150;
const laneWidth = 16;
const lanes = 6;

/** Leaves and reaches each point upright. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      if (!before) return `M${x},${y}`;
      const middle = (before.y + y) / 2;
      return `C${before.x},${middle} ${x},${middle} ${x},${y}`;
    })
    .join('');
}

/** The exits that close a loop. */
function waysBack(exits: Exit[]): Exit[] {
  const back: Exit[] = [];
  const isOnPath = new Map<Place, boolean>();
  function walk(place: Place) {
    if (isOnPath.has(place)) return;
    isOnPath.set(place, true);
    for (const exit of exits.filter(({ from }) => from === place)) {
      if (exit.to === undefined) continue;
      if (isOnPath.get(exit.to)) back.push(exit);
      else walk(exit.to);
    }
    isOnPath.set(place, false);
  }
  for (const { from } of exits) walk(from);
  return back;
}

/** Runs between the rows and up a lane beside the drawing, so that it passes behind no card. */
function loopFrom(joint: Point, to: Point, lane: number): string {
  const [below, top] = [joint.y + card.height / 2 + 9, to.y - card.height / 2];
  const entry = to.x + Math.sign(lane - to.x) * card.width * 0.4;
  return `V${below}H${lane}V${top - 15}H${entry}V${top}`;
}

/** Dagre keeps heavy lines short. So the first steps of branches stand in one row, and the lines to their join stretch. */
function weightOf({ type, joinOf }: Exit): number {
  if (type === 'branch') return 3;
  return type === 'next' && joinOf === undefined ? 2 : 1;
}

/** From top to bottom. It depends on nothing but the exits, so typing in a step moves nothing. */
export function layOut(exits: Exit[]): Layout {
  const back = waysBack(exits);
  const graph = new Graph({ multigraph: true });
  const marginx = laneWidth * Math.min(back.length, lanes);
  graph.setGraph({ nodesep: 28, edgesep: 16, ranksep: 36, marginx });
  const places = [...new Set(exits.map(({ from }) => from))];
  const nameOf = (place: Place) => `at ${place}`;
  for (const place of places) graph.setNode(nameOf(place), { ...card });
  const forks = new Set(exits.flatMap(({ from, type }) => (type === 'branch' ? from : [])));
  const joinNameOf = (place: Place) => `join ${place}`;
  for (const place of forks) graph.setNode(joinNameOf(place), { ...join });
  // Dagre puts the last edge on the left. A way back is laid out as an open end, and drawn on from there.
  const edges = exits.toReversed().map((exit, index) => {
    const step = exit.to === undefined || back.includes(exit) ? undefined : nameOf(exit.to);
    const to = exit.joinOf === undefined ? step : joinNameOf(exit.joinOf);
    const edge = {
      // A run goes on from a `parallel` step only after its branches.
      v: forks.has(exit.from) && exit.type !== 'branch' ? joinNameOf(exit.from) : nameOf(exit.from),
      w: to ?? `end ${index}`,
      name: String(index),
    };
    const isPlain = exit.type === 'next';
    const room = { width: isPlain ? 24 : labelWidth, height: isPlain ? 20 : 44 };
    if (to === undefined) graph.setNode(edge.w, room);
    graph.setEdge(edge, { ...(to !== undefined && room), labelpos: 'c', weight: weightOf(exit) });
    return { exit, edge };
  });
  // A branch that only goes round in circles has no end, and its join still belongs below its step.
  for (const place of forks) {
    if (!exits.some(({ joinOf }) => joinOf === place)) graph.setEdge(nameOf(place), joinNameOf(place), {});
  }
  layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const centreOf = (name: string) => graph.node(name) as Point & { height: number };
  const lines = edges.toReversed().map(({ exit, edge }): Line => {
    const [from, to] = [centreOf(edge.v), centreOf(edge.w)];
    const start = { x: from.x, y: from.y + from.height / 2 };
    const stub = curveThrough([start, { x: to.x, y: to.y - 10 }]);
    if (exit.to === undefined && exit.joinOf === undefined) return { path: stub, joint: to };
    if (exit.to !== undefined && back.includes(exit)) {
      const inset = laneWidth * (back.indexOf(exit) % lanes);
      const lane = to.x < width / 2 ? inset : width - inset;
      return { path: stub + loopFrom(to, centreOf(nameOf(exit.to)), lane), joint: to };
    }
    const { x, y, points } = graph.edge(edge) as Point & { points: Point[] };
    const top = to.y - to.height / 2;
    return {
      path: `${curveThrough([start, ...points.slice(1, -1), { x: to.x, y: top - 6 }])}V${top}`,
      joint: { x, y },
    };
  });
  const centres = new Map(places.map((place) => [place, centreOf(nameOf(place))]));
  const joins = new Map([...forks].map((place) => [place, centreOf(joinNameOf(place))]));
  return { width, height, lines, centres, joins };
}
