import { beforeEach } from '@jest/globals';
import { deliver, newEvent, type Sending } from '../../../engine/sent-events/sending.ts';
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

type Given = Partial<Sending> & { name?: string; key?: Json };

/** Stores an event and tells nobody, as a sender does that crashes right afterwards. */
export function storeEvent(data: Json, { name = 'payment', key = 'R-1', ...sending }: Given = {}) {
  const { store, chance } = engine.ports;
  const event = newEvent(
    EventRequest.parse({ name, key, data }),
    { workspace: 'workspace', owner, origins: [], ...sending },
    { id: chance.newId('evt'), now: engine.now },
  );
  return store.sentEvents.insert(event);
}

/** Sends an event, and returns a millisecond later, once all runs are at rest. */
export async function send(data: Json, given?: Given): Promise<void> {
  await deliver(engine.ports, await storeEvent(data, given));
  await engine.pass(1);
}
