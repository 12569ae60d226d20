// Strict readers for JSON that the core does not validate. Each throws a DocumentError that names
// the field.
import { DocumentError } from "../util/errors.ts";

export const joinPath = (path: string, key: string) =>
  path && key ? `${path}.${key}` : path || key;

function throwValidationError(path: string, expectedText: string, value: unknown): never {
  if (value === undefined) throw new DocumentError(path, "is missing");
  throw new DocumentError(
    path,
    `must be ${expectedText}, not ${JSON.stringify(value).slice(0, 40)}`,
  );
}

/** If `allowedKeys` is omitted, any key is allowed. */
export function readObject(
  path: string,
  value: unknown,
  allowedKeys?: string[],
): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throwValidationError(path, "an object", value);
  const unknownKey = allowedKeys && Object.keys(value).find((key) => !allowedKeys.includes(key));
  if (allowedKeys && unknownKey !== undefined)
    throw new DocumentError(
      joinPath(path, unknownKey),
      `is unknown; use ${allowedKeys.join(", ")}`,
    );
  return value as Record<string, unknown>;
}

export function readList<T>(
  path: string,
  value: unknown,
  readItem: (path: string, item: unknown) => T,
  minCount = 0,
): T[] {
  const maxCount = 64;
  if (!Array.isArray(value) || value.length < minCount || value.length > maxCount)
    throwValidationError(path, `a list of ${minCount} to ${maxCount} entries`, value);
  return value.map((item, index) => readItem(`${path}[${index}]`, item));
}

export function readString(path: string, value: unknown, maxLength = 200): string {
  if (typeof value === "string" && value.trim() && value.length <= maxLength) return value;
  throwValidationError(path, `a text of 1 to ${maxLength} characters`, value);
}

export function readNumber(
  path: string,
  value: unknown,
  minValue: number,
  maxValue: number,
): number {
  if (typeof value === "number" && value >= minValue && value <= maxValue) return value;
  throwValidationError(path, `a number from ${minValue} to ${maxValue}`, value);
}
