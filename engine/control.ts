import { own } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../schemas/phrase.ts';
import type { Problem } from '../schemas/problems.ts';
import type { ResumeRequest } from '../schemas/runs/requests.ts';
import { hasEnded } from '../schemas/runs/run.ts';
import { statusNames } from '../schemas/runs/status-names.ts';
import { findBranchesAtStep } from './branches/below.ts';
import { markAncestorsRunning } from './children/ancestors.ts';
import { commit } from './commit.ts';
import { findUnsettledWrite } from './interlock/doubts.ts';
import type { ControlPorts, StatePorts } from './ports.ts';
import { rootOf, visibleIdOf, type RunState, type Waiting } from './run-state.ts';
import { stopDescendants } from './stopping.ts';
import { planAtWork } from './undo/plan.ts';
import { isGivenUpForUndo } from './undo/state.ts';
import { demandOf, meets, misfitOf } from './waits/resumption.ts';
import { settle } from './waits/waits.ts';

// What an owner does to a run: cancel, retry and resume. The caller has checked that they may.

/** Why nothing was done. The message is for the owner. */
export type Objection =
  /** The run is no longer where the owner saw it. */
  | { type: 'moved'; message: Phrase }
  | { type: 'conflict'; message: Phrase }
  | { type: 'in_doubt'; message: Phrase }
  | { type: 'no_lookup'; message: Phrase }
  | { type: 'invalid'; problem: Problem }
  | { type: 'deleted' };

const moved = (message: Phrase): Objection => ({ type: 'moved', message });
const conflict = (message: Phrase): Objection => ({ type: 'conflict', message });

const isInterrupted = ({ waiting }: RunState) => waiting?.type === 'interruption';

/** The run if it is interrupted itself. Or else its interrupted branches, and the other runs below it that wait for a person. */
async function interruptedIn({ store }: StatePorts, run: RunState): Promise<RunState[]> {
  if (isInterrupted(run)) return [run];
  const branches = (await findBranchesAtStep(store, run)).filter(isInterrupted);
  const below = await store.tree.findWaitingBelow(run._id, 'interrupted', limits.itemsPerTree);
  return [...branches, ...below.filter((each) => visibleIdOf(each) !== run._id)];
}

/**
 * Once this returns, every claim of the run and of those below it fails its check, so no new write begins.
 * @param options `onlyStopped` discards the run: it must be interrupted, or failed.
 */
export async function cancel(
  ports: ControlPorts,
  run: RunState | null,
  { onlyStopped = false, by }: { onlyStopped?: boolean; by?: string } = {},
): Promise<Objection | undefined> {
  if (!run) return { type: 'deleted' };
  const { _id: id, status, parent } = run;
  const again = async () => cancel(ports, await ports.store.runs.find(id), { onlyStopped, by });
  const isDiscarded = onlyStopped && !isGivenUpForUndo(run);
  if (status === 'failed' && !parent && (isDiscarded || (await findUnsettledWrite(ports, run)))) {
    // Nobody means to retry it. That also gives up a doubt which no retry can settle, so that the run can be deleted.
    if (!(await commit(ports, run, { type: 'discarded', by }))) return again();
  } else if (status !== 'cancelled') {
    if (hasEnded(status))
      return moved(
        phrase(
          `The run has already ended as ${en(statusNames[status])}.`,
          `Der Lauf ist schon beendet, mit dem Status ${de(statusNames[status])}.`,
        ),
      );
    if (
      onlyStopped &&
      status !== 'interrupted' &&
      !(await findBranchesAtStep(ports.store, run)).some(isInterrupted)
    )
      return moved(
        phrase(
          `Only an interrupted or failed run can be discarded, and this one is ${en(statusNames[status])}.`,
          `Nur ein unterbrochener oder fehlgeschlagener Lauf lässt sich verwerfen. Dieser hat den Status ${de(statusNames[status])}.`,
        ),
      );
    // Those above could only guess what became of the write, and might make it again.
    if (parent && (await interruptedIn(ports, run)).some(({ waiting }) => waiting?.write))
      return cancel(ports, await ports.store.runs.find(rootOf(run)), { by });
    if (!(await commit(ports, run, { type: 'stopped', by }))) return again();
    await markAncestorsRunning(ports, run);
  }
  await stopDescendants(ports, { _id: id, status: 'cancelled' });
  ports.tell(id, (executions) => executions.cancel(id));
  const waiter = parent?.run ?? run.awaitedBy;
  if (waiter) ports.tell(id, (executions) => executions.wake(waiter));
  return undefined;
}

/**
 * A failed run goes on from its step, in a new execution.
 * @param options `inTurn` says that it is one of many, and must not pass the runs of other workspaces.
 */
export async function retry(
  ports: ControlPorts,
  run: RunState,
  { inTurn = false } = {},
): Promise<Objection | undefined> {
  if (run.status !== 'failed')
    return moved(
      phrase(
        `Only a failed run can be retried, and this one is ${en(statusNames[run.status])}.`,
        `Nur ein fehlgeschlagener Lauf lässt sich wiederholen. Dieser hat den Status ${de(statusNames[run.status])}.`,
      ),
    );
  if (run.parent) {
    const remedy = phrase(
      `If ${rootOf(run)} has failed, retry that. If it went on, a new run of "${run.workflow}" would repeat what this one has written.`,
      `Ist ${rootOf(run)} fehlgeschlagen, wiederholen Sie diesen. Ist er weitergegangen, würde ein neuer Lauf von „${run.workflow}“ erneut schreiben, was der Unterlauf schon geschrieben hat.`,
    );
    return conflict(
      phrase(
        `A child run is retried by its parent. ${en(remedy)}`,
        `Ein Unterlauf wird mit dem Lauf wiederholt, der ihn aufgerufen hat. ${de(remedy)}`,
      ),
    );
  }
  if (isGivenUpForUndo(run))
    return conflict(
      phrase(
        'A run cannot be retried once it is being undone. Start a new run instead.',
        'Ein Lauf lässt sich nicht mehr wiederholen, sobald er zurückgenommen wird. Starten Sie stattdessen einen neuen.',
      ),
    );
  const retried = await commit(ports, run, { type: 'retried' });
  if (!retried)
    return conflict(
      phrase(
        'The run has just been retried, undone or deleted.',
        'Der Lauf wurde soeben wiederholt, zurückgenommen oder gelöscht.',
      ),
    );
  ports.tell(run._id, (executions) => executions.start(retried, { inTurn }));
  return undefined;
}

/**
 * Ends the run's interruption or, for a parent, those of the runs below it. A request that says whether a write has
 * arrived is about one write, so it must match exactly one interruption.
 * @param endWait Settles one interruption with the request's outcome. False if its run has changed since it was read.
 */
export async function resume(
  ports: ControlPorts,
  run: RunState,
  request: ResumeRequest,
  endWait: (run: RunState, waiting: Waiting) => Promise<boolean>,
): Promise<Objection | undefined> {
  const targets = await findResumable(ports, run, request);
  if (!Array.isArray(targets)) return targets;
  let hasResumed = false;
  for (const target of targets) {
    const { _id: id, waiting } = target;
    // There is no second try, because the verdict was given on this interruption and must not fall on a later one.
    if (!waiting || !(await endWait(target, waiting))) continue;
    hasResumed = true;
    ports.tell(id, (executions) => executions.wake(id, waiting));
  }
  return hasResumed
    ? undefined
    : moved(
        phrase(
          'The run has just gone on or ended.',
          'Der Lauf ist soeben weitergegangen oder beendet worden.',
        ),
      );
}

/**
 * Has the run, and the runs below it, look up their writes in doubt once more. Nothing is sent again. A write that is
 * found is done, and about any other a person is asked as before.
 */
export async function lookUpAgain(
  ports: ControlPorts,
  run: RunState,
  by: string,
): Promise<Objection | undefined> {
  const { store } = ports;
  const all = hasEnded(run.status) ? [] : await interruptedIn(ports, run);
  let objection: Objection | undefined = moved(
    phrase(
      'The run does not ask about a write in doubt.',
      'Der Lauf fragt nach keinem Schreibzugriff mit unklarem Ausgang.',
    ),
  );
  for (const target of all) {
    const { _id: id, waiting } = target;
    const write = waiting?.write === undefined ? null : await store.writes.find(waiting.write);
    if (!waiting || !write) continue;
    const tool = own((await planAtWork(store, target)).tools, write.tool);
    if (write.afterRestore || !(tool?.lookup ?? tool?.recovery === 'lookup')) {
      objection &&= {
        type: 'no_lookup',
        message: phrase(
          `This write of ${write.tool} cannot be looked up. Settle it by hand.`,
          `Dieser Schreibzugriff von ${write.tool} lässt sich nicht nachschlagen. Öffnen Sie den Lauf, und klären Sie ihn dort.`,
        ),
      };
    } else if (await settle(ports, target, waiting, { status: 'resumed', by })) {
      objection = undefined;
      ports.tell(id, (executions) => executions.wake(id, waiting));
    }
  }
  return objection;
}

async function findResumable(
  ports: StatePorts,
  run: RunState,
  request: ResumeRequest,
): Promise<RunState[] | Objection> {
  const all = hasEnded(run.status) ? [] : await interruptedIn(ports, run);
  if (all.length === 0)
    return moved(
      phrase(
        `Only an interrupted run can be resumed, and this one is ${en(statusNames[run.status])}.`,
        `Nur ein unterbrochener Lauf lässt sich fortsetzen. Dieser hat den Status ${de(statusNames[run.status])}.`,
      ),
    );
  const isOwn = (each: RunState) => visibleIdOf(each) === run._id;
  const named = all.filter((each) => isOwn(each) && each.waiting?.id === request.interruption);
  const interrupted = request.interruption === undefined ? all : named;
  if (interrupted.length === 0)
    return moved(
      phrase(
        'That interruption is over, and the run has stopped for another. Look at it again.',
        'Diese Unterbrechung ist vorbei, und der Lauf steht inzwischen bei einer anderen. Sehen Sie ihn sich erneut an.',
      ),
    );
  const demands = await Promise.all(interrupted.map((each) => demandOf(ports.store, each)));
  const fitting = interrupted.filter((_, index) => meets(request, demands[index]));
  if (fitting.length === 0) return { type: 'invalid', problem: misfitOf(request, demands) };
  if (fitting.length > 1 && (request.outcome !== undefined || request.result !== undefined)) {
    const [subject, remedy] = fitting.every(isOwn)
      ? [
          phrase('branches of this run', 'Zweige dieses Laufs'),
          phrase(
            'Name the one that you mean by the id of its interruption',
            'Klären Sie jeden Zweig einzeln',
          ),
        ]
      : [
          phrase('runs below this one', 'Unterläufe'),
          phrase('Resume each of these runs by its own id', 'Klären Sie jeden dieser Läufe einzeln'),
        ];
    return conflict(
      phrase(
        `${fitting.length} ${en(subject)} have a write in doubt, or need the result of one. ${en(remedy)}; the inbox lists them.`,
        `${fitting.length} ${de(subject)} haben einen Schreibzugriff, dessen Ausgang unklar ist oder dessen Ergebnis fehlt. ${de(remedy)}; sie stehen im Eingang.`,
      ),
    );
  }
  return fitting;
}
