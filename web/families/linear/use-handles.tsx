import { useState } from "preact/hooks";
import type { Drawing } from "../../charts/components/Chart.tsx";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { asMergedUnion } from "../../engine/util/json-access.ts";
import { useIsControlEnabled } from "../../state/controls.ts";
import { Handle } from "./Handle.tsx";

const maxHandleCount = 24;

/**
 * Handles that drag the actions in the plane, and θ if `showsTheta`. The returned `axisLimit` is
 * `preferredLimit`, except that it is frozen during a drag.
 */
export function useHandles(
  validatedExperiment: ValidatedExperiment,
  dimension: number,
  preferredLimit: number,
  showsTheta: boolean,
) {
  const [frozenLimit, setFrozenLimit] = useState<number>();
  const axisLimit = frozenLimit ?? preferredLimit;
  const { actions, theta } = asMergedUnion(validatedExperiment.experiment.environment);
  const canDrag = useIsControlEnabled("environment") && dimension === 2;
  const dragsActions = canDrag && Array.isArray(actions) && actions.length <= maxHandleCount;
  const dragsTheta = canDrag && theta !== undefined;
  const renderHandles = (drawing: Drawing) => {
    const sharedProps = {
      drawing,
      axisLimit,
      onDragChange: (isDragging: boolean) => setFrozenLimit(isDragging ? axisLimit : undefined),
    };
    return [
      ...(dragsActions ? actions : []).map((_, arm) => (
        <Handle
          key={arm}
          name={`Action ${arm + 1}`}
          path={["environment", "actions", arm]}
          {...sharedProps}
        />
      )),
      dragsTheta && showsTheta && (
        <Handle key="theta" name="True θ" path={["environment", "theta"]} {...sharedProps} />
      ),
    ];
  };
  return { axisLimit, dragsActions, dragsTheta, renderHandles };
}
