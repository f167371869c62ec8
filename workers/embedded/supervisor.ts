import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError } from './errors.ts';
import { endOrphans } from './orphans.ts';
import { PortReservations } from './ports.ts';
import { locateProgram, type Program } from './programs.ts';
import { readRecords, saveRecord } from './records.ts';
import { ServerLog } from './server-log.ts';
import { ServerProcess } from './server-process.ts';
import type { Ports, ServerSpec } from './server-spec.ts';

const START_TIMEOUT_MS = 120_000;
const START_POLL_MS = 20;
const PORT_ATTEMPTS = 5;
const FIRST_RESTART_DELAY_MS = 100;
const MAX_RESTART_DELAY_MS = 10_000;
const STABLE_AFTER_MS = 30_000;
const LOG_CHECK_MS = 5_000;

class PortTakenError extends SetupError {}

/** Starts one server of a data folder, and keeps it running until `stop`. */
export class Supervisor<P extends Ports> {
  private readonly spec: ServerSpec<P>;
  private readonly dataDir: string;
  private readonly report: (line: string) => void;
  private readonly log: ServerLog;
  private readonly reservations = new PortReservations();
  private readonly stopping = new AbortController();
  private current: ServerProcess | undefined;
  private watching: Promise<void> | undefined;

  constructor(spec: ServerSpec<P>, dataDir: string, report: (line: string) => void) {
    this.spec = spec;
    this.dataDir = dataDir;
    this.report = report;
    this.log = new ServerLog(join(dataDir, 'logs', `${spec.name}.log`));
  }

  /** Resolves once the server serves. `signal` ends only the start. */
  async start(signal: AbortSignal): Promise<P> {
    const { spec, report } = this;
    if ((await endOrphans(spec.signature)) > 0)
      report(`Ended the ${spec.title} that an earlier start left running.`);
    const last = readRecords(this.dataDir)[spec.name];
    const pinned = spec.hasData() ? last?.version : undefined;
    const program = await locateProgram(spec.program, { report, pinned, signal });

    for (let attempt = 1; ; attempt++) {
      const ports = await spec.choosePorts((name, preferred) =>
        this.reservations.reserve(attempt === 1 ? [last?.[name], preferred] : []),
      );
      try {
        await this.launch(program, ports, signal);
        this.watching = this.keepRunning(program, ports);
        return ports;
      } catch (error) {
        if (!(error instanceof PortTakenError) || attempt === PORT_ATTEMPTS) throw error;
        this.reservations.releaseAll();
      }
    }
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.current?.stop();
    await this.watching;
    this.reservations.releaseAll();
  }

  private async launch(program: Program, ports: P, signal: AbortSignal): Promise<void> {
    const { spec } = this;
    signal.throwIfAborted();
    mkdirSync(spec.folder, { recursive: true, mode: 0o700 });
    spec.beforeLaunch?.();
    const server = new ServerProcess(program.path, [...spec.signature, ...spec.args(ports)], spec, this.log);
    this.current = server;
    try {
      const pid = await this.untilServing(server, ports, signal);
      saveRecord(this.dataDir, spec.name, { pid, ...ports, version: program.version });
    } catch (error) {
      await server.stop();
      throw error;
    }
  }

  /** Returns the pid of the serving process. */
  private async untilServing(server: ServerProcess, ports: P, signal: AbortSignal): Promise<number> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    let obstacle = 'it does not listen';
    while (Date.now() < deadline) {
      signal.throwIfAborted();
      if (server.outcome !== undefined) throw this.startFailure(server.outcome);
      // Until our own process says that it has the port, whatever answers there is someone else's.
      if (server.pid !== undefined && this.spec.listeningLine.test(this.log.sinceLaunch())) {
        try {
          await this.spec.ensureServing(ports);
          return server.pid;
        } catch (error) {
          obstacle = messageOf(error);
        }
      }
      await sleep(START_POLL_MS);
    }
    throw this.startFailure(`after ${START_TIMEOUT_MS / 1000} s, ${obstacle}`);
  }

  private startFailure(cause: string): SetupError {
    const quote = this.log.quote();
    const message =
      `${this.spec.title} did not start (${cause}).\n${quote}` +
      `Remove the cause and start again. The whole log is in ${this.log.file}.`;
    return /address already in use/i.test(quote) ? new PortTakenError(message) : new SetupError(message);
  }

  /** Restarts keep their ports, so that clients reconnect by themselves. */
  private async keepRunning(program: Program, ports: P): Promise<void> {
    const { signal } = this.stopping;
    const stopped = () => signal.aborted;
    let delayMs = FIRST_RESTART_DELAY_MS;
    let problem: string | undefined;
    while (!stopped()) {
      if (problem === undefined) {
        const servingSince = Date.now();
        const outcome = await this.untilEnded();
        if (stopped()) return;
        if (Date.now() - servingSince > STABLE_AFTER_MS) delayMs = FIRST_RESTART_DELAY_MS;
        problem = `${this.spec.title} ended unexpectedly (${outcome}).`;
      }
      this.report(`${problem} Restarting it in ${delayMs / 1000} s.`);
      try {
        await sleep(delayMs, undefined, { signal });
        await endOrphans(this.spec.signature);
        await this.launch(program, ports, signal);
        this.report(`${this.spec.title} is back on port ${ports.port}.`);
        problem = undefined;
      } catch (error) {
        problem = messageOf(error);
      }
      delayMs = Math.min(delayMs * 2, MAX_RESTART_DELAY_MS);
    }
  }

  private async untilEnded(): Promise<string> {
    const rotation = setInterval(() => this.log.rotateIfFull(), LOG_CHECK_MS);
    const outcome = await this.current?.ended;
    clearInterval(rotation);
    return outcome ?? 'never started';
  }
}
