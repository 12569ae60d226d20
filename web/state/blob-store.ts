// Stores in IndexedDB the lists, tables and images that are too large for web storage. Each is
// stored once, under a key that identifies its content, however often the rest of the document is
// edited.
import type { StoredBlob, StoredBlobUse } from "./stored-schema.ts";

export interface BlobStore {
  /** Rejects where storage is forbidden or full. */
  put(blobs: Map<string, StoredBlob>): Promise<void>;
  get(key: string): Promise<StoredBlob | undefined>;
  /**
   * Deletes the blobs for which `isExpired` returns true. `usedAtMs` is the time of the blob's last
   * put().
   */
  prune(isExpired: (key: string, usedAtMs: number) => boolean): Promise<void>;
}

type ObjectStores = Record<"parts" | "uses", IDBObjectStore>;
const storeNames = ["parts", "uses"];

function awaitRequest<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function runTransaction<T>(
  databaseName: string,
  operation: (stores: ObjectStores) => Promise<T>,
): Promise<T> {
  const openRequest = indexedDB.open(databaseName, 2);
  openRequest.onupgradeneeded = () => {
    for (const storeName of [...openRequest.result.objectStoreNames])
      openRequest.result.deleteObjectStore(storeName);
    for (const storeName of storeNames) openRequest.result.createObjectStore(storeName);
  };
  const database = await awaitRequest(openRequest);
  const transaction = database.transaction(storeNames, "readwrite");
  database.close();
  const stores = Object.fromEntries(
    storeNames.map((storeName) => [storeName, transaction.objectStore(storeName)]),
  );
  const commitPromise = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return (await Promise.all([operation(stores as ObjectStores), commitPromise]))[0];
}

export const openIndexedDbBlobStore = (databaseName: string): BlobStore => ({
  put: (blobs) =>
    runTransaction(databaseName, async ({ parts, uses }) => {
      for (const [key, blob] of blobs) {
        uses.put({ key, usedAt: Date.now() } satisfies StoredBlobUse, key);
        if (!(await awaitRequest(parts.count(key)))) parts.put(blob, key);
      }
    }),
  get: (key) => runTransaction(databaseName, ({ parts }) => awaitRequest(parts.get(key))),
  prune: (isExpired) =>
    runTransaction(databaseName, async ({ parts, uses }) => {
      for (const { key, usedAt } of await awaitRequest<StoredBlobUse[]>(uses.getAll()))
        if (isExpired(key, usedAt)) for (const store of [parts, uses]) store.delete(key);
    }),
});
