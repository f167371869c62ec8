import { setTimeout as sleep } from 'node:timers/promises';
import type { MicroEur } from '../../schemas/credit/euros.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import type { Cost } from '../../store/credit/charges.ts';
import {
  addReservation,
  dropReservation,
  loadLedger,
  updateReservation,
  type ReservationRecord,
  type Purpose,
} from '../../store/credit/ledgers.ts';
import { newId } from '../../store/ids.ts';
import { capsOn } from './caps.ts';
import { settleReservation } from './settlement.ts';

/** After this long without a sign of life, a reservation's worker counts as dead. */
const leaseMs = 20_000;
const renewalMs = 4000;
const firstLookMs = 50;
const longestLookMs = 1000;

/** A model call was given up before it was sent, and may be begun anew. */
export class NotSent extends Error {}

const leaseEnd = () => new Date(Date.now() + leaseMs);

/**
 * Reserves the most that one model call can cost. A reservation joins its workspace's queue in one write, and
 * counts all that stand before it as spent. So calls in parallel cannot overspend, and need no lock.
 */
export class Reservation {
  private readonly record: ReservationRecord;
  private renewal?: NodeJS.Timeout;
  private isOpen = false;

  constructor(
    /** Throws. */
    private readonly onCapReached: (interruption: Interruption) => Promise<unknown>,
    purpose: Purpose,
    amount: MicroEur,
  ) {
    this.record = { id: newId('chg'), ...purpose, amount, isSent: false, expiresAt: leaseEnd() };
  }

  async take(cancelled: AbortSignal, check: () => Promise<void>): Promise<void> {
    const { record } = this;
    this.isOpen = true;
    let ledger = await addReservation(record);
    this.renewal = setInterval(() => {
      updateReservation(record, { expiresAt: leaseEnd() }).catch(() => undefined);
    }, renewalMs);
    for (let pauseMs = firstLookMs; ; pauseMs = Math.min(pauseMs * 2, longestLookMs)) {
      const caps = await capsOn(record, ledger);
      const reached = caps.find(({ left }) => record.amount > left);
      if (reached) await this.onCapReached(reached.interruption);
      if (caps.every(({ left, ahead }) => record.amount + ahead <= left)) break;
      // Those ahead will cost far less than they have reserved, so this is no reason to stop the run.
      await sleep(pauseMs, undefined, { signal: cancelled });
      ledger = await loadLedger(record.workspace);
    }
    await check();
    if (!(await updateReservation(record, { expiresAt: leaseEnd(), isSent: true })))
      throw new NotSent('The reservation has run out.');
    record.isSent = true;
  }

  settle(cost?: Cost): Promise<MicroEur> {
    // If this breaks off, the reservation stays, and the duty `credit` settles it.
    this.isOpen = false;
    return settleReservation(this.record, cost);
  }

  async release(): Promise<void> {
    clearInterval(this.renewal);
    if (this.isOpen) await dropReservation(this.record);
  }
}
