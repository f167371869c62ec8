import type { Moment, Office, Scenario } from './scenario.ts';

/** One scenario while it plays, and what came of it. */
export class Trial {
  /** Resolves when the scenario waits for a moment, or has ended. */
  waiting: Promise<void>;
  readonly ended: Promise<void>;
  private readonly job: string;
  private noteWaiting: () => void = () => undefined;
  private awaited?: { moment: Moment; goOn: () => void };
  private outcome = 'open';
  private endedAt = 0;

  constructor(
    private readonly name: string,
    private readonly scenario: Scenario,
    private readonly office: Office,
    number: number,
  ) {
    this.job = `job-${number}`;
    this.waiting = new Promise((resolve) => (this.noteWaiting = resolve));
    this.ended = this.play();
  }

  announce(moment: Moment): void {
    if (this.awaited?.moment !== moment) return;
    this.waiting = new Promise((resolve) => (this.noteWaiting = resolve));
    this.awaited.goOn();
  }

  row(killedAt: number, readyAt: number): object {
    const { erp, model } = this.office;
    const calls = [...erp.callsOf(this.job), ...model.callsOf(this.job)].filter(({ at }) => at > killedAt);
    const seconds = (time: number) => Math.round((time - readyAt) / 100) / 10;
    return {
      'open at the kill': this.name,
      ok: this.problems().length === 0,
      orders: erp.ordersOf(this.job).length,
      'next call (s)': calls.length > 0 ? seconds(Math.min(...calls.map(({ at }) => at))) : null,
      'ended (s)': seconds(this.endedAt),
    };
  }

  problems(): string[] {
    const { erp, model } = this.office;
    const { orders, repeats = 0, turns = 0 } = this.scenario;
    const items = erp.ordersOf(this.job).map(({ item }) => item);
    const counts = [
      ['orders', items.length, orders],
      ['different orders', new Set(items).size, orders],
      ['requests to write', erp.callsOf(this.job).filter(({ isWrite }) => isWrite).length, orders + repeats],
      ['model turns', model.callsOf(this.job).length, turns],
    ] as const;
    return [
      ...(this.outcome === 'completed' ? [] : [this.outcome]),
      ...counts.flatMap(([what, seen, due]) => (seen === due ? [] : `${seen} ${what} instead of ${due}`)),
    ].map((problem) => `${this.name}: ${problem}`);
  }

  private async play(): Promise<void> {
    const until = (moment: Moment) =>
      new Promise<void>((goOn) => {
        this.awaited = { moment, goOn };
        this.noteWaiting();
      });
    this.outcome = await this.scenario
      .play({ ...this.office, job: this.job, until })
      .then(({ status }) => status, String);
    this.endedAt = Date.now();
    this.awaited = undefined;
    this.noteWaiting();
  }
}
