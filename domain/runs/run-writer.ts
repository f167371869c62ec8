import { setImmediate as nextTurn } from 'node:timers/promises';
import { changeJointly, type JointChange, type JointResult } from '../../store/runs/joint-change.ts';
import type { JournalRecord } from '../../store/runs/journal.ts';
import { withChange } from '../../store/runs/run-changes.ts';
import type { FinishedStep, RunChange, RunRecord } from '../../store/runs/runs.ts';
import { insertClaim, recordEnd, type EndedWrite, type WriteRecord } from '../../store/runs/writes.ts';
import { throughOutage } from '../outages.ts';

type Held = Pick<JointChange, 'change' | 'finished' | 'entries'>;

/**
 * - `lost`: nothing was claimed.
 * - `overtaken`: it is claimed, but someone else changed the run first.
 * - `confirmed`: after the claim, the run was found as this activity knows it, and both are on disk.
 * - `unconfirmed`: the claim is on disk, and the run was not looked at.
 */
export type ClaimResult = 'lost' | 'overtaken' | 'confirmed' | 'unconfirmed';

/** After this, whoever watches the run should see where it really is. */
const longestHoldMs = 100;

const record = (write?: EndedWrite) => write && throughOutage(() => recordEnd(write, write.end));

/** Gathers one activity's changes of a run, so that several are stored by one compare-and-set. */
export class RunWriter {
  private held?: Held;
  private ended?: EndedWrite;
  private timer?: NodeJS.Timeout;
  /** Writes go out one after another, and none after one that has failed. */
  private lastWrite: Promise<JointResult>;

  constructor(public run: RunRecord) {
    this.lastWrite = Promise.resolve({ run });
  }

  hold(change: RunChange, ...finished: FinishedStep[]): void {
    const held = this.holding();
    Object.assign(held.change, change);
    held.finished.push(...finished);
    this.run = withChange(this.run, change, finished);
  }

  /** If the journal has its key by then, nothing that was held after it is stored. */
  holdEntry(entry: JournalRecord): void {
    this.holding().entries.push(entry);
  }

  /**
   * A write's end shares the command of a change that is saved in this turn of the event loop, and else
   * goes alone right after it. No later change passes it. Settles once it has been stored or given up.
   */
  async holdEnd(ended: EndedWrite): Promise<void> {
    this.ended = ended;
    await nextTurn();
    this.storeEndAlone();
    // The next `save` reports its failure.
    await this.lastWrite.catch(() => undefined);
  }

  /** False if someone else changed the run first. */
  async save({ isProvisional }: { isProvisional: boolean }): Promise<boolean> {
    return this.adopt(await this.write({ isProvisional }));
  }

  /** Stores the claim, together with what is held. */
  async claim(claim: WriteRecord): Promise<ClaimResult> {
    if (this.held && claim.attempt === 1) {
      const result = await this.write({ claim });
      return this.adopt(result) ? 'confirmed' : result.isClaimed ? 'overtaken' : 'lost';
    }
    const isClaimed = (await this.save({ isProvisional: true })) && (await insertClaim(claim));
    return isClaimed ? 'unconfirmed' : 'lost';
  }

  private adopt({ run }: JointResult): boolean {
    this.run = run ?? this.run;
    return run !== null;
  }

  private holding(): Held {
    // The next `save` reports its failure.
    this.timer ??= setTimeout(
      () => void this.write({ isProvisional: true }).catch(() => undefined),
      longestHoldMs,
    );
    return (this.held ??= { change: {}, finished: [], entries: [] });
  }

  private storeEndAlone(): void {
    const { ended } = this;
    this.ended = undefined;
    if (ended) this.lastWrite = this.lastWrite.finally(() => record(ended));
  }

  private write(terms: Pick<JointChange, 'isProvisional' | 'claim'>): Promise<JointResult> {
    if (terms.isProvisional || !this.held) this.storeEndAlone();
    const { held, ended } = this;
    clearTimeout(this.timer);
    this.timer = this.held = this.ended = undefined;
    if (held) this.lastWrite = this.store(this.lastWrite, { ...held, ...terms, ended });
    return this.lastWrite;
  }

  private async store(before: Promise<JointResult>, joint: JointChange): Promise<JointResult> {
    let result: JointResult = { run: null };
    try {
      const { run } = await before;
      if (run) result = await changeJointly(run, joint);
      return result;
    } finally {
      // A success counts whatever has become of the run.
      if (!result.run) await record(joint.ended);
    }
  }
}
