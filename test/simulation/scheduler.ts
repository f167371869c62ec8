import { startOfTime } from '../engine/support/ports.ts';

interface Event {
  at: number;
  action: () => void;
}

/** The simulated clock. It runs one event at a time, and jumps from each to the next. */
export class Scheduler {
  now = startOfTime;
  private eventsRun = 0;
  private moments = 0;
  /** The next event is the last. */
  private readonly events: Event[] = [];

  /** A number above all that it gave before. It orders what happens within one millisecond, or within one event. */
  moment(): number {
    return ++this.moments;
  }

  after(ms: number, action: () => void): void {
    const at = this.now + Math.max(ms, 0);
    let index = this.events.length;
    for (; index > 0 && this.events[index - 1]!.at <= at; index--)
      this.events[index] = this.events[index - 1]!;
    this.events[index] = { at, action };
  }

  /** As when the whole machine was suspended. Whatever was due meanwhile happens at once, in its order. */
  jump(ms: number): void {
    this.now += ms;
  }

  /** Gives true once nothing is left to happen, and false if `mostEvents` were not enough. */
  run(mostEvents: number): Promise<boolean> {
    return new Promise((resolve, reject) => {
      // Node runs a `nextTick` that a promise has queued only after all other promises have gone as far as they can.
      const whenIdle = () => process.nextTick(runNext);
      const runNext = () => {
        const event = this.events.pop();
        if (!event || ++this.eventsRun > mostEvents) return resolve(!event);
        this.now = Math.max(this.now, event.at);
        try {
          event.action();
          void Promise.resolve().then(whenIdle);
        } catch (error) {
          reject(error);
        }
      };
      runNext();
    });
  }
}
