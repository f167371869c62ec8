import pLimit from 'p-limit';
import { stepMemory } from '../capacity/budgets.ts';
import { asJob } from '../capacity/memory.ts';
import { isOutage } from '../domain/errors.ts';
import { storedArchive } from '../domain/rehearsals/archive.ts';
import { judge } from '../domain/rehearsals/compare.ts';
import { byEnglish, withMessages } from '../domain/rehearsals/messages.ts';
import { Recorder } from '../domain/rehearsals/recording.ts';
import { withDraftNames } from '../domain/rehearsals/renames.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import type { WorkerServices } from '../domain/services.ts';
import { parseJson, stringifyJson } from '../schemas/json.ts';
import { describeBytes, limits } from '../schemas/limits.ts';
import { phrase, type Phrase } from '../schemas/phrase.ts';
import type { Case } from '../schemas/rehearsals/recording.ts';
import type { RehearsedRun } from '../schemas/rehearsals/rehearsal.ts';
import { ownedBy } from '../store/database.ts';
import { findOpenItems, recordResult, type ItemRecord } from '../store/rehearsals/items.ts';
import { findRehearsal, setRehearsalCheck, type RehearsalRecord } from '../store/rehearsals/rehearsals.ts';
import { livePortsOf } from './live.ts';
import { replay } from './replay.ts';
import type { Terms } from './terms.ts';

const itemsPerBatch = 40;
const itemsAtOnce = 4;
/** For all rehearsals of a worker together, so that they leave it to the real runs. */
const inWorker = pLimit(8);

type Judged = Omit<RehearsedRun, 'run' | 'number' | 'turns' | 'usage'>;

interface Batch {
  services: WorkerServices;
  rehearsal: RehearsalRecord;
  /** Aborted when the worker has to stop, or the rehearsal is deleted. */
  cancelled: AbortSignal;
  /** Also aborted when the rehearsal's time is up. */
  over: AbortSignal;
}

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
  const batch = { services, rehearsal, cancelled, over };
  const atOnce = pLimit(itemsAtOnce);
  const settled = await Promise.allSettled(
    items.map((item) =>
      atOnce(() => inWorker(() => asJob(stepMemory, item, () => rehearseItem(batch, item)))),
    ),
  );
  for (const each of settled) if (each.status === 'rejected') throw each.reason;
  if (items.length === itemsPerBatch) return 'more';
  await setRehearsalCheck(id, null);
  return 'done';
}

async function rehearseItem(batch: Batch, item: ItemRecord): Promise<void> {
  const { services, rehearsal, cancelled, over } = batch;
  const terms: Terms = {
    live: livePortsOf(services, rehearsal._id, over),
    accept: rehearsal.accept,
    trial: rehearsal.live ? { model: rehearsal.model } : undefined,
    hasBudget: rehearsal.budgetMicroEur !== 0,
    isCase: item.case !== undefined,
    over,
    turns: { reused: 0, asked: 0 },
  };
  const judged = await judgeItem(terms, item).catch((error: unknown): Judged => {
    if (cancelled.aborted || isOutage(error)) throw error;
    return { verdict: 'incomplete', changes: [], reason: reasonFor(batch, error) };
  });
  const { run, number, renamed } = item;
  const changes = withDraftNames(judged.changes, renamed ?? []);
  await recordResult(
    item._id,
    stringifyJson({ run, number, ...judged, changes, renamed, turns: terms.turns, usage: terms.usage }),
  );
}

function reasonFor({ over, services, rehearsal }: Batch, error: unknown): Phrase {
  if (error instanceof Unrecorded) return error.phrase;
  if (over.aborted)
    return phrase(
      `The rehearsal's ${limits.rehearsalMinutes} minutes were up. Rehearse fewer runs.`,
      `Die ${limits.rehearsalMinutes} Minuten der Probe sind abgelaufen. Proben Sie weniger Läufe.`,
    );
  services.log.error({ rehearsal: rehearsal._id, err: error }, 'The rehearsal of a run broke off.');
  return phrase(
    "The rehearsal of this run broke off. The worker's log has the cause.",
    'Die Probe dieses Laufs ist abgebrochen. Die Ursache findet der Betreiber im Log des Workers.',
  );
}

async function judgeItem(terms: Terms, item: ItemRecord): Promise<Judged> {
  terms.over.throwIfAborted();
  const given = item.case === undefined ? undefined : (parseJson(item.case) as unknown as Case);
  const recorder = new Recorder(storedArchive);
  const before = given ?? (await recorder.record(item.run));
  terms.messages = byEnglish(recorder.messages);
  const replayed = await replay(terms, { ...ownedBy(item), plan: item.plan }, before);
  const found = judge(replayed);
  const changes = withMessages(found.changes, [...recorder.messages, ...replayed.messages]);
  const judged = { ...found, changes, title: replayed.title };
  if (!given || !terms.accept || replayed.stop !== undefined) return judged;
  const renewed = { format: given.format, ...replayed.after, item: given.item, tools: given.tools };
  if (Buffer.byteLength(stringifyJson(renewed)) <= limits.caseBytes) return { ...judged, case: renewed };
  return {
    ...judged,
    reason: phrase(
      `The new case would be larger than the limit of ${describeBytes(limits.caseBytes)}.`,
      `Der neue Testfall wäre größer als die erlaubten ${describeBytes(limits.caseBytes)}.`,
    ),
  };
}
