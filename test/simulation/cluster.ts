import type { ControlPorts, Executions, Ports, RelayPorts } from '../../engine/ports.ts';
import type { WriteRecord } from '../../engine/records.ts';
import type { RunStore, Writes } from '../../engine/run-store.ts';
import { absentPorts, rosterOf, owner, plainWorker } from '../engine/support/ports.ts';
import { connect } from './connection.ts';
import { successor } from './handover.ts';
import { modelsOf } from './model.ts';
import { Outage, Process } from './process.ts';
import type { Sabotage } from './sabotage.ts';
import type { Service } from './service.ts';
import { Temporal } from './temporal.ts';
import { momentOfClaim, toolsOf, type ClaimMoment } from './tools.ts';
import { committee } from './votes.ts';
import type { World } from './world.ts';

const processCount = 3;

/** A process of Stellwerk, with the ports that the product's code gets in it. */
export interface Server {
  process: Process;
  /** For the API and the relay. */
  ports: ControlPorts & RelayPorts;
  /** For activities. */
  enginePorts: Ports;
}

/** Temporal and Stellwerk's processes. Each of these serves the API and is a worker. */
export class Cluster {
  readonly temporal: Temporal;
  private readonly store: RunStore;
  private readonly servers: Server[] = [];
  /** When each claim reached the store. */
  private readonly claims = new Map<WriteRecord, ClaimMoment>();
  private started = 0;

  constructor(
    private readonly world: World,
    private readonly service: Service,
    private readonly sabotage: Sabotage = {},
  ) {
    const store = sabotage.store?.(world) ?? world.store;
    const claim: Writes['claim'] = (write) => {
      this.claims.set(write, { quietAt: write.quietAt, ...momentOfClaim(world, write.run) });
      return store.writes.claim(write);
    };
    this.store = { ...store, writes: { ...store.writes, claim } };
    this.temporal = new Temporal(world, () => this.anyServer());
  }

  /** One that has crashed or is frozen gets no new work, and a new one takes its place. */
  anyServer(): Server {
    const index = this.world.random.between(0, processCount - 1);
    const server = this.servers[index];
    return server?.process.isResponsive ? server : (this.servers[index] = this.startServer());
  }

  /**
   * Does the work on any server. It gives undefined after an outage, and never returns if the server crashes.
   * Any other error is a bug of the product.
   */
  async attempt<T>(work: (ports: Server['ports']) => Promise<T>): Promise<T | undefined> {
    try {
      return await work(this.anyServer().ports);
    } catch (error) {
      if (!(error instanceof Outage)) this.world.evidence.incidents.push((error as Error).stack!);
      return undefined;
    }
  }

  private startServer(): Server {
    const { world } = this;
    const process = new Process(world, `worker ${++this.started}`);
    const executions = clientOf(process, this.temporal);
    const ports: Server['ports'] = {
      store: connect(process, this.store),
      clock: process.clock,
      executions,
      tell: (_run, call) => void call(executions).catch(() => undefined),
      reportStuck: () => undefined,
    };
    return { process, ports, enginePorts: this.enginePortsOf(process, ports) };
  }

  private enginePortsOf(process: Process, { store, clock, tell }: Server['ports']): Ports {
    const { world } = this;
    const isMember = (name: string) => !world.evidence.isWithdrawn(name);
    // The tools learn which claim stands behind a request: the one whose reply this process has just got.
    let latestClaim: ClaimMoment | undefined;
    const claim: Writes['claim'] = async (write) => {
      const isWon = await store.writes.claim(write);
      latestClaim = this.claims.get(write);
      return isWon;
    };
    const ports: Ports = {
      store: { ...store, writes: { ...store.writes, claim } },
      clock,
      chance: world.chance,
      tools: toolsOf(process, this.service, () => latestClaim),
      models: modelsOf(process),
      permissions: {
        findMemberId: (_workspace, name) =>
          process.call('findMemberId', () => (isMember(name) ? name : undefined)),
        rosterOf: () =>
          process.call('rosterOf', () => rosterOf([...committee, owner, successor].filter(isMember))),
        findLeavers: () => process.call('findLeavers', () => []),
        awaitedAcceptance: () => process.call('awaitedAcceptance', () => undefined),
        mayStart: (run) => process.call('mayStart', () => isMember(run.owner)),
      },
      worker: {
        patienceMs: plainWorker.patienceMs,
        admit: plainWorker.admit,
        compute(run, name, args) {
          const work = () => plainWorker.compute(run, name, args);
          // This one only fills a cache that outlives the run. A fault at it would make a run depend on those before.
          return name === 'namesOfTemplates' ? work() : process.callLocally(name, work);
        },
        wake: (run) => tell(run, (executions) => executions.wake(run)),
      },
      ...absentPorts,
    };
    return this.sabotage.ports?.(ports) ?? ports;
  }
}

/** Temporal as one process reaches it. */
function clientOf(process: Process, temporal: Temporal): Executions {
  const { faults, random, trace } = process.world;
  const call = <T>(name: string, run: string, effect: () => T) =>
    process.call(name, () => {
      if (!faults.strikes('call to Temporal is lost')) return effect();
      const hasArrived = random.chance(0.2);
      if (hasArrived) effect();
      trace?.(process.name, `LOSES ${hasArrived ? 'the reply to' : 'its call to'} ${name} ${run}`);
      throw Outage.instance;
    });
  return {
    start: (run) => call('start', run._id, () => temporal.start(run._id, run.attempt, run.position)),
    wake: (run, wait) => call('wake', run, () => temporal.wake(run, wait?.id)),
    cancel: (run) => call('cancel', run, () => temporal.cancel(run)),
    terminate: (run) => call('terminate', run, () => temporal.terminate(run)),
    describe: (run) => call('describe', run, () => temporal.describe(run)),
  };
}
