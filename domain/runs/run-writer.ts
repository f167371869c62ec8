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

/** Gathers one activity's changes of a run, so that several are stored by one compare-and-set. */
export class RunWriter {
  /** When the record was last known to be the stored one. */
  checkedAt = Date.now();
  private stored: RunRecord;
  private held?: { change: RunChange; finished: FinishedStep[] };

  constructor(public run: RunRecord) {
    this.stored = run;
  }

  get holdsChanges(): boolean {
    return this.held !== undefined;
  }

  hold(change: RunChange, finished?: FinishedStep): void {
    const { change: earlier = {}, finished: before = [] } = this.held ?? {};
    this.held = { change: { ...earlier, ...change }, finished: finished ? [...before, finished] : before };
    this.run = withChange(this.run, change, finished);
  }

  /** False if someone else changed the run first. */
  async save({ isProvisional }: { isProvisional: boolean }): Promise<boolean> {
    if (!this.held) return true;
    const changed = await changeRun(this.stored, this.held.change, this.held.finished, isProvisional);
    if (!changed) return false;
    this.run = this.stored = changed;
    this.held = undefined;
    this.checkedAt = Date.now();
    return true;
  }
}
