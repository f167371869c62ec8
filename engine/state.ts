import { en, mapPhrase, verbatim, type Phrase } from '../schemas/phrase.ts';
import type { Culprit } from '../schemas/runs/causes.ts';
import type { EndStatus } from '../schemas/runs/run.ts';
import { causeOf } from './causes.ts';
import { checkAfterExpiry, checkLater, checkSoon } from './check-times.ts';
import { moving } from './moving/state.ts';
import type { RunEvent, StepEvent } from './run-events.ts';
import { storedName, type FinishedStep, type RunState } from './run-state.ts';
import { comesToRest, type Standing } from './status.ts';
import { undoStepId, withUndoOn } from './undo/state.ts';

// The state machine of a run. It is pure: given a run and an event, it says what changes.

export interface RunChange {
  /** What is undefined in it stays as it was. */
  set: Partial<RunState>;
  /** Only these fields are replaced. */
  fields?: RunState['fields'];
  /** It joins the run's list of steps, and the position goes up by one. */
  finished?: FinishedStep;
}

export function changeFor(run: RunState, event: RunEvent, now: Date): RunChange {
  return withUndoOn(run, event, describeEvent(run, event, now), now);
}

function describeEvent(run: RunState, event: RunEvent, now: Date): RunChange {
  switch (event.type) {
    case 'wait_settled':
      return {
        set: {
          status: 'running',
          waiting: null,
          announce: null,
          decided: event.decided,
          seating: event.seating,
          checkAt: checkSoon(now),
        },
      };
    case 'seats_changed': {
      const { waiting, seating, isNews } = event;
      // After an edit the execution has to wait under the new id, for which the relay wakes it.
      const checkAt = waiting.version === run.waiting?.version ? undefined : checkSoon(now);
      return { set: { waiting, seating, checkAt, announce: isNews ? announcementAt(now) : undefined } };
    }
    case 'handed_over': {
      const { type, isNews, ...ownership } = event;
      // The relay wakes it, in case that an event for the leaver was still on its way.
      const checkAt = run.endedAt ? undefined : checkSoon(now);
      return {
        set: { ...ownership, viewers: [], checkAt, announce: isNews ? announcementAt(now) : undefined },
      };
    }
    case 'stopped': {
      const { failure } = event;
      const end = failure === undefined ? ending('cancelled', now) : failing(run, failure, now);
      const step = { status: failure === undefined ? 'cancelled' : 'failed', error: failure } as const;
      const finished = run.status === 'queued' ? undefined : finishedStep(run, step, now);
      return { set: { ...end, ...cancelledBy(event.by, now), checkAt: checkSoon(now) }, finished };
    }
    case 'retried':
      return { set: retrying(run, event.ticket, now) };
    case 'moved':
      return { set: moving(run, event.order, now) };
    case 'move_prepared':
      return { set: { preparedMove: event.move, checkAt: checkSoon(now) } };
    case 'move_dropped':
      return { set: { preparedMove: null, checkAt: checkSoon(now) } };
    case 'discarded':
      return { set: { status: 'cancelled', announce: null, ...cancelledBy(event.by, now) } };
    case 'undo_postponed':
      return { set: { undo: { stage: 'due' }, checkAt: checkSoon(now) } };
    case 'undo_accepted':
      return { set: { undo: { stage: 'accepted' }, checkAt: checkSoon(now) } };
    case 'undo_refused':
      return { set: { undo: { stage: 'refused', message: event.message }, announce: announcementAt(now) } };
    case 'undo_started': {
      const { type, ...started } = event;
      return { set: { undo: { stage: 'started', ...started } } };
    }
    case 'undo_skipped': {
      const next = entering(run.visits, undoStepId, now);
      return { set: { ...retrying(run, undefined, now), ...next, status: 'queued', undoes: event.undoes } };
    }
    case 'execution_replaced':
      return { set: { attempt: run.attempt + 1, checkAt: checkSoon(now) } };
    case 'renamed':
      return { set: { title: event.title } };
    case 'check_requested':
      return { set: { checkAt: checkSoon(now) } };
    case 'deleted':
      return { set: { deleted: true, checkAt: checkLater(now) } };
    default:
      return changeByStep(run, event, now);
  }
}

function changeByStep(run: RunState, event: StepEvent, now: Date): RunChange {
  const change = describeStepEvent(run, event, now);
  const set = {
    checkAt: checkLater(now),
    ...(run.idle && change.set.status && { idle: null }),
    ...change.set,
  };
  // Whoever waits for this run is told at once. If that gets lost, the relay's check makes up for it.
  const isAwaited = run.parent ?? (set.endedAt && run.awaitedBy);
  if (isAwaited && comesToRest(run, { ...run, ...set })) set.checkAt = checkSoon(now);
  return { ...change, set };
}

function describeStepEvent(run: RunState, event: StepEvent, now: Date): RunChange {
  const { current } = run;
  switch (event.type) {
    case 'resumed':
      return { set: { status: 'running', decided: null, ...(event.title && { title: event.title }) } };
    case 'step_finished': {
      const { type, fields, visits = run.visits, results, ...step } = event;
      const way =
        step.next === undefined ? { ...ending('completed', now), visits } : entering(visits, step.next, now);
      return {
        set: { ...way, ...results, ...noteFilled(run, fields), ...notePresentOwner(run) },
        fields,
        finished: finishedStep(run, step, now),
      };
    }
    case 'ended': {
      const finished = finishedStep(
        run,
        { status: event.status === 'rejected' ? 'rejected' : 'completed' },
        now,
      );
      return { set: { ...ending(event.status, now), reason: mapPhrase(event.reason, shorten) }, finished };
    }
    case 'step_failed': {
      const { message, culprit, items } = event;
      // A supervisor's model may go on past a failed child, and then no failure of the parent would tell anyone.
      const announcement = run.parent?.supervised && { announce: announcementAt(now) };
      return {
        set: {
          ...failing(run, message, now, culprit),
          ...announcement,
          ...(items && { current: { ...current, items } }),
        },
        finished: finishedStep(run, { status: 'failed', error: message, items }, now),
      };
    }
    case 'step_given_up': {
      const { message, items } = event;
      return {
        set: {
          current: { ...current, givenUp: { message: mapPhrase(message, shorten), ...(items && { items }) } },
        },
      };
    }
    case 'bound_reached':
      return { set: failing(run, event.message, now) };
    case 'wait_opened': {
      const { waiting, isNews, seating, cause, setbacks = run.setbacks } = event;
      const status = waiting.type === 'interruption' ? 'interrupted' : 'waiting';
      // The worker that sent a write in doubt may still report its end, which the relay looks out for.
      const checkAt = waiting.write ? checkSoon(now) : checkAfterExpiry(waiting);
      const announce = isNews ? announcementAt(now) : null;
      return { set: { status, waiting, seating, setbacks, checkAt, announce, ...(cause && { cause }) } };
    }
    case 'subscribed': {
      const { wait, until, topic } = event;
      return { set: { current: { ...current, event: wait, subscription: topic, ...(until && { until }) } } };
    }
    case 'fell_asleep': {
      const { until } = event;
      const idle = run.parent && ({ idle: 'sleeping' } as const);
      const timing = until
        ? { current: { ...current, until }, checkAt: checkLater(until) }
        : { checkAt: null };
      return { set: { ...timing, ...idle } };
    }
    case 'write_postponed':
      return { set: { current: { ...current, until: event.until } } };
    case 'items_counted':
      return { set: { current: { ...current, items: event.items } } };
    case 'children_awaited': {
      const { standing, items, backoffEnd, cause } = event;
      // The run needs no check meanwhile, since each child that ends or waits reports to it.
      const progress = { checkAt: null, ...(items && { current: { ...current, items } }) };
      // A run whose branches back off is interrupted, just as it would be if it backed off itself.
      const status = { ...statusFor(run, backoffEnd ? 'interrupted' : standing), ...(cause && { cause }) };
      return { set: { ...status, backoffEnd: backoffEnd ?? (run.backoffEnd && null), ...progress } };
    }
    case 'card_awaited':
      return { set: { status: 'waiting', checkAt: null } };
    case 'undo_listed':
      return { set: { undoes: event.undoes } };
    case 'undo_prepared': {
      const { takesBack, fields, facts } = event;
      // Its pause for a write in flight is over.
      const { until, ...visit } = current;
      return { set: { current: { ...visit, takesBack }, fields, facts } };
    }
    case 'restore_checked':
      return { set: { restored: false } };
  }
}

/** The run as a change leaves it. A store that keeps runs in another form must come to the same. */
export function applyChange<Run extends RunState>(run: Run, { set, fields, finished }: RunChange): Run {
  const position = run.position + (finished ? 1 : 0);
  const given = Object.fromEntries(Object.entries<unknown>(set).filter(([, value]) => value !== undefined));
  return {
    ...run,
    ...given,
    fields: { ...(set.fields ?? run.fields), ...fields },
    position,
    revision: run.revision + 1,
  };
}

function noteFilled({ branch }: RunState, fields: RunState['fields']): Partial<RunState> {
  return branch
    ? { branch: { ...branch, filled: [...new Set([...branch.filled, ...Object.keys(fields)])] } }
    : {};
}

/** After a handover, templates name the new owner from the next step on. The step at work must render the same values. */
function notePresentOwner({ facts, handover }: RunState): Partial<RunState> {
  return facts && handover ? { facts: { ...facts, owner: handover.handle } } : {};
}

export function entering(
  visits: RunState['visits'],
  step: string,
  now: Date,
): Pick<RunState, 'status' | 'current' | 'visits'> {
  const visit = (visits[storedName(step)] ?? 0) + 1;
  return {
    status: 'running',
    current: { step, visit, tries: 1, startedAt: now },
    visits: { ...visits, [storedName(step)]: visit },
  };
}

function ending(status: EndStatus, now: Date): Partial<RunState> {
  return { status, endedAt: now, waiting: null, announce: null, checkAt: null };
}

function cancelledBy(by: string | undefined, at: Date): Partial<RunState> {
  return by === undefined ? {} : { cancelled: { by, at } };
}

function failing(run: RunState, message: Phrase, now: Date, culprit?: Culprit): Partial<RunState> {
  // A child's failure is its parent's business, and a test run's author is watching.
  const announce = run.parent || run.version === null ? null : announcementAt(now);
  const error = { step: run.current.step, message: mapPhrase(message, shorten) };
  return { ...ending('failed', now), announce, error, cause: causeOf(run, 'failed', culprit) };
}

function retrying(
  { attempt, current: { givenUp, ...current }, parent }: RunState,
  ticket: string | undefined,
  now: Date,
): Partial<RunState> {
  return {
    status: 'queued',
    attempt: attempt + 1,
    current: { ...current, tries: current.tries + 1, retriedAt: now },
    ...(parent && ticket !== undefined && { parent: { ...parent, ticket } }),
    error: null,
    endedAt: null,
    setbacks: null,
    checkAt: checkSoon(now),
  };
}

/** A parent shows that its children wait for a person. If they go on by themselves, it stays `running`. */
function statusFor({ parent }: RunState, standing: Standing): Partial<RunState> {
  if (standing === 'waiting' || standing === 'interrupted') return { status: standing };
  return standing === 'working' || !parent ? { status: 'running' } : { status: 'running', idle: standing };
}

const announcementAt = (at: Date) => ({ at, reminder: 0 });

/** A loop can record thousands of failures in one document. */
const longestStepError = 300;

/** Both languages for all steps of the longest run could exceed the size of a MongoDB document. */
const stepsWithBothLanguages = 2000;

function stepErrorOf(error: Phrase, position: number): Phrase {
  const kept = position < stepsWithBothLanguages ? error : verbatim(en(error));
  return mapPhrase(kept, (text) => shorten(text, longestStepError));
}

function finishedStep(
  { current: { givenUp, event, subscription, formerTerms, ...current }, position }: RunState,
  {
    status,
    next,
    exit,
    error,
    until,
    items,
  }: Pick<FinishedStep, 'status' | 'next' | 'exit' | 'error' | 'until' | 'items'>,
  endedAt: Date,
): FinishedStep {
  return {
    ...current,
    status,
    endedAt,
    ...(next !== undefined && { next }),
    ...(exit && { exit }),
    ...(error && { error: stepErrorOf(error, position) }),
    ...(until && { until }),
    ...(items && { items }),
  };
}

export function shorten(text: string, length = 2000): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
