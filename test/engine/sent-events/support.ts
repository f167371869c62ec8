import { beforeEach } from '@jest/globals';
import { deliver, newEvent, storeEvent, type Sending } from '../../../engine/sent-events/sending.ts';
import type { Json } from '../../../schemas/json.ts';
import { EventRequest } from '../../../schemas/runs/sent-events.ts';
import { engine, useEngine } from '../children/support.ts';
import { owner } from '../support/ports.ts';

export const hourMs = 3600_000;

/** An engine whose clock moves only when the test says so, since it would otherwise jump to each timeout. */
export function useEngineWithEvents(): void {
  useEngine();
  beforeEach(() => void (engine.skipsTime = false));
}

/** Waits an hour for the payment of R-1. */
export const awaiting = (rest: object = {}) => ({
  id: 'paid',
  kind: 'wait',
  event: 'payment',
  key: 'R-1',
  into: 'payment',
  seconds: 3600,
  ...rest,
});

type Given = Partial<Sending> & { name?: string; key?: Json; clockAheadMs?: number };

/** Stores an event and tells nobody, as a sender does that crashes right afterwards. */
export function storeSilently(data: Json, given: Given = {}) {
  const { name = 'payment', key = 'R-1', clockAheadMs = 0, ...sending } = given;
  const { store, chance, clock } = engine.ports;
  const event = newEvent(
    EventRequest.parse({ name, key, data }),
    { workspace: 'workspace', owner, origins: [], ...sending },
    chance.newId('evt'),
  );
  const now = () => new Date(clock.now().getTime() + clockAheadMs);
  return storeEvent({ store, clock: { ...clock, now } }, event);
}

/** Sends an event, and returns two milliseconds later, once all runs are at rest. */
export async function send(data: Json, given?: Given): Promise<void> {
  await deliver(engine.ports, await storeSilently(data, given));
  await engine.pass(2);
}
