// Fair scheduling: owners get equal worker time, however much work each has.
import type { Schedulable } from "./pool.ts";

// Time credit in ms for a new owner, so that a short job is scheduled first.
const newOwnerCreditMs = 100;
// A new owner waits for the slices in flight. More owners often follow, as during a drag, so slices
// last `short` ms for `shortPeriod` ms. Otherwise they last `long` ms, which has less overhead and
// spans a busy page's redraws.
const sliceMs = { short: 4, long: 25, shortPeriod: 2000 };

interface OwnerAccount {
  /** The owner's worker time in ms, on a virtual clock that all owners share. */
  virtualTimeMs: number;
  /** Each work item, with the part of its elapsed time that `virtualTimeMs` already includes. */
  work: Map<Schedulable, number>;
}

export class FairScheduler {
  private readonly accounts = new Map<object, OwnerAccount>();
  /** The time at which an owner was last added while others were active. */
  private lastJoinTimeMs = Number.NEGATIVE_INFINITY;

  get hasWork(): boolean {
    return this.getActiveAccounts().length > 0;
  }

  /** The maximum duration of the next slice. */
  get maxSliceMs(): number {
    return performance.now() - this.lastJoinTimeMs < sliceMs.shortPeriod
      ? sliceMs.short
      : sliceMs.long;
  }

  add(work: Schedulable, owner: object): void {
    const activeAccounts = this.getActiveAccounts();
    const account = this.accounts.get(owner) ?? { virtualTimeMs: 0, work: new Map() };
    if (!activeAccounts.includes(account)) {
      account.virtualTimeMs = (activeAccounts.at(-1)?.virtualTimeMs ?? 0) - newOwnerCreditMs;
      if (activeAccounts.length > 0) this.lastJoinTimeMs = performance.now();
    }
    account.work.set(work, work.elapsedMs);
    this.accounts.set(owner, account);
  }

  remove(work: Schedulable): void {
    for (const [owner, account] of this.accounts) {
      if (account.work.delete(work) && account.work.size === 0) this.accounts.delete(owner);
    }
  }

  /**
   * Returns each owner's work. Owners are sorted by ascending virtual time, and their work by
   * ascending progress.
   */
  getQueues(): Schedulable[][] {
    return this.getActiveAccounts().map(({ work }) =>
      [...work.keys()].sort((a, b) => a.progress - b.progress),
    );
  }

  private getActiveAccounts(): OwnerAccount[] {
    const accounts = [...this.accounts.values()];
    for (const account of accounts) {
      for (const [work, accountedMs] of account.work) {
        const { elapsedMs } = work;
        account.virtualTimeMs += elapsedMs - accountedMs;
        account.work.set(work, elapsedMs);
      }
    }
    return accounts
      .filter(({ work }) => [...work.keys()].some(({ isFinished }) => !isFinished))
      .sort((a, b) => a.virtualTimeMs - b.virtualTimeMs);
  }
}
