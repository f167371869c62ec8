import type { Outcome, WaitRequest } from '../../schemas/runs/waits.ts';
import type { ActiveStep } from '../active-step.ts';
import { markAncestorsRunning } from '../children/ancestors.ts';
import { commit } from '../commit.ts';
import type { StatePorts } from '../ports.ts';
import { holderOf, type WaitRecord } from '../records.ts';
import { reload, type Halt } from '../results.ts';
import type { RunState, Waiting } from '../run-state.ts';

export interface NewWait {
  request: WaitRequest;
  /** By default the run's owner. */
  deciders?: string[];
  expiresAt?: Date;
  files?: string[];
  proposal?: string;
}

const idPrefixes: Record<WaitRequest['type'], string> = {
  approval: 'apr',
  question: 'qst',
  interruption: 'int',
};

/** The outcome of the wait with this key. Until it has one, the step halts here. */
export async function awaitOutcome(
  step: ActiveStep,
  key: string,
  describe: () => Promise<NewWait>,
): Promise<{ id: string; outcome: Outcome } | Halt> {
  const wait = (await step.store.waits.findByKey(key)) ?? (await createWait(step, key, await describe()));
  if (!wait) return reload;
  if (!wait.outcome) return { type: 'wait', on: 'decision', wait };
  return { id: wait._id, outcome: await step.loadValue(wait.outcome) };
}

/** Null if another worker has just created the wait with this key. */
export async function createWait(
  step: ActiveStep,
  key: string,
  details: NewWait,
): Promise<WaitRecord | null> {
  const { request, deciders = [step.run.owner], files = [], ...rest } = details;
  const wait: WaitRecord = {
    _id: step.ports.chance.newId(idPrefixes[request.type]),
    ...step.holder,
    key,
    type: request.type,
    step: step.run.current.step,
    request: await step.storeValue(request),
    deciders,
    files,
    ...rest,
    createdAt: step.now(),
  };
  return (await step.store.waits.insert(wait)) ? wait : null;
}

/**
 * Ends a wait, for a person, a signal and a deadline alike. It is one compare-and-set, so only one of them can win.
 * False if the run changed since it was read.
 */
export async function settle(
  ports: StatePorts,
  run: RunState,
  { id, type }: Waiting,
  outcome: Outcome,
): Promise<boolean> {
  const decided = { id, type, outcome: await ports.store.values.store(outcome, holderOf(run)) };
  if (!(await commit(ports, run, { type: 'wait_settled', decided }))) return false;
  await markAncestorsRunning(ports, run);
  return true;
}
