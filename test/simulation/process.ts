import type { Clock } from '../../engine/ports.ts';
import type { World } from './world.ts';

/** A server did not answer. The call may or may not have taken effect. */
export class Outage extends Error {
  // Thousands are thrown each second, and none is ever printed.
  static readonly instance = new Outage('A server did not answer.');
}

const hourMs = 3600_000;

/** One life of a worker or of the API. All that it awaits goes through here, so a crash or a freeze stops all of it. */
export class Process {
  isDead = false;
  private frozenUntil = 0;

  readonly clock: Clock = {
    now: () => new Date(this.world.now),
    sleep: (ms) => this.sleep(ms),
    giveWay: () => this.sleep(0),
  };

  constructor(
    readonly world: World,
    readonly name: string,
  ) {}

  get isResponsive(): boolean {
    return !this.isDead && this.frozenUntil <= this.world.now;
  }

  /** Runs the action in this process: later if that is frozen, and never if it has crashed. */
  after(ms: number, action: () => void): void {
    this.world.after(ms, () => {
      if (this.isResponsive) action();
      else if (!this.isDead) this.after(this.frozenUntil - this.world.now, action);
    });
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** The way of a request or a reply. It takes time, in which others act, and the process may crash or freeze. */
  travel(side: 'before' | 'after', call: string): Promise<void> | undefined {
    const { faults, random } = this.world;
    const weight = faults.weightOf(call);
    this.mayStop(side, call, weight);
    const ms = faults.strikes('call is slow', weight) ? random.duration(30, 7000) : this.usualDelay();
    return ms === 0 && this.isResponsive ? undefined : this.sleep(ms);
  }

  /** A call to a port that others can observe. */
  async call<T>(name: string, effect: () => T | Promise<T>): Promise<T> {
    await this.travel('before', name);
    const result = await effect();
    await this.travel('after', name);
    return result;
  }

  /** A call to a port that has no effect and always gives the same. It takes no time, unless the process stops at it. */
  callLocally<T>(name: string, work: () => Promise<T>): Promise<T> {
    this.mayStop('before', name, 0.2);
    return this.isResponsive ? work() : this.sleep(0).then(work);
  }

  crash(when: string): void {
    this.isDead = true;
    this.world.trace?.(this.name, `CRASHES ${when}`);
  }

  /** Now and then a call takes as long as many others, so that one worker can overtake another at any point. */
  private usualDelay(): number {
    const { random } = this.world;
    return random.chance(0.1) ? random.between(3, 40) : Number(random.chance(0.3));
  }

  private mayStop(side: string, call: string, weight: number): void {
    if (!this.isResponsive) return;
    const { faults, random, scheduler, trace } = this.world;
    if (faults.strikes('clock jumps ahead', weight)) {
      scheduler.jump(random.chance(0.5) ? random.duration(1000, hourMs) : random.between(10, 48) * hourMs);
      trace?.(this.name, `SEES THE CLOCK JUMP ${side} ${call}`);
    }
    if (faults.strikes('worker crashes', weight)) return this.crash(`${side} ${call}`);
    if (!faults.strikes('worker freezes', weight)) return;
    const ms = random.chance(0.1) ? random.duration(60_000, 48 * hourMs) : random.duration(500, 60_000);
    this.frozenUntil = scheduler.now + ms;
    trace?.(this.name, `FREEZES for ${ms / 1000} s ${side} ${call}`);
  }
}
