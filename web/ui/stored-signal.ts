import { effect, type Signal, signal } from "@preact/signals";

/** A signal that is persisted in localStorage, except in a sandbox, where storage access throws. */
export function createStoredSignal(name: string): Signal<string> {
  const key = `regret-lab:${name}`;
  const textSignal = signal("");
  try {
    textSignal.value = localStorage.getItem(key) ?? "";
    effect(() =>
      textSignal.value ? localStorage.setItem(key, textSignal.value) : localStorage.removeItem(key),
    );
  } catch {}
  return textSignal;
}
