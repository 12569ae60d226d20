// Draws a graph with weighted edges, and highlights one action.

import { type Box, positionLabels } from "../drawing/edge-labels.ts";
import {
  bold,
  dot,
  fill,
  group,
  label,
  lineStyle,
  muted,
  type Point,
  path,
  stroke,
  text,
  toCurvedPath,
  toStraightPath,
} from "../drawing/marks.ts";
import {
  clampFontSize,
  createDrawing,
  createFrame,
  type Drawing,
  fitHeight,
  type Viewport,
} from "../drawing/plot.ts";

export interface NetworkLayout {
  /** Coordinates are in the unit square. */
  nodes: { x: number; y: number; documentIndex: number }[];
  edges: { tail: number; head: number }[];
}

export interface Network {
  nodes: (NetworkLayout["nodes"][number] & { name?: string })[];
  /** `route` is an edge's start, middle and end. Weights are from 0 to 1. */
  edges: { route: Point[]; weight: number; label: string; isPlayed: boolean }[];
  colour: string;
}

/** `labelPositions` has each edge label's position in pixels, if all labels fit. */
export type NetworkDrawing = Drawing & { labelPositions?: Point[] };

/** With more edges than this, edges are straight and have no labels. */
const maxLabelledEdges = 60;

/** An edge is curved if it would hide a parallel edge or pass through a node. */
export function computeEdgeRoutes({ nodes, edges }: NetworkLayout): Point[][] {
  const parallelEdgeCounts = new Map<string, number>();
  return edges.map(({ tail, head }) => {
    const { x = 0, y = 0 } = nodes[tail] ?? {};
    const [dx, dy] = [(nodes[head]?.x ?? 0) - x, (nodes[head]?.y ?? 0) - y];
    const squaredLength = dx * dx + dy * dy;
    const isOnEdge = (node: { x: number; y: number }) => {
      const projection = ((node.x - x) * dx + (node.y - y) * dy) / squaredLength;
      const distance = ((node.x - x) * dy - (node.y - y) * dx) / Math.sqrt(squaredLength);
      return projection > 0.01 && projection < 0.99 && Math.abs(distance) < 0.03;
    };
    const nodePairKey = `${Math.min(tail, head)} ${Math.max(tail, head)}`;
    const hasEdgeLabels = edges.length <= maxLabelledEdges;
    const parallelIndex =
      parallelEdgeCounts.get(nodePairKey) ?? Number(hasEdgeLabels && nodes.some(isOnEdge));
    parallelEdgeCounts.set(nodePairKey, parallelIndex + 1);
    const curvature =
      (0.16 * Math.ceil(parallelIndex / 2) * (parallelIndex % 2 === 0 ? -1 : 1)) /
      Math.sqrt(squaredLength);
    const getRoutePoint = (fraction: number, normalOffset = 0): Point => [
      x + fraction * dx + normalOffset * dy,
      y + fraction * dy - normalOffset * dx,
    ];
    return [getRoutePoint(0), getRoutePoint(0.5, curvature), getRoutePoint(1)];
  });
}

export function drawNetwork({ nodes, edges, colour }: Network, viewport: Viewport): NetworkDrawing {
  const { em, width } = viewport;
  const maxSide = fitHeight(viewport, 26 * em);
  const spacing = Math.min(width, maxSide) / Math.sqrt(nodes.length);
  const hasEdgeLabels = edges.length <= maxLabelledEdges;
  type Edge = Network["edges"][number];
  const getThickness = ({ weight }: Edge) => 0.7 + weight * Math.min(0.55 * em, spacing / 4);
  const playedEdges = edges.filter(({ isPlayed }) => isPlayed);
  const midpointYs = edges.flatMap(({ route }) => route[1]?.[1] ?? []);
  const [top, bottom] = [Math.min(0, ...midpointYs), Math.max(1, ...midpointYs)];
  const height = Math.min(0.9 * width, maxSide);
  const hasNames = hasEdgeLabels && spacing > 4 * em && nodes.some(({ name }) => name);
  const hasNumbers = hasEdgeLabels && spacing > 5.5 * em;
  const radius = hasNumbers ? 0.7 * em : Math.min(em / 2.5, spacing / 6);
  const margin = (hasNames ? 2.4 : 1.2) * em;
  const frame = createFrame(
    { ...viewport, height },
    { margins: [margin, margin, margin, margin], x: [0, 1], y: [bottom, top] },
  );
  // Edges of equal width share one SVG path, since a graph may have thousands of edges.
  const drawEdges = (
    selectedEdges: Edge[],
    getWidth: (edge: Edge) => number,
    edgeColour: string,
    opacity?: number,
  ) => {
    const pathsByWidth = new Map<number, string>();
    for (const edge of selectedEdges) {
      const strokeWidth = Math.round(4 * getWidth(edge)) / 4;
      pathsByWidth.set(
        strokeWidth,
        (pathsByWidth.get(strokeWidth) ?? "") +
          ((hasEdgeLabels ? toCurvedPath : toStraightPath)(edge.route.map(frame.toPixels)) ?? ""),
      );
    }
    return [...pathsByWidth].map(([strokeWidth, d]) =>
      path(d, lineStyle, stroke(edgeColour, strokeWidth, opacity)),
    );
  };
  const nameBoxes = (hasNames ? nodes : []).map(({ x, y, name = "" }): Box & { name: string } => {
    const [xPixel, yPixel] = frame.toPixels([x, y]);
    const nameWidth = Math.min(0.6 * em * name.length, 7 * em);
    const clampedX = Math.max(nameWidth / 2, Math.min(width - nameWidth / 2, xPixel));
    return {
      name,
      centre: [clampedX, yPixel + (y > 0.5 ? 1.5 : -1.5) * em],
      size: [nameWidth, 1.2 * em],
    };
  });
  const nodeBoxes = (hasEdgeLabels ? nodes : []).map(
    ({ x, y }): Box => ({ centre: frame.toPixels([x, y]), size: [2 * radius, 2 * radius] }),
  );
  // The same size as the buttons that cover the labels.
  const labelSize: Point = [Math.max(2.7 * em, 24), Math.max(1.6 * em, 24)];
  const layOutLabels = (selectedEdges: Edge[]) =>
    positionLabels(
      selectedEdges.map(({ route }) => route.map(frame.toPixels)),
      labelSize,
      [...nodeBoxes, ...nameBoxes],
    ).flatMap((centre, index) =>
      centre ? { middle: centre, name: selectedEdges[index]?.label } : [],
    );
  const allLabels = layOutLabels(hasEdgeLabels ? edges : []);
  const allLabelsFit = allLabels.length === edges.length;
  const haloStyle = {
    ...stroke("var(--surface)", 4),
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  };
  // If not all labels fit, only the played edges are labelled.
  const labels = allLabelsFit || !hasEdgeLabels ? allLabels : layOutLabels(playedEdges);
  const drawing = createDrawing(frame, [
    drawEdges(
      edges.filter(({ isPlayed }) => !isPlayed),
      getThickness,
      "var(--edge)",
      0.7,
    ),
    drawEdges(playedEdges, () => Math.min(1.3 * em, spacing / 2), colour, 0.25),
    drawEdges(playedEdges, getThickness, colour),
    nodes.length <= 400 &&
      group(
        nodes.map(({ x, y }) => dot(frame.toPixels([x, y]), radius)),
        fill("var(--surface)"),
        stroke("var(--ink)"),
      ),
    hasNumbers &&
      nodes.map(({ x, y, documentIndex }) =>
        text(frame.toPixels([x, y]), `${documentIndex + 1}`, muted, {
          "font-size": clampFontSize(viewport, 0.75 * em),
        }),
      ),
    nameBoxes.map(({ centre, name }) => label(centre, name, 7, haloStyle, bold)),
    group(
      labels.map(({ middle, name = "" }) => text(middle, name)),
      haloStyle,
      { "font-size": clampFontSize(viewport, Math.min(em, spacing / 4.2)) },
    ),
  ]);
  return {
    ...drawing,
    labelPositions: allLabelsFit ? allLabels.map(({ middle }) => middle) : undefined,
  };
}
