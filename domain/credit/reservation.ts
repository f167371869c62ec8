import { setTimeout as sleep } from 'node:timers/promises';
import type { MicroEur } from '../../schemas/credit/euros.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import type { Cost } from '../../store/credit/charges.ts';
import {
  addHold,
  dropHold,
  loadLedger,
  updateHold,
  type Hold,
  type Purpose,
} from '../../store/credit/ledgers.ts';
import { newId } from '../../store/ids.ts';
import { capsOn } from './caps.ts';
import { settleHold } from './settlement.ts';

/** After this long without a sign of life, a hold's worker counts as dead. */
const leaseMs = 20_000;
const renewalMs = 4000;
const firstLookMs = 50;
const longestLookMs = 1000;

/** A model call was given up before it was sent, and may be begun anew. */
export class NotSent extends Error {}

const leaseEnd = () => new Date(Date.now() + leaseMs);

/**
 * Holds the most that one model call can cost. A hold joins its workspace's line in one write, and counts
 * all that stand before it as spent. So calls in parallel cannot overspend, and need no lock.
 */
export class Reservation {
  private readonly hold: Hold;
  private renewal?: NodeJS.Timeout;
  private isOpen = false;

  constructor(
    /** Throws. */
    private readonly onCapReached: (interruption: Interruption) => Promise<unknown>,
    purpose: Purpose,
    amount: MicroEur,
  ) {
    this.hold = { id: newId('chg'), ...purpose, amount, isSent: false, expiresAt: leaseEnd() };
  }

  async take(cancelled: AbortSignal, check: () => Promise<void>): Promise<void> {
    const { hold } = this;
    this.isOpen = true;
    let ledger = await addHold(hold);
    this.renewal = setInterval(() => {
      updateHold(hold, { expiresAt: leaseEnd() }).catch(() => undefined);
    }, renewalMs);
    for (let pauseMs = firstLookMs; ; pauseMs = Math.min(pauseMs * 2, longestLookMs)) {
      const caps = await capsOn(hold, ledger);
      const reached = caps.find(({ left }) => hold.amount > left);
      if (reached) await this.onCapReached(reached.interruption);
      if (caps.every(({ left, ahead }) => hold.amount + ahead <= left)) break;
      // Those ahead will cost far less than they hold, so this is no reason to stop the run.
      await sleep(pauseMs, undefined, { signal: cancelled });
      ledger = await loadLedger(hold.workspace);
    }
    await check();
    if (!(await updateHold(hold, { expiresAt: leaseEnd(), isSent: true })))
      throw new NotSent('The reservation has run out.');
    hold.isSent = true;
  }

  settle(cost?: Cost): Promise<MicroEur> {
    // If this breaks off, the reservation stays, and the duty `credit` settles it.
    this.isOpen = false;
    return settleHold(this.hold, cost);
  }

  async release(): Promise<void> {
    clearInterval(this.renewal);
    if (this.isOpen) await dropHold(this.hold);
  }
}
