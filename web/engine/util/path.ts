// Paths to the values in a document.
import { asRecord } from "./json-access.ts";

export type Path = readonly (string | number)[];

/** Formats a path as in the core's errors: `policies[2].c`. */
export function formatPath(path: Path): string {
  return path
    .map((segment, index) =>
      typeof segment === "number" ? `[${segment}]` : index > 0 ? `.${segment}` : segment,
    )
    .join("");
}

/** The inverse of formatPath(). */
export function parsePath(text: string): Path {
  return (text.match(/[^.[\]]+/g) ?? []).map((segment) =>
    /^\d+$/.test(segment) ? Number(segment) : segment,
  );
}

export function getValueAtPath(root: unknown, path: Path): unknown {
  return path.reduce<unknown>((value, segment) => asRecord(value)[segment], root);
}

/** A copy with one value replaced. `undefined` removes a key. */
export function withValue<T>(root: T, [segment, ...remainingPath]: Path, value: unknown): T {
  if (segment === undefined) return value as T;
  const copy = asRecord(Array.isArray(root) ? [...root] : { ...asRecord(root) });
  copy[segment] = withValue(copy[segment], remainingPath, value);
  if (copy[segment] === undefined) delete copy[segment];
  return copy as T;
}
