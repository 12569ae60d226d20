import { computed, signal } from "@preact/signals";
import { createStoredSignal } from "./stored-signal.ts";

const darkModeQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkModeQuery.matches);
darkModeQuery.addEventListener("change", () => (systemIsDark.value = darkModeQuery.matches));

const themePreference = createStoredSignal("theme");

export const theme = computed(() =>
  (themePreference.value ? themePreference.value === "dark" : systemIsDark.value)
    ? "dark"
    : "light",
);

/** Toggling back to the system's theme clears the preference. */
export function toggleTheme(): void {
  const willBeDark = theme.value === "light";
  themePreference.value = willBeDark === systemIsDark.value ? "" : willBeDark ? "dark" : "light";
}
