import { focusElement } from "./use-focus-recovery.ts";

/** The first Tab stops of a page. `targets` maps each link's name to its target's selector. */
export function SkipLinks({ targets }: { targets: Record<string, string> }) {
  // The URL fragment holds the experiment, so it must not change.
  const skipToTarget = (event: Event, selector: string) => {
    event.preventDefault();
    const target = document.querySelector<HTMLElement>(selector) ?? document.querySelector("main");
    if (target) focusElement(target);
  };
  return (
    <nav class="skip-links" aria-label="Skip">
      {Object.entries(targets).map(([name, selector]) => (
        <a
          key={name}
          class="button"
          href={location.href}
          onClick={(event) => skipToTarget(event, selector)}
        >
          Skip to {name}
        </a>
      ))}
    </nav>
  );
}
