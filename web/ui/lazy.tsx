import { signal } from "@preact/signals";
import type { ComponentChildren, ComponentType, FunctionComponent } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { getErrorMessage } from "../engine/util/errors.ts";
import { toSentence } from "./format.ts";

/** A component that loads when it is first shown: `lazy(async () => (await import("./X.tsx")).X)`. */
export function lazy<Props extends object>(
  loadComponent: () => Promise<ComponentType<Props>>,
  fallback?: ComponentChildren,
): FunctionComponent<Props> {
  const loadedComponent = signal<ComponentType<Props> | undefined>(undefined);
  const loadError = signal("");
  function startLoading() {
    if (loadedComponent.peek()) return;
    loadError.value = "";
    loadComponent().then(
      (component) => (loadedComponent.value = component),
      (error) => (loadError.value = getErrorMessage(error)),
    );
  }
  return (props) => {
    useLayoutEffect(startLoading, []);
    const Component = loadedComponent.value;
    if (Component) return <Component {...props} />;
    if (!loadError.value) return fallback;
    return (
      <div class="notice bad">
        <p role="alert">{toSentence(`The file ${loadError.value}`)}</p>
        <button type="button" onClick={startLoading}>
          Try again
        </button>
      </div>
    );
  };
}
