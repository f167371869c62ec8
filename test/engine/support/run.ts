import { cancel, resume, retry, type Objection } from '../../../engine/control.ts';
import type { Stored } from '../../../engine/records.ts';
import { nameOfStored, type RunState } from '../../../engine/run-state.ts';
import { isOpenWait } from '../../../engine/status.ts';
import { outcomeOf } from '../../../engine/waits/resumption.ts';
import { settle } from '../../../engine/waits/waits.ts';
import { parseJson, type JsonObject } from '../../../schemas/json.ts';
import { en } from '../../../schemas/phrase.ts';
import { describeProblems } from '../../../schemas/problems.ts';
import type { ResumeRequest } from '../../../schemas/runs/requests.ts';
import type { Outcome, WaitRequest } from '../../../schemas/runs/waits.ts';
import type { TestEngine } from './engine.ts';
import { owner } from './ports.ts';

/** The store in memory keeps every value inline, so it can be read without waiting. */
export const valueOf = <T>(stored: Stored<T>) => parseJson((stored as { json: string }).json) as T;

/** A run of a `TestEngine`. It shows the run as it is now. What the engine refuses is thrown as an error. */
export class TestRun {
  constructor(
    private readonly engine: TestEngine,
    readonly id: string,
  ) {}

  get state(): RunState {
    return this.engine.tables.runs.get(this.id)!;
  }

  get status() {
    return this.state.status;
  }

  get error() {
    return this.state.error;
  }

  get output() {
    const { output } = this.state;
    return output && valueOf(output);
  }

  /** The finished steps, oldest first. */
  get steps() {
    return this.engine.tables.steps.get(this.id) ?? [];
  }

  /** Each field as `{ value, origins }` or `{ noValue }`. */
  get fields() {
    const fields = Object.entries(this.state.fields).map(
      ([key, field]) =>
        [nameOfStored(key), 'value' in field ? { ...field, value: valueOf(field.value) } : field] as const,
    );
    return Object.fromEntries(fields);
  }

  /** The approval, question or interruption at which this run itself has stopped. */
  get wait() {
    const { waiting } = this.state;
    return waiting && { ...waiting, ...valueOf(this.engine.tables.waits.get(waiting.id)!.request) };
  }

  get writes() {
    return [...this.engine.tables.writes.values()].filter(({ run }) => run === this.id);
  }

  /** Oldest first. */
  get children(): TestRun[] {
    const children = [...this.engine.tables.runs.values()].filter(({ parent }) => parent?.run === this.id);
    return children.map(({ _id }) => new TestRun(this.engine, _id));
  }

  /** Who may decide, and which edits fit the tool, is checked by the API and not here. */
  approve({ edits = {} as JsonObject, comment = '', by = owner } = {}): Promise<void> {
    return this.decide('approval', { status: 'approved', by, comment, edits });
  }

  reject({ comment = '', by = owner } = {}): Promise<void> {
    return this.decide('approval', { status: 'rejected', by, comment });
  }

  answer(answer: string): Promise<void> {
    return this.decide('question', { status: 'answered', by: owner, answer });
  }

  async resume(request: ResumeRequest = {}): Promise<void> {
    const { ports } = this.engine;
    const outcome = outcomeOf(owner, request);
    await this.follow(
      await resume(ports, this.state, request, (run, wait) => settle(ports, run, wait, outcome)),
    );
  }

  async cancel(): Promise<void> {
    await this.follow(await cancel(this.engine.ports, this.state));
  }

  async discard(): Promise<void> {
    await this.follow(await cancel(this.engine.ports, this.state, { onlyStopped: true }));
  }

  async retry(): Promise<void> {
    await this.follow(await retry(this.engine.ports, this.state));
  }

  private async decide(type: WaitRequest['type'], outcome: Outcome): Promise<void> {
    const { ports, now } = this.engine;
    const { waiting } = this.state;
    if (waiting?.type !== type || !isOpenWait(waiting, waiting.id, now))
      throw new Error(`The run is ${this.status}, and has no open ${type}.`);
    await settle(ports, this.state, waiting, outcome);
    await ports.executions.wake(this.id, waiting);
    await this.engine.rest();
  }

  private async follow(objection: Objection | undefined): Promise<void> {
    if (!objection) return this.engine.rest();
    if (objection.type === 'invalid') throw new Error(en(describeProblems([objection.problem])));
    throw new Error('message' in objection ? objection.message : 'The run is deleted.');
  }
}
