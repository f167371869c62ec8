import {
  condition,
  defineSignal,
  setDefaultSignalHandler,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { AnyWait, SignalName, UncheckedSignal } from '../schemas/runs/signals.ts';

const signalNames: SignalName[] = ['approval', 'answer', 'resume'];
export const anyWait: AnyWait = '*';

const longestId = 100;

function hasId(payload: unknown): payload is { id: string } {
  return typeof payload === 'object' && payload !== null && 'id' in payload && typeof payload.id === 'string';
}

function isWakeUp(payload: unknown): payload is { id: string } {
  return hasId(payload) && payload.id.length <= longestId && Object.keys(payload).length === 1;
}

/** Anyone who reaches Temporal can send any payload, so only these two texts are passed on to an activity. */
function idAndTokenOf(payload: unknown): UncheckedSignal['payload'] {
  if (!hasId(payload)) return {};
  const token = 'token' in payload && typeof payload.token === 'string' ? payload.token : undefined;
  return { id: payload.id.slice(0, longestId), token };
}

/**
 * Receives an execution's signals, which are of two kinds.
 *
 * A wake-up carries only the id of a wait. It decides nothing, and makes the run read its record again.
 * It is kept until the next wait, because it can arrive while the activity that asks for this wait still runs.
 *
 * Any other signal asks to decide something, and is unchecked until an activity has verified its token.
 * It ends whatever wait there is, so that such signals cannot pile up.
 */
export class Mailbox {
  private readonly wakeUps = new Set<string>();
  private readonly unchecked: UncheckedSignal[] = [];

  constructor() {
    for (const name of signalNames)
      setHandler(defineSignal<[unknown]>(name), (payload) => this.put(name, payload));
    setDefaultSignalHandler((_name, payload) => this.put(undefined, payload));
  }

  private put(name: SignalName | undefined, payload: unknown): void {
    if (name && isWakeUp(payload)) this.wakeUps.add(payload.id);
    else this.unchecked.push({ name, payload: idAndTokenOf(payload) });
  }

  get hasUnchecked(): boolean {
    return this.unchecked.length > 0;
  }

  /** Gives them in the order in which they came. */
  takeUnchecked(): UncheckedSignal[] {
    return this.unchecked.splice(0);
  }

  /** Returns once there is a reason to look at the wait with this id again, or the time has run out. */
  async waitFor(id: string, timeoutMs: number, summary: string): Promise<void> {
    // Temporal takes only so many signals for one execution, so a flood of wake-ups has to lead to a new one.
    const isFlooded = () => this.wakeUps.size > 0 && workflowInfo().continueAsNewSuggested;
    const isDue = () => this.wakeUps.has(id) || this.wakeUps.has(anyWait) || this.hasUnchecked || isFlooded();
    await condition(isDue, timeoutMs, { summary });
    this.wakeUps.clear();
  }

  /** Returns once any signal has come, or `isOver` holds. */
  async waitForAny(isOver: () => boolean): Promise<void> {
    await condition(() => this.wakeUps.size > 0 || this.hasUnchecked || isOver());
    this.wakeUps.clear();
  }
}
