import { changeRun, type FinishedStep, type RunChange, type RunRecord } from '../../store/runs/runs.ts';

/** The run as a change leaves it, but for its revision. */
export function withChange(before: RunRecord, change: RunChange, finished?: FinishedStep): RunRecord {
  const run = { ...before, fields: { ...before.fields }, visits: { ...before.visits } };
  for (const [path, value] of Object.entries(change)) {
    const [, part, key] = /^(fields|visits)\.(.+)$/.exec(path) ?? [];
    if (key === undefined) Object.assign(run, { [path]: value });
    else Object.assign(part === 'fields' ? run.fields : run.visits, { [key]: value });
  }
  if (finished) run.position++;
  return run;
}

interface Held {
  change: RunChange;
  finished: FinishedStep[];
}

/** After this, whoever watches the run should see where it really is. */
const longestHoldMs = 100;

/** Gathers one activity's changes of a run, so that several are stored by one compare-and-set. */
export class RunWriter {
  /** When the record was last known to be the stored one. */
  checkedAt = Date.now();
  private stored: RunRecord;
  private held?: Held;
  private timer?: NodeJS.Timeout;
  /** Writes go out one after another, and none after one that has failed. */
  private lastWrite = Promise.resolve(true);

  constructor(public run: RunRecord) {
    this.stored = run;
  }

  get isSaved(): boolean {
    return this.run === this.stored;
  }

  hold(change: RunChange, finished?: FinishedStep): void {
    const { change: earlier = {}, finished: before = [] } = this.held ?? {};
    this.held = { change: { ...earlier, ...change }, finished: finished ? [...before, finished] : before };
    this.run = withChange(this.run, change, finished);
    // The next `save` reports its failure.
    this.timer ??= setTimeout(() => void this.write(true).catch(() => undefined), longestHoldMs);
  }

  /** False if someone else changed the run first. */
  async save({ isProvisional }: { isProvisional: boolean }): Promise<boolean> {
    if (!(await this.write(isProvisional))) return false;
    this.run = this.stored;
    return true;
  }

  private write(isProvisional: boolean): Promise<boolean> {
    const { held } = this;
    clearTimeout(this.timer);
    this.timer = this.held = undefined;
    if (held) this.lastWrite = this.lastWrite.then((isOurs) => isOurs && this.store(held, isProvisional));
    return this.lastWrite;
  }

  private async store({ change, finished }: Held, isProvisional: boolean): Promise<boolean> {
    const changed = await changeRun(this.stored, change, finished, isProvisional);
    if (!changed) return false;
    this.stored = changed;
    this.checkedAt = Date.now();
    return true;
  }
}
