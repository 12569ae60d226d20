import { useEffect, useState } from "preact/hooks";

/**
 * Returns the reason why a menu entry is disabled, or undefined if it is enabled. A call may be
 * slow, so calls are batched in time slices of `sliceMs`.
 */
export type GetDisabledReason = (value: string) => string | undefined;
export type DisabledReasons = Record<string, string | undefined>;

const sliceMs = 40;

/**
 * The disabled reasons of a menu's `values`. They are computed only between start() and stop(), in
 * time slices that keep the page responsive. start() recomputes them if `getDisabledReason` has
 * changed.
 */
export function useDisabledReasons(values: string[], getDisabledReason?: GetDisabledReason) {
  const [state, setState] = useState<{
    source?: GetDisabledReason;
    disabledReasons: DisabledReasons;
  }>();

  function computeSlice(computedReasons: DisabledReasons) {
    const disabledReasons = { ...computedReasons };
    const deadlineMs = performance.now() + sliceMs;
    for (const value of values) {
      if (!(value in disabledReasons) && performance.now() < deadlineMs)
        disabledReasons[value] = getDisabledReason?.(value);
    }
    setState({ source: getDisabledReason, disabledReasons });
  }

  useEffect(() => {
    if (!state?.source || values.every((value) => value in state.disabledReasons)) return undefined;
    const timeoutId = setTimeout(() => computeSlice(state.disabledReasons));
    return () => clearTimeout(timeoutId);
  }, [state]);

  return {
    disabledReasons: state?.disabledReasons ?? {},
    start(): void {
      if (getDisabledReason && state?.source !== getDisabledReason) computeSlice({});
    },
    stop: () => setState(undefined),
    /** Checks `value` immediately, since its time slice may not have run yet. */
    isDisabled(value: string): boolean {
      const reason = getDisabledReason?.(value);
      if (reason)
        setState({ ...state, disabledReasons: { ...state?.disabledReasons, [value]: reason } });
      return reason !== undefined;
    },
  };
}
