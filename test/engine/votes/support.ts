import type { StatePorts } from '../../../engine/ports.ts';
import { openSeatingOf, publicIdOf, type OpenWait } from '../../../engine/waits/addressees.ts';
import { reassigned, staffed } from '../../../engine/waits/reassigning.ts';
import { placeOf, whoMayDecide, type Roster } from '../../../engine/waits/seats.ts';
import {
  approve,
  decideAlone,
  escalatedIfDue,
  requestOf,
  storeTurnout,
  type Turnout,
} from '../../../engine/waits/voting.ts';
import type { JsonObject } from '../../../schemas/json.ts';
import { en } from '../../../schemas/phrase.ts';
import { describeProblems } from '../../../schemas/problems.ts';
import { TestEngine } from '../support/engine.ts';
import type { TestRun } from '../support/run.ts';

const tools = {
  pay: { method: 'POST', path: '/payments' },
  find: { method: 'GET', path: '/found', readOnly: true },
};

/** An engine whose workspace has these members besides the owner. */
export function engineWith(...members: string[]): TestEngine {
  const engine = new TestEngine(tools);
  for (const member of members) engine.members.add(member);
  return engine;
}

/** The wait at which a run has stopped, as the API reads it before a decision. */
export async function readOpenWait(
  { store, clock }: StatePorts,
  id: string,
  roster: Roster,
): Promise<OpenWait | undefined> {
  const run = await store.runs.find(id);
  const wait = run?.waiting && (await store.waits.find(run.waiting.id));
  if (!run?.waiting || !wait) return undefined;
  const situation = { roster, now: clock.now(), owner: run.owner, isChat: false };
  return { run, waiting: run.waiting, wait, seating: openSeatingOf(run, run.waiting), situation };
}

/** What members do to the open wait of a run. What the engine refuses is thrown as an error. */
export class Desk {
  constructor(
    private readonly engine: TestEngine,
    readonly run: TestRun,
  ) {}

  get id(): string {
    return publicIdOf(this.run.state.waiting!);
  }

  get approvedBy(): string[] {
    return this.run.state.seating!.now.votes.map(({ by }) => by);
  }

  async open(): Promise<OpenWait> {
    const { ports } = this.engine;
    return (await readOpenWait(ports, this.run.id, await ports.permissions.rosterOf('workspace')))!;
  }

  async request() {
    const { wait, seating } = await this.open();
    return requestOf(this.engine.ports.store.values, wait, seating);
  }

  async deciders(): Promise<string[]> {
    const { seating, situation } = await this.open();
    return whoMayDecide(seating, situation);
  }

  async turnoutOf(open: OpenWait, id: string, changes: JsonObject = {}): Promise<Turnout> {
    if (!placeOf(open.seating, id, open.situation)) throw new Error(`${id} cannot decide.`);
    const turnout = await approve(this.engine.ports, open, { id, by: id }, { comment: '', changes });
    if ('problems' in turnout) throw new Error(en(describeProblems(turnout.problems)));
    return turnout;
  }

  async approve(member: string, changes?: JsonObject): Promise<void> {
    const open = await this.open();
    await this.store(open, await this.turnoutOf(open, member, changes));
  }

  async reject(id: string, comment = ''): Promise<void> {
    const open = await this.open();
    await this.store(open, decideAlone(open, { id, by: id }, { status: 'rejected', by: id, comment }));
  }

  async reassign(member: string, to: string, { asAdmin = false } = {}): Promise<void> {
    const open = await this.open();
    const seating = (asAdmin ? staffed : reassigned)(open.seating, member, to, open.situation);
    if (typeof seating === 'string') throw new Error(seating);
    await this.store(open, { seating });
  }

  /** What the duty `seats` does. */
  async review(): Promise<void> {
    const open = await this.open();
    await this.store(open, { seating: escalatedIfDue(open) });
  }

  async store(open: OpenWait, turnout: Turnout): Promise<boolean> {
    const isStored = await storeTurnout(this.engine.ports, open, turnout);
    await this.engine.ports.executions.wake(this.run.id);
    await this.engine.rest();
    return isStored;
  }
}
