import { memoryStore, MemoryTables } from '../../../engine/memory/store.ts';
import type { ControlPorts, Ports, RelayPorts } from '../../../engine/ports.ts';
import { checkRun } from '../../../engine/relay.ts';
import { ownerHasLeft } from '../../../engine/results.ts';
import type { Colleague } from '../../../engine/waits/seats.ts';
import type { FileRef } from '../../../schemas/definitions/fields.ts';
import type { JsonObject } from '../../../schemas/json.ts';
import { ScriptedModel } from '../../support/model.ts';
import { ScriptedService } from '../../support/service.ts';
import { SerialExecutions } from './executions.ts';
import { modelsOn, toolsOn, type Access } from './outside.ts';
import { Plans } from './plans.ts';
import { absentPorts, countedIds, newRunOf, owner, plainWorker, rosterOf, startOfTime } from './ports.ts';
import { TestRun } from './run.ts';

/** A test that needs more rounds than this has a run that never comes to rest. */
const mostRounds = 100_000;

/**
 * The real engine on ports in memory, without any server. Make one for each test:
 *
 *     const engine = new TestEngine({ book: { method: 'POST', path: '/bookings' } });
 *     const run = await engine.start({ trigger, steps }, { amount: 5 });
 *     await run.approve();
 *     expect(engine.erp.received('/bookings')).toHaveLength(1);
 *
 * Whatever starts or changes a run returns once all runs are at rest: each has ended or waits for a person.
 */
export class TestEngine {
  /** The service behind the integration `erp`. An answer of `hold` is a timeout that takes no time. */
  readonly erp = new ScriptedService();
  readonly model = new ScriptedModel(new ScriptedService());
  /** A member's name is also their id. */
  readonly members = new Set([owner]);
  /** Those who were members once. */
  /** Each former member, with their successors. */
  readonly leavers = new Map<string, string[]>();
  /** In what a member differs from a person who is present and no admin. */
  readonly traits = new Map<string, Partial<Colleague>>();
  /** The full names of tools, and the keys of workflows, that the owner may not use at present. */
  readonly forbidden = new Set<string>();
  isHandoverAccepted = true;
  /** Is called after a tool has connected and before its claim. It may throw a `ToolFault`. */
  onConnect: Access['onConnect'] = () => undefined;
  /** Unless this is turned off, the clock jumps over backoffs and `wait` steps. It never jumps to an approval's deadline. */
  skipsTime = true;

  /** The files that a form can name. A test that reads them replaces `ports.files`. */
  readonly files: FileRef[] = [];
  readonly plans = new Plans();
  readonly tables = new MemoryTables();
  /** A test may replace a function of these, to act at an exact moment. */
  readonly ports: Ports & ControlPorts & RelayPorts;
  private readonly executions = new SerialExecutions();
  private time = startOfTime;

  /** @param tools The tools of the integration `erp`, as its definition lists them. */
  constructor(tools?: object) {
    if (tools) this.plans.addIntegration({ key: 'erp', baseUrl: this.erp.url, tools });
    const { tables, executions } = this;
    const clock = {
      now: () => this.now,
      sleep: async (ms: number) => void (this.time += ms),
      giveWay: async () => undefined,
    };
    const chance = { random: () => 0, newId: countedIds() };
    this.ports = {
      ...absentPorts,
      store: memoryStore({ tables, clock, chance, loadPlan: this.plans.load }),
      clock,
      chance,
      tools: toolsOn(this.erp, {
        denialOf: (tool, run) => this.denialOf(tool, run.owner),
        onConnect: (tool) => this.onConnect(tool),
      }),
      models: modelsOn(this.model.service),
      permissions: {
        findMemberId: async (_workspace, name) => (this.members.has(name) ? name : undefined),
        rosterOf: async () => rosterOf(this.members, this.traits),
        findLeavers: async (_workspace, names) =>
          [...this.leavers]
            .filter(([id]) => names.includes(id))
            .map(([id, successors]) => ({ id, names: [id], successors })),
        awaitedAcceptance: async () =>
          this.isHandoverAccepted ? undefined : { reason: 'handover', message: 'It is not accepted yet.' },
        mayStart: async (_run, { plan }) => !this.forbidden.has(plan.workflow.key),
      },
      worker: { ...plainWorker, wake: (run) => void executions.wake(run) },
      executions,
      tell: (_run, call) => void call(executions),
      reportStuck: () => undefined,
    };
  }

  get now(): Date {
    return new Date(this.time);
  }

  /** A workflow has to be published before those that call it. */
  publish(key: string, definition: object): void {
    this.plans.publish(key, definition);
  }

  /** Stores a run and does not drive it yet. A definition is first published under the key `main`. */
  async accept(workflow: string | object, input: JsonObject = {}): Promise<TestRun> {
    if (typeof workflow !== 'string') this.publish('main', workflow);
    const published = this.plans.find(typeof workflow === 'string' ? workflow : 'main');
    const run = await this.ports.store.runs.create(await newRunOf(published, input, this.now, this.files));
    await this.executions.start(run);
    return new TestRun(this, run._id);
  }

  async start(workflow: string | object, input?: JsonObject): Promise<TestRun> {
    const run = await this.accept(workflow, input);
    await this.rest();
    return run;
  }

  /** Moves the clock on, and lets the runs react. */
  async pass(ms: number): Promise<void> {
    this.time += ms;
    await this.rest();
  }

  /** Drives all runs, and has the relay check those that are due, until nothing more happens by itself. */
  async rest(): Promise<void> {
    for (let round = 0; round < mostRounds; round++) {
      if (await this.executions.driveNext(this.ports)) continue;
      const due = [...this.tables.runs.values()].find(({ checkAt }) => checkAt && checkAt <= this.now);
      const { timers } = this.executions;
      if (due) await checkRun(this.ports, due);
      else if (this.skipsTime && timers.length > 0) this.time = Math.min(...timers);
      else return;
    }
    throw new Error('The runs do not come to rest.');
  }

  private denialOf(tool: string, runsOwner: string): ReturnType<Access['denialOf']> {
    if (!this.members.has(runsOwner)) return ownerHasLeft;
    return this.forbidden.has(tool) ? { reason: 'permission', message: `${tool} was removed.` } : undefined;
  }
}
