import { api, body } from "./client";
import { randomKey } from "./idempotency";
import { meQuery, queryClient } from "./queries";

const STORE = "first-visit";
const ENTRY = "key";
const KEY_LIFETIME_MS = 60_000;

interface SharedKey {
  key: string;
  madeAt: number;
}

/** Runs one read-write transaction. IndexedDB runs these one at a time across all tabs. */
function transact(work: (store: IDBObjectStore) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error("IndexedDB is unavailable."));
    const opening = indexedDB.open("forkyard", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = fail;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, "readwrite");
      transaction.oncomplete = () => resolve();
      transaction.onabort = fail;
      work(transaction.objectStore(STORE));
      opening.result.close();
    };
  });
}

/** The idempotency key that all tabs of this browser use for their first visit. */
async function agreeOnKey(): Promise<string> {
  let shared: SharedKey = { key: randomKey(), madeAt: Date.now() };
  await transact((store) => {
    const reading = store.get(ENTRY) as IDBRequest<SharedKey | undefined>;
    reading.onsuccess = () => {
      const found = reading.result;
      if (found && Date.now() - found.madeAt < KEY_LIFETIME_MS) shared = found;
      else store.put(shared, ENTRY);
    };
  }).catch(() => undefined); // With storage blocked, this tab goes alone.
  return shared.key;
}

/** Makes sure that this browser holds a visitor's cookie: the same one, however many tabs ask. */
export async function ensureVisitor(): Promise<void> {
  // The server keeps the visitor of a valid cookie, so asking again does no harm.
  const key = await agreeOnKey();
  await body(api.POST("/api/v1/visitors", { headers: { "Idempotency-Key": key } }));
  // The key would fetch the token again, so it isn't left lying in storage.
  await transact((store) => store.delete(ENTRY)).catch(() => undefined);
  void queryClient.invalidateQueries({ queryKey: meQuery.queryKey });
}
