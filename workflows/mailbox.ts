import { condition, defineSignal, setHandler } from '@temporalio/workflow';
import type { AnyWait, ReceivedSignal, SignalName } from '../schemas/runs/signals.ts';

const signalNames: SignalName[] = ['approval', 'answer', 'resume'];
const anyWait: AnyWait = '*';

/** What is kept has to fit into the payload of a continue-as-new, at three bytes a character. */
const keptCharacters = 400_000;

function hasId(payload: unknown): payload is { id: string } {
  return typeof payload === 'object' && payload !== null && 'id' in payload && typeof payload.id === 'string';
}

const deepestNesting = 64;

/** False for what could not be passed on whole: a number that has lost digits, or nesting that overflows the stack. */
function isSound(value: unknown, levels: number): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => isSound(child, levels - 1));
}

/** Keeps signals until their wait comes: one can overtake the replay of the step that it answers. */
export class Mailbox {
  constructor(public signals: ReceivedSignal[]) {
    for (const name of signalNames) {
      setHandler(defineSignal<[unknown]>(name), (payload) => {
        if (hasId(payload) && isSound(payload, deepestNesting)) this.signals.push({ name, payload });
      });
    }
  }

  /** The signals for this wait, once there is one. None if the time runs out first. */
  async receive(id: string, timeoutMs?: number): Promise<ReceivedSignal[]> {
    const isForWait = ({ payload }: ReceivedSignal) => payload.id === id || payload.id === anyWait;
    const hasArrived = () => this.signals.some(isForWait);
    await (timeoutMs === undefined ? condition(hasArrived) : condition(hasArrived, timeoutMs));
    const received = this.signals.filter(isForWait);
    this.signals = this.signals.filter((signal) => !isForWait(signal));
    return received;
  }

  /** The ids of all `resume` signals, once there is one. None once `isOver`. */
  async receiveWakes(isOver: () => boolean): Promise<string[]> {
    const isWake = ({ name }: ReceivedSignal) => name === 'resume';
    await condition(() => isOver() || this.signals.some(isWake));
    if (isOver()) return [];
    const ids = this.signals.filter(isWake).map(({ payload }) => payload.id);
    this.signals = this.signals.filter((signal) => !isWake(signal));
    return [...new Set(ids)];
  }

  /** The newest signals, as many as can be carried on. */
  carried(): ReceivedSignal[] {
    let room = keptCharacters;
    return [...this.signals]
      .reverse()
      .filter((signal) => (room -= JSON.stringify(signal).length) >= 0)
      .reverse();
  }
}
