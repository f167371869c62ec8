import { z } from 'zod';
import { cancel, resume, retry, type Objection } from '../../../engine/control.ts';
import type { Stored } from '../../../engine/records.ts';
import { nameOfStored, type RunState } from '../../../engine/run-state.ts';
import { isOpenWait } from '../../../engine/status.ts';
import { outcomeOf } from '../../../engine/waits/resumption.ts';
import { settle } from '../../../engine/waits/waits.ts';
import { parseJson, type JsonObject } from '../../../schemas/json.ts';
import { localize } from '../../../schemas/localize.ts';
import { en, Phrase } from '../../../schemas/phrase.ts';
import { describeProblems } from '../../../schemas/problems.ts';
import type { ResumeRequest } from '../../../schemas/runs/requests.ts';
import { WaitRequest, type Outcome } from '../../../schemas/runs/waits.ts';
import type { TestEngine } from './engine.ts';
import { owner } from './ports.ts';

/** The store in memory keeps every value inline, so it can be read without waiting. */
export const valueOf = <T>(stored: Stored<T>) => parseJson((stored as { json: string }).json) as T;

/** Where the records of a run have phrases. */
const WithError = z.object({ error: Phrase });
const WithMessage = z.object({ message: Phrase });
const WithDetail = z.object({ detail: Phrase });
const Write = z.object({ end: WithDetail, refusals: z.array(WithDetail) });
const Field = z.object({ noValue: Phrase });

/** A run of a `TestEngine`. It shows the run as it is now, in English. What the engine refuses is thrown as an error. */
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
    return localize(WithMessage, this.state.error, 'en');
  }

  get reason() {
    return localize(Phrase, this.state.reason, 'en');
  }

  get output() {
    const { output } = this.state;
    return output && valueOf(output);
  }

  /** The finished steps, oldest first. */
  get steps() {
    return localize(z.array(WithError), this.engine.tables.steps.get(this.id) ?? [], 'en');
  }

  /** Each field as `{ value, origins }` or `{ noValue }`. */
  get fields() {
    const fields = Object.entries(this.state.fields).map(
      ([key, field]) =>
        [
          nameOfStored(key),
          'value' in field ? { ...field, value: valueOf(field.value) } : localize(Field, field, 'en'),
        ] as const,
    );
    return Object.fromEntries(fields);
  }

  /** The approval, question or interruption at which this run itself has stopped. */
  get wait() {
    const { waiting } = this.state;
    if (!waiting) return null;
    const request = valueOf(this.engine.tables.waits.get(waiting.id)!.request);
    return { ...waiting, ...localize(WaitRequest, request, 'en') };
  }

  get writes() {
    const writes = [...this.engine.tables.writes.values()].filter(({ run }) => run === this.id);
    return localize(z.array(Write), writes, 'en');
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
    throw new Error('message' in objection ? en(objection.message) : 'The run is deleted.');
  }
}
