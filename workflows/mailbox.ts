import {
  condition,
  defineSignal,
  patched,
  setDefaultSignalHandler,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { AnyWait, ReceivedSignal, SignalName, UncheckedSignal } from '../schemas/runs/signals.ts';

const signalNames: SignalName[] = ['approval', 'answer', 'resume'];
export const anyWait: AnyWait = '*';

/** What is kept has to fit into the payload of a continue-as-new, at three bytes a character. */
const keptCharacters = 400_000;

function hasId(payload: unknown): payload is { id: string } {
  return typeof payload === 'object' && payload !== null && 'id' in payload && typeof payload.id === 'string';
}

const longestId = 100;

/** A bare id decides nothing. It only makes the run read MongoDB again. */
function isWakeUp(payload: unknown): payload is { id: string } {
  return hasId(payload) && payload.id.length <= longestId && Object.keys(payload).length === 1;
}

/** Takes the two texts that count. Whatever else a stranger has sent is never passed on. */
function partsOf(payload: unknown): UncheckedSignal['payload'] {
  if (!hasId(payload)) return {};
  const token = 'token' in payload && typeof payload.token === 'string' ? payload.token : undefined;
  return { id: payload.id.slice(0, longestId), token };
}

/** False while a history is replayed in which signals were checked only when their wait came. */
const checksEverySignal = () => patched('check-every-signal');

const deepestNesting = 64;

/** False for a number that has lost digits, or nesting that overflows the stack. Such histories dropped those signals. */
function isSound(value: unknown, levels: number): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => isSound(child, levels - 1));
}

/**
 * Keeps wake-ups until their wait comes, since one can overtake the replay of the step that it answers.
 * Every other signal ends the current wait, so that the driver checks it and none can pile up.
 */
export class Mailbox {
  private unchecked: UncheckedSignal[] = [];
  /** Wake-ups have made the history long. Temporal takes only so many signals for one execution. */
  private isCrowded = false;

  constructor(public signals: ReceivedSignal[]) {
    for (const name of signalNames)
      setHandler(defineSignal<[unknown]>(name), (payload) => this.put(name, payload));
    setDefaultSignalHandler((_name, payload) => this.put(undefined, payload));
  }

  private put(name: SignalName | undefined, payload: unknown): void {
    if (name && isWakeUp(payload)) {
      this.signals.push({ name, payload });
      this.isCrowded ||= workflowInfo().continueAsNewSuggested && checksEverySignal();
    } else if (checksEverySignal()) this.unchecked.push({ name, payload: partsOf(payload) });
    else if (name && hasId(payload) && isSound(payload, deepestNesting)) this.signals.push({ name, payload });
  }

  get hasUnchecked(): boolean {
    return this.unchecked.length > 0;
  }

  /** In the order in which they came. */
  takeUnchecked(): UncheckedSignal[] {
    return this.unchecked.splice(0);
  }

  private get needsAttention(): boolean {
    return this.hasUnchecked || this.isCrowded;
  }

  /** The signals for this wait, once there is one. None if the time runs out, or other signals need attention. */
  async receive(id: string, timeoutMs?: number): Promise<ReceivedSignal[]> {
    const isForWait = ({ payload }: ReceivedSignal) => payload.id === id || payload.id === anyWait;
    const hasArrived = () => this.needsAttention || this.signals.some(isForWait);
    await (timeoutMs === undefined ? condition(hasArrived) : condition(hasArrived, timeoutMs));
    const received = this.signals.filter(isForWait);
    this.signals = this.signals.filter((signal) => !isForWait(signal));
    return received;
  }

  /**
   * The ids of all wake-ups, once there is one or other signals need attention. Undefined once `isOver`.
   * @param withDecisions False takes only `resume` signals.
   */
  async receiveWakes(isOver: () => boolean, withDecisions: boolean): Promise<string[] | undefined> {
    const isWake = ({ name }: ReceivedSignal) => withDecisions || name === 'resume';
    await condition(() => isOver() || this.needsAttention || this.signals.some(isWake));
    if (isOver()) return undefined;
    const ids = this.signals.filter(isWake).map(({ payload }) => payload.id);
    this.signals = this.signals.filter((signal) => !isWake(signal));
    return [...new Set(ids)];
  }

  /** The newest wake-ups, as many as can be carried on. None is needed: a new execution begins by reading MongoDB. */
  carried(): ReceivedSignal[] {
    let room = keptCharacters;
    return [...this.signals]
      .reverse()
      .filter((signal) => (room -= JSON.stringify(signal).length) >= 0)
      .reverse();
  }
}
