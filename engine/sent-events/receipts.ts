import type { Receipt } from '../../schemas/runs/sent-events.ts';
import type { ActiveStep } from '../active-step.ts';
import { mergeOrigins } from '../fields.ts';
import { recallUnder } from '../journal.ts';
import { interrupt, reload, type Halt } from '../results.ts';
import { visibleIdOf, type EventWait, type RunState } from '../run-state.ts';
import type { EventSearch, SentEvent } from './store.ts';
import { topicOf } from './topics.ts';

/**
 * Gives the receipt that ends this visit's wait, and stores one if an event has come or the time is up. Undefined if
 * the step has to wait on.
 *
 * A receipt is one insert into the journal, which two unique keys guard. The entry's own key lets only one of the event
 * and the timeout stand, however many workers do the step. Its `usedEvent` lets only one visit of a run take an event.
 */
export async function obtainReceipt(
  step: ActiveStep,
  wait: EventWait,
  until: Date | undefined,
): Promise<Receipt | Halt | undefined> {
  const usage = { run: visibleIdOf(step.run), topic: topicOf(wait) };
  // The clock is read before the search, so that the search finds every event that was stored in time.
  const isOver = until !== undefined && until <= step.now();
  const event = await findOldestUnused(step, { ...usage, from: wait.since, to: until });
  // The receipts are read after the search. If it left out an event that another worker has just taken for this very
  // visit, that receipt is found here.
  const receipts = [...(await recallUnder<Receipt>(step, step.key, 'event')).values()];
  const standing = receipts.find((receipt) => stillStands(step, receipt, wait, isOver));
  if (standing) return standing;
  if (!event && !isOver) return undefined;
  const unaccepted =
    event &&
    comesFromOwnersWork(step.run, event) &&
    (await step.ports.permissions.awaitedAcceptance(step.run));
  if (unaccepted) return interrupt(unaccepted);

  const { name, key, tries } = wait;
  const receipt: Receipt = event ? await receiptFor(step, wait, event) : { name, key, timedOut: true, tries };
  const isFirst = await step.store.journal.insert({
    _id: `${step.key}/event${receipts.length + 1}`,
    ...step.holder,
    type: 'event',
    content: await step.storeValue(receipt),
    ...(event && { usedEvent: { ...usage, id: event.copyOf ?? event._id } }),
    createdAt: step.now(),
  });
  return isFirst ? receipt : reload;
}

/**
 * Whether the event holds what the owner's other runs have received, such as their mail. Like their connections, that is
 * closed to a workflow that was handed to them, until they accept it.
 */
function comesFromOwnersWork({ owner, handover }: RunState, event: SentEvent): boolean {
  return handover !== undefined && event.owner === owner && event.origins.length > 0 && !event.installations;
}

/** A run that was handed over still takes what had been sent to it under its former owners. */
async function findOldestUnused(
  { run, store }: ActiveStep,
  search: Pick<EventSearch, 'run' | 'topic' | 'from' | 'to'>,
): Promise<SentEvent | undefined> {
  const { workspace, owner, installation, handover } = run;
  const former = (handover?.formerOwners ?? []).map(({ id, until }) => ({
    owner: id,
    to: search.to && search.to < until ? search.to : until,
  }));
  const found = await Promise.all(
    [...former, { owner }].map((whose) =>
      store.sentEvents.findOldestUnused({ ...search, workspace, installation, ...whose }),
    ),
  );
  return found
    .filter((event) => event !== null)
    .sort((a, b) => a.createdAt.getTime() - b.createdAt.getTime())[0];
}

/** Whether the step's timeout fails the run. Whoever retries such a run wants it to wait again. */
export function timeoutFailsRun(step: ActiveStep): boolean {
  const { onTimeout, onFailure } = step.as('wait');
  return onTimeout === undefined && onFailure === 'fail';
}

/**
 * A timeout that has failed the run holds only for its own try. Otherwise every retry would fail in the same way.
 * After a move, the step may wait for another event, or for longer.
 */
function stillStands(step: ActiveStep, receipt: Receipt, wait: EventWait, isOver: boolean): boolean {
  if (topicOf(receipt) !== topicOf(wait)) return false;
  if (!('timedOut' in receipt) || receipt.tries >= step.run.current.tries) return true;
  return isOver && !timeoutFailsRun(step);
}

/** It holds a copy of the data, so that the run's journal and its rehearsals outlast the event. */
async function receiptFor(step: ActiveStep, { name, key }: EventWait, event: SentEvent): Promise<Receipt> {
  return {
    name,
    key,
    id: event.copyOf ?? event._id,
    sentAt: event.createdAt.toISOString(),
    data: await step.loadValue(event.data),
    origins: mergeOrigins([`event:${name}`], event.origins),
  };
}
