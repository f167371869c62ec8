import { phrase } from '../../schemas/phrase.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import type { ActiveStep } from '../active-step.ts';
import { CallRefused } from '../failures.ts';
import { isFault, type ToolFailure } from '../ports.ts';
import type { WriteRecord } from '../records.ts';
import { isHalt, reload, type Halt } from '../results.ts';
import { attemptWrite, draftClaim, hasValuesOf } from './attempt.ts';
import { isInDoubt } from './doubts.ts';
import { recover, wasDeclaredDone } from './recovery.ts';
import { describeFault, refuseOrBackOff, type ToolCall } from './tool-call.ts';

/**
 * The one path of every write. However often it is called for a key, the write happens once at most:
 * it is sent only if its record shows that no earlier attempt can have taken effect.
 */
export async function writeOnce(step: ActiveStep, call: ToolCall): Promise<ToolAnswer | Halt> {
  await step.ports.tools.whenNotSending(call.key);
  let write = await findEarlierWrite(step, call);
  for (;;) {
    if (write?.end?.state === 'done') return step.loadValue(write.end.answer);
    const next = await nextMoveFor(step, call, write);
    if (isHalt(next)) return next;
    write = next;
  }
}

async function nextMoveFor(
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord | null,
): Promise<WriteRecord | Halt> {
  if (write && (isInDoubt(write) || (await wasDeclaredDone(step, write)))) {
    const recovered = await recover(step, call, write);
    return recovered === 'not_done' ? sendAnew(step, call, write) : recovered;
  }
  // A retry of the run sends a refused write again. A model's call stays refused, as the model may have been told so.
  const isRetried = write?.runAttempt !== step.run.attempt && !isModelsCall(step);
  if (write?.end?.state === 'refused' && write.end.final && !isRetried)
    throw new CallRefused(describeFault(call.tool, write.end.detail), { answered: write.end.status });
  return sendAnew(step, call, write);
}

async function findEarlierWrite(step: ActiveStep, call: ToolCall): Promise<WriteRecord | null> {
  const write = await step.store.writes.find(call.key);
  if (!write || (await hasValuesOf(step, call, write))) return write;
  // Other values do no harm if the service has never taken the earlier ones.
  if (write.end?.state === 'refused' && !write.end.final && !isInDoubt(write)) return write;
  throw new Error(`The write ${call.key} was claimed with other values.`);
}

async function sendAnew(
  step: ActiveStep,
  call: ToolCall,
  before: WriteRecord | null,
): Promise<WriteRecord | Halt> {
  // What a built-in tool wrote was restored together with the journal, so it is in no doubt.
  if (step.run.restored && call.tool.endpoint.type !== 'builtin')
    return doubtAfterRestore(step, call, before);
  const attempt = await attemptWrite(step, call, { before, isRepeat: false });
  if (isHalt(attempt)) return attempt;
  if (isFault(attempt)) {
    const goesToModel = attempt.kind === 'refused' && isModelsCall(step);
    return goesToModel ? claimRefusal(step, call, before, attempt) : refuseOrBackOff(step, call, attempt);
  }
  const { fault, write } = attempt;
  return fault?.kind === 'busy' || fault?.kind === 'no_credit' ? refuseOrBackOff(step, call, fault) : write;
}

function isModelsCall({ part }: ActiveStep): boolean {
  return part.call !== undefined;
}

/**
 * A model that is told of a refusal may call again. So a refusal that comes before the claim takes the attempt's
 * number all the same, and a second worker that did get a connection loses its claim.
 */
async function claimRefusal(
  step: ActiveStep,
  call: ToolCall,
  before: WriteRecord | null,
  fault: ToolFailure,
) {
  const write: WriteRecord = {
    ...(await draftClaim(step, call, { before, isRepeat: false })),
    end: { state: 'refused', detail: fault.message, final: true },
  };
  return (await step.store.writes.claim(write)) ? write : reload;
}

/** A backup does not know what was written after it, so the write starts out in doubt. */
async function doubtAfterRestore(step: ActiveStep, call: ToolCall, before: WriteRecord | null) {
  const write: WriteRecord = {
    ...(await draftClaim(step, call, { before, isRepeat: false })),
    afterRestore: true,
    // All that is known is that it was no earlier than this.
    sentAt: step.run.createdAt,
    quietAt: step.now(),
    end: {
      state: 'unknown',
      detail: phrase(
        'the run was restored from a backup, and may have made this write at any time after it',
        'Der Lauf wurde aus einer Sicherung wiederhergestellt und kann diesen Schreibzugriff jederzeit danach ausgeführt haben',
      ),
    },
  };
  return (await step.store.writes.claim(write)) ? write : reload;
}
