// Validates a document on this thread or on a worker. Validating a sweep point returns only a
// RunSpecification.

import type { ValidatedExperiment } from "../experiment/types.ts";
import { type Core, unwrapResult } from "../wasm/core.ts";
import {
  CoreTableCache,
  deserialiseFromCore,
  findReferencedTables,
  serialiseForCore,
} from "../wasm/large-tables.ts";
import type { WorkerClient } from "./worker-client.ts";

export type ValidationMethod = "check" | "checkPoint";

/** True if validating this serialised document would take longer than one animation frame. */
export const isLongDocument = (text: string) => text.length > 100_000;

const tableCaches = new WeakMap<Core, CoreTableCache>();

/** A document that has been serialised for validation by a core. */
export class ValidationRequest {
  readonly text: string;
  /**
   * Strong references, since the tables of a document that was passed as text have no other owner.
   */
  private readonly tables: ReturnType<typeof findReferencedTables>;

  /** Takes a document or its JSON text. */
  constructor(
    document: object | string,
    private readonly method: ValidationMethod = "check",
  ) {
    this.text = serialiseForCore(document);
    this.tables = findReferencedTables(this.text);
  }

  validateLocally(core: Core): ValidatedExperiment {
    const tableCache =
      tableCaches.get(core) ??
      new CoreTableCache((...tableArgs) => unwrapResult(core.storeTable(...tableArgs)));
    tableCaches.set(core, tableCache);
    return deserialiseFromCore(
      unwrapResult(core[this.method](tableCache.storeReferencedTables(this.text))),
      this.tables,
    );
  }

  /** Rejects if the worker dies. A validation error is thrown by `read`. */
  async validateOnWorker(
    worker: WorkerClient,
  ): Promise<{ read(): ValidatedExperiment; elapsedMs: number }> {
    const { result, elapsedMs } = await worker.call("check", this.method, { document: this.text });
    return { read: () => deserialiseFromCore(unwrapResult(result), this.tables), elapsedMs };
  }
}
