import type { StatePorts } from './ports.ts';
import type { RunState } from './run-state.ts';
import type { RunEvent } from './run-events.ts';
import { changeFor } from './state.ts';

/** Stores what the event changes in the run. Null if someone else has changed it since it was read. */
export function commit(
  { store, clock }: StatePorts,
  run: RunState,
  event: RunEvent,
): Promise<RunState | null> {
  return store.runs.change(run, changeFor(run, event, clock.now()));
}
