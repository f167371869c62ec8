import type { JsonObject } from '../../schemas/json.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import { DiskFull, ownedBy } from '../../store/database.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { requireRoom } from '../../store/disk.ts';
import { newId } from '../../store/ids.ts';
import { insertNumberedRun } from '../../store/runs/numbers.ts';
import { slot, type RunRecord, type RunWithSteps } from '../../store/runs/runs.ts';
import { removeValuesOf, storeValue, type RunOwned } from '../../store/runs/values.ts';
import { storeFields } from './fields.ts';
import { checkSoon } from './follow-up.ts';
import { handOver } from './handover.ts';

export interface NewRun extends Pick<
  RunRecord,
  'workspace' | 'owner' | 'viewers' | 'plan' | 'version' | 'files' | 'idempotencyKey' | 'chat' | 'awaitedBy'
> {
  /** For a child. */
  parent?: RunRecord['parent'];
  restored?: boolean;
  checkAt?: Date;
  createdAt?: Date;
  input: JsonObject;
  fields: Fields;
}

/** About what a run's records take in MongoDB and Temporal, without its values. */
const bytesPerRun = 4096;

/** A run at its beginning. Its large values are stored under `holder`. */
export async function unnumberedRun(
  id: string,
  { input, fields, ...given }: NewRun,
  holder: RunOwned = { ...ownedBy(given), run: id },
): Promise<Omit<RunWithSteps, 'number'>> {
  const { key, trigger, steps } = (await loadPlan(given.plan)).workflow;
  const firstStep = trigger.responsibility ? null : (steps[0]?.id ?? null);
  const purpose = given.parent ? 'open run' : 'new work';
  await requireRoom(given.workspace, bytesPerRun, purpose);
  const createdAt = new Date();
  return {
    _id: id,
    workflow: key,
    status: 'queued',
    attempt: 1,
    revision: 1,
    position: 0,
    current: { step: firstStep, visit: 1, tries: 1, startedAt: createdAt },
    steps: [],
    visits: firstStep === null ? {} : { [slot(firstStep)]: 1 },
    input: await storeValue(input, holder, purpose),
    fields: Object.fromEntries(await storeFields(fields, holder, purpose)),
    error: null,
    costMicroEur: 0,
    waiting: null,
    decided: null,
    setbacks: null,
    checkAt: checkSoon(),
    createdAt,
    endedAt: null,
    ...given,
  };
}

/** Stores a run, unless one has its idempotency key. The relay starts it if the caller does not. */
export async function createRun(given: NewRun): Promise<{ run: RunRecord; isNew: boolean }> {
  const id = newId('run');
  const unnumbered = await unnumberedRun(id, given).catch(async (error: unknown) => {
    // Some of its values may have found room.
    if (error instanceof DiskFull) await removeValuesOf(id);
    throw error;
  });
  const run = await insertNumberedRun(unnumbered);
  const isNew = run._id === id;
  if (isNew) handOver(run, await loadPlan(run.plan));
  else await removeValuesOf(id);
  return { run, isNew };
}
