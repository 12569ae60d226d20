import type { Drawing } from "../../charts/components/Chart.tsx";
import type { Point } from "../../charts/diagrams/plane.ts";
import { useLab } from "../../state/context.ts";
import { getValueAtPath, type Path } from "../../state/draft.ts";
import { createDragListeners } from "../../ui/drag.ts";

interface Props {
  name: string;
  /** Path of a pair of numbers in the draft. */
  path: Path;
  drawing: Drawing;
  axisLimit: number;
  /** Lets the caller freeze the axes during a drag. */
  onDragChange(isDragging: boolean): void;
}

const keyDirections: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/** Moves a point of the document, by dragging or by the arrow keys. */
export function Handle({ name, path, drawing, axisLimit, onDragChange }: Props) {
  const lab = useLab();
  const point = getValueAtPath(lab.draft.value, path);
  const [x, y] = Array.isArray(point) && point.length === 2 ? point : [];
  if (typeof x !== "number" || typeof y !== "number") return null;
  const resolution = 10 ** Math.floor(Math.log10(axisLimit / 50));
  const snapToGrid = (value: number) =>
    Number(
      (
        Math.round(Math.max(-axisLimit, Math.min(axisLimit, value)) / resolution) * resolution
      ).toPrecision(6),
    );
  const movePoint = (newPoint: Point) => lab.setValue(path, newPoint.map(snapToGrid));
  return (
    <button
      type="button"
      class="handle"
      style={{ left: `${drawing.x(x)}px`, top: `${drawing.y(y)}px` }}
      aria-label={`${name}, at ${x}, ${y}. The arrow keys move it.`}
      {...createDragListeners({
        onDragChange,
        onMove: (left, top) => movePoint([drawing.x.invert(left), drawing.y.invert(top)]),
        onEnd: () => lab.history.endGesture(),
      })}
      onKeyDown={(event) => {
        const direction = keyDirections[event.key];
        if (!direction) return;
        event.preventDefault();
        movePoint([x + 5 * resolution * direction[0], y + 5 * resolution * direction[1]]);
      }}
    />
  );
}
