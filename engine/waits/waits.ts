import type { Outcome, WaitRequest } from '../../schemas/runs/waits.ts';
import type { ActiveStep } from '../active-step.ts';
import { markAncestorsRunning } from '../children/ancestors.ts';
import { commit } from '../commit.ts';
import type { StatePorts } from '../ports.ts';
import { holderOf, type WaitRecord } from '../records.ts';
import { reload, type Halt } from '../results.ts';
import type { RunState, Waiting } from '../run-state.ts';
import { awaitedHolders, type Seating } from './seats.ts';

export interface NewWait {
  request: WaitRequest;
  /** Who may decide, from `seatingFor`. By default the run's owner. */
  seating?: Seating;
  /** Empty for an interruption after which the run goes on by itself. */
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
  const { request, files = [], ...rest } = details;
  const deciders = details.seating ? awaitedHolders(details.seating) : [step.run.owner];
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
 * @param seats The seats with the vote that ends it.
 */
export async function settle(
  ports: StatePorts,
  run: RunState,
  { id, type }: Waiting,
  outcome: Outcome,
  seats?: Seating,
): Promise<boolean> {
  const decided = { id, type, outcome: await ports.store.values.store(outcome, holderOf(run)) };
  const seating = seats && { wait: id, now: seats };
  if (!(await commit(ports, run, { type: 'wait_settled', decided, seating }))) return false;
  await markAncestorsRunning(ports, run);
  return true;
}
