// Typed access to values whose shape is unknown, such as parsed JSON or a field of a draft.

/** `value` if it is an object or an array; otherwise an empty object. */
export function asRecord(value: unknown): Record<PropertyKey, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<PropertyKey, unknown>) : {};
}

/** `value` if it is an array; otherwise an empty array. */
export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The `kind` of `value`, if it is an object whose `kind` is a string. */
export function getKind(value: unknown): string | undefined {
  const { kind } = asRecord(value);
  return typeof kind === "string" ? kind : undefined;
}

type KeyOfUnion<Union> = Union extends unknown ? keyof Union : never;

type ValueOfUnion<Union, Key> = Union extends unknown ? Union[Key & keyof Union] : never;

/** One object type in which each field of any member of `Union` is optional. */
export type MergedUnion<Union> = { [Key in KeyOfUnion<Union>]?: ValueOfUnion<Union, Key> };

/** Returns `value`, typed so that a field that only some kinds have can be read without narrowing. */
export function asMergedUnion<Union extends object>(value: Union): MergedUnion<Union> {
  return value as MergedUnion<Union>;
}
