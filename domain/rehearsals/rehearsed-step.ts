import type { Scope } from '../../compiler/templates/render.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { withChange } from '../../store/runs/run-changes.ts';
import { nameInSlot, type FinishedStep, type RunChange, type RunRecord } from '../../store/runs/runs.ts';
import type { RunOwned } from '../../store/runs/values.ts';
import { ActiveStep } from '../runs/active-step.ts';
import { Unrecorded } from './unrecorded.ts';

/**
 * A step whose run exists only in memory. So nothing that finds runs in the database can list, announce,
 * retry, resume or signal it.
 */
export class RehearsedStep extends ActiveStep {
  finished?: FinishedStep;

  /** @param unknown The fields whose value the record does not tell, each with the cause. */
  constructor(
    run: RunRecord,
    plan: Plan,
    override readonly holder: RunOwned,
    private readonly unknown: Map<string, string>,
  ) {
    super(run, plan);
  }

  requireKnown(names: readonly string[]): void {
    for (const name of names) {
      const cause = this.unknown.get(name);
      if (cause) throw new Unrecorded(`It needs the field "${name}", ${cause}.`);
    }
  }

  override async scope(names: readonly string[], extra?: JsonObject): Promise<Scope> {
    this.requireKnown(names);
    return super.scope(names, extra);
  }

  override hold(change: RunChange, ...finished: FinishedStep[]): void {
    for (const path of Object.keys(change)) {
      const [, key] = /^fields\.(.+)$/.exec(path) ?? [];
      if (key) this.unknown.delete(nameInSlot(key));
    }
    this.finished ??= finished[0];
    this.run = withChange(this.run, change, finished);
  }

  protected override save(): Promise<void> {
    return Promise.resolve();
  }
}
