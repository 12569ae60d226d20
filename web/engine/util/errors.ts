/** Plain text; the name of a key or a kind; or a path from the document's root. */
export interface ReasonPart {
  kind: "text" | "name" | "path";
  text: string;
}

/** Structured data for formatting an error or selecting an automatic fix. */
export interface ErrorDetails {
  /** The reason, split into parts. */
  parts?: ReasonPart[];
  code?: "too-few-rows" | "outside-structure";
  /** The limit that was exceeded, such as a table's row count. */
  limit?: number;
}

/** A validation error in an experiment document. */
export class DocumentError extends Error {
  override name = "DocumentError";
  readonly parts: ReasonPart[];
  readonly code: ErrorDetails["code"];
  readonly limit: ErrorDetails["limit"];

  /**
   * @param path The field, such as `policies[2].c`; empty for the whole document.
   * @param reason What is wrong with it, such as `must be a number, not "x"`.
   */
  constructor(
    readonly path: string,
    readonly reason: string,
    { parts, code, limit }: ErrorDetails = {},
  ) {
    super(`${path || "The document"} ${reason}`);
    this.parts = parts ?? [{ kind: "text", text: reason }];
    this.code = code;
    this.limit = limit;
  }
}

/** An error in a data table. */
export class DataError extends Error {
  override name = "DataError";
}

/** The engine was closed, so the failed work is not retried. */
export class EngineClosedError extends Error {}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
