import { setImmediate as endOfTurn } from 'node:timers/promises';

/** A steady stream of new connections holds a request back for this long at most. */
const longestWaitMs = 250;

/**
 * Node.js takes one new connection in each turn of its event loop. If a hundred come at once, the work of the first
 * makes those turns long, and the last waits for seconds. So requests wait until no further connection is queued.
 */
export class NewConnections {
  private hasTakenOne = false;
  private taking?: Promise<void>;

  /** To be called for each new connection. */
  note(): void {
    this.hasTakenOne = true;
    this.taking ??= this.takeTheRest();
  }

  whenAllAreTaken(work: () => void): void {
    if (this.taking) void this.taking.then(work);
    else work();
  }

  private async takeTheRest(): Promise<void> {
    const deadline = Date.now() + longestWaitMs;
    await endOfTurn();
    while (this.hasTakenOne && Date.now() < deadline) {
      this.hasTakenOne = false;
      await endOfTurn();
    }
    this.taking = undefined;
  }
}
