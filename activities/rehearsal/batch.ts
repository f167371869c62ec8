import pLimit from 'p-limit';
import { stepMemory } from '../../capacity/budgets.ts';
import { asJob } from '../../capacity/memory.ts';
import { isOutage } from '../../domain/errors.ts';
import { judge } from '../../domain/rehearsals/compare.ts';
import { clearScratch } from '../../domain/rehearsals/deletion.ts';
import { enterRecorded } from '../../domain/rehearsals/first-fields.ts';
import { Recorder } from '../../domain/rehearsals/recording.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import type { WorkerServices } from '../../domain/services.ts';
import { parseJson, stringifyJson } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import type { Case } from '../../schemas/rehearsals/recording.ts';
import type { RehearsedRun } from '../../schemas/rehearsals/rehearsal.ts';
import { ownedBy } from '../../store/database.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findOpenItems, recordResult, type ItemRecord } from '../../store/rehearsals/items.ts';
import { findRehearsal, setRehearsalCheck } from '../../store/rehearsals/rehearsals.ts';
import { replay } from './replay.ts';
import type { Sitting } from './sitting.ts';

const itemsPerBatch = 40;
const itemsAtOnce = 4;
/** For all rehearsals of a worker together, so that they leave it to the real runs. */
const inWorker = pLimit(8);

type Judged = Omit<RehearsedRun, 'run' | 'number' | 'turns'>;

/** Replays the next items of a rehearsal. An item that is cut off starts over, and has changed nothing. */
export async function rehearseSome(
  services: WorkerServices,
  id: string,
  cancelled: AbortSignal,
): Promise<'more' | 'done'> {
  const rehearsal = await findRehearsal(id);
  if (!rehearsal) return 'done';
  const leftMs = rehearsal.createdAt.getTime() + limits.rehearsalMinutes * 60_000 - Date.now();
  const over = leftMs > 0 ? AbortSignal.any([cancelled, AbortSignal.timeout(leftMs)]) : AbortSignal.abort();
  const items = await findOpenItems(id, itemsPerBatch);
  const atOnce = pLimit(itemsAtOnce);
  const settled = await Promise.allSettled(
    items.map((item) => {
      const sitting: Sitting = {
        services,
        rehearsal,
        holder: { ...ownedBy(item), run: item._id },
        isCase: item.case !== undefined,
        over,
        turns: { reused: 0, asked: 0 },
        rejections: new Map(),
        runs: 0,
      };
      const settle = () => asJob(stepMemory, item, () => settleItem(sitting, item, cancelled));
      return atOnce(() => inWorker(settle));
    }),
  );
  for (const each of settled) if (each.status === 'rejected') throw each.reason;
  if (items.length === itemsPerBatch) return 'more';
  await setRehearsalCheck(id, null);
  return 'done';
}

async function settleItem(sitting: Sitting, item: ItemRecord, cancelled: AbortSignal): Promise<void> {
  const { run, number } = item;
  try {
    const judged = await judgeItem(sitting, item).catch((error: unknown): Judged => {
      if (cancelled.aborted || isOutage(error)) throw error;
      return { verdict: 'incomplete', changes: [], reason: reasonFor(sitting, error) };
    });
    await recordResult(item._id, stringifyJson({ run, number, ...judged, turns: sitting.turns }));
  } finally {
    // After a cancel, another worker may be at this item.
    if (!cancelled.aborted || !(await findRehearsal(item.rehearsal))) await clearScratch(item._id);
  }
}

function reasonFor({ over, services, rehearsal }: Sitting, error: unknown): string {
  if (error instanceof Unrecorded) return error.message;
  if (over.aborted) return `The rehearsal's ${limits.rehearsalMinutes} minutes were up. Rehearse fewer runs.`;
  services.log.error({ rehearsal: rehearsal._id, err: error }, 'The rehearsal of a run broke off.');
  return "The rehearsal of this run broke off. The worker's log has the cause.";
}

async function judgeItem(sitting: Sitting, item: ItemRecord): Promise<Judged> {
  sitting.over.throwIfAborted();
  const given = item.case === undefined ? undefined : (parseJson(item.case) as unknown as Case);
  const before = given ?? (await new Recorder().record(item.run));
  const { fields, unknown } = await enterRecorded(await loadPlan(item.plan), before);
  const replayed = await replay(sitting, {
    given: { ...ownedBy(item), viewers: [], plan: item.plan, version: null, input: {}, fields, files: [] },
    before,
    at: before.steps[0]?.at ?? before.end.at,
    unknown,
  });
  const judged = judge(replayed);
  if (!given || !sitting.rehearsal.accept || replayed.stop !== undefined) return judged;
  const renewed = { format: given.format, ...replayed.after, item: given.item, tools: given.tools };
  if (Buffer.byteLength(stringifyJson(renewed)) <= limits.caseBytes) return { ...judged, case: renewed };
  return {
    ...judged,
    reason: `The new case would be larger than the limit of ${describeBytes(limits.caseBytes)}.`,
  };
}
