import { computed, signal } from "@preact/signals";

const maxUndoSteps = 200;
// Limits the total count of numbers, so that fewer steps are retained if each is large.
const maxStoredNumbers = 4e6;
const minUndoSteps = 3;

export interface UndoStacks<T> {
  past: T[];
  future: T[];
}

/** Undo and redo stacks. Changes with the same `gesture`, such as one drag, form one step. */
export class UndoHistory<T> {
  readonly stacks = signal<UndoStacks<T>>({ past: [], future: [] });
  private gesture?: string;

  readonly canUndo = computed(() => this.stacks.value.past.length > 0);
  readonly canRedo = computed(() => this.stacks.value.future.length > 0);

  constructor(private readonly countNumbers: (state: T) => number) {}

  /** Call before `currentState` is replaced. Returns false if the change continues a gesture. */
  record(currentState: T, gesture?: string): boolean {
    if (gesture !== undefined && gesture === this.gesture) return false;
    const stepLimit = Math.max(
      minUndoSteps,
      Math.min(maxUndoSteps, maxStoredNumbers / this.countNumbers(currentState)),
    );
    this.stacks.value = {
      past: [...this.stacks.value.past, currentState].slice(-stepLimit),
      future: [],
    };
    this.gesture = gesture;
    return true;
  }

  endGesture(): void {
    this.gesture = undefined;
  }

  replace(stacks: UndoStacks<T> = { past: [], future: [] }): void {
    this.stacks.value = stacks;
    this.endGesture();
  }

  /** Returns the state that should replace `currentState`, or undefined if the stack is empty. */
  move(direction: "undo" | "redo", currentState: T): T | undefined {
    const { past, future } = this.stacks.value;
    const targetState = (direction === "undo" ? past : future).at(-1);
    if (targetState === undefined) return undefined;
    this.replace(
      direction === "undo"
        ? { past: past.slice(0, -1), future: [...future, currentState] }
        : { past: [...past, currentState], future: future.slice(0, -1) },
    );
    return targetState;
  }
}
