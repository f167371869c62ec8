import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWrite, insertClaim, recordEnd, type WriteRecord } from '../../store/runs/writes.ts';
import { ToolFault } from '../../tools/faults.ts';
import { Superseded, type ActiveStep } from '../runs/active-step.ts';
import { backOff } from '../runs/backoff.ts';
import type { WorkerServices } from '../services.ts';
import { attemptsInFlight, attemptWrite, draftClaim, hasValuesOf, isInDoubt, notSent } from './attempts.ts';
import { recover, wasDeclaredDone } from './recovery.ts';
import { isStranded } from './stranded.ts';
import { CallRefused, describeFault, setbackOf, type ToolCall } from './tool-call.ts';

/** The one path of every write. However often it is called for a key, the write happens once at most. */
export async function writeOnce(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
): Promise<ToolAnswer> {
  await attemptsInFlight.get(call.key);
  // If there is one after all, the claim fails and the step starts over.
  let write = step.isUntouched ? null : await earlierWrite(step, call);
  for (;;) {
    if (write?.end?.state === 'done') return loadValue(write.end.answer);
    if (write && (isInDoubt(write) || (await wasDeclaredDone(write)))) {
      const recovered = await recover(services, step, call, write);
      write = recovered === 'not_done' ? await sendAnew(services, step, call, write) : recovered;
    } else if (write?.end?.state === 'refused' && write.end.final && write.runAttempt === step.run.attempt) {
      throw new CallRefused(describeFault(call.tool, write.end.detail));
    } else {
      write = await sendAnew(services, step, call, write);
    }
  }
}

async function earlierWrite(step: ActiveStep, call: ToolCall): Promise<WriteRecord | null> {
  const found = await findWrite(call.key);
  if (!found) return null;
  await step.catchUp();
  const write = (await isStranded(found)) ? await abandon(step, found) : found;
  if (await hasValuesOf(call, write)) return write;
  // The steps before it were done anew, and gave other values.
  if (write.end?.state === 'refused' && !write.end.final && !isInDoubt(write)) return write;
  throw new Error(`The write ${call.key} was claimed with other values.`);
}

async function abandon(step: ActiveStep, write: WriteRecord): Promise<WriteRecord> {
  // With this on disk, the claimer can no longer find the run as it knew it, and so will not send.
  await step.change({});
  const end = notSent('the steps before it were done anew');
  await recordEnd(write, end);
  return { ...write, end };
}

async function sendAnew(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
  before: WriteRecord | null,
) {
  // What a built-in tool wrote was restored together with the journal, so it is in no doubt.
  if (step.run.restored && call.tool.endpoint.type !== 'builtin')
    return doubtAfterRestore(step, call, before);
  try {
    const { write, fault } = await attemptWrite(services, step, call, { before, isRepeat: false });
    if (fault?.kind === 'busy') throw fault;
    return write;
  } catch (fault) {
    if (!(fault instanceof ToolFault)) throw fault;
    if (fault.kind === 'refused') throw new CallRefused(describeFault(call.tool, fault.message));
    return backOff(step, call.key, setbackOf(call.tool, fault), services.patienceMs);
  }
}

/** A backup does not know what was written after it, so the write starts out in doubt. */
async function doubtAfterRestore(step: ActiveStep, call: ToolCall, before: WriteRecord | null) {
  const write: WriteRecord = {
    ...(await draftClaim(step, call, before, false)),
    afterRestore: true,
    // All that is known: it was no earlier.
    sentAt: step.run.createdAt,
    quietAt: new Date(),
    end: {
      state: 'unknown',
      detail: 'the run was restored from a backup, and may have made this write at any time after it',
    },
  };
  await step.catchUp();
  if (!(await insertClaim(write))) throw new Superseded();
  return write;
}
