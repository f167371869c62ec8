import { ModelFault } from '../llm/faults.ts';
import { observers, type ObservedCall } from '../store/observers.ts';
import { ToolFault } from '../tools/faults.ts';

/** Sends at once, as a write's last check requires, and tells the observers how it went. */
export async function observed<T>(
  call: Pick<ObservedCall, 'run' | 'kind' | 'name'>,
  send: () => Promise<T>,
): Promise<T> {
  const [startedAt, clock] = [Date.now(), performance.now()];
  let outcome = 'ok';
  try {
    return await send();
  } catch (error) {
    outcome = error instanceof ToolFault || error instanceof ModelFault ? error.kind : 'error';
    throw error;
  } finally {
    const seconds = (performance.now() - clock) / 1000;
    for (const observer of observers) observer.callEnded?.({ ...call, outcome, startedAt, seconds });
  }
}
