import { Addresses, SameServiceResult, type SameServiceRequest } from '../schemas/definitions/addresses.ts';
import { Callers } from '../schemas/definitions/callers.ts';
import { TriedCode, type CodeToTry } from '../schemas/definitions/code.ts';
import { FileRef } from '../schemas/definitions/fields.ts';
import { Installation } from '../schemas/definitions/publishing.ts';
import { TriedTemplate, type TemplateToTry } from '../schemas/definitions/tried-template.ts';
import { stringifyJson } from '../schemas/json.ts';
import { ListedFile } from '../schemas/listed-files.ts';
import type { Localized } from '../schemas/localize.ts';
import { BulkResult, type BulkAction } from '../schemas/runs/bulk.ts';
import type { StoppedGroup } from '../schemas/runs/causes.ts';
import { Insights, type InsightsQuery } from '../schemas/runs/insights.ts';
import { MovePreview, type MoveRequest } from '../schemas/runs/move.ts';
import type {
  AnswerRequest,
  DecisionRequest,
  ResumeRequest,
  RunFilter as Matching,
} from '../schemas/runs/requests.ts';
import { hasEnded, needsPerson, Run } from '../schemas/runs/run.ts';
import { AcceptedEvent } from '../schemas/runs/sent-events.ts';
import { UndoPreview } from '../schemas/runs/undo.ts';
import { InboxItem, Settled } from '../schemas/runs/waits.ts';
import { Belongings, FormerMember, Handover } from '../schemas/workspaces/handovers.ts';
import {
  Absence,
  Member,
  type AbsenceRequest,
  type PreferencesRequest,
} from '../schemas/workspaces/members.ts';
import { Api, route } from './api.ts';
import { actOnRuns, fetchCauses } from './bulk.ts';
import { wrongUsage } from './errors.ts';
import { postOnce } from './idempotency.ts';
import { startRun, watchRun, type StartOptions } from './runs.ts';
import { addressOf, credentialsOf } from './server.ts';
import { TableClient } from './tables.ts';

export interface StellwerkOptions {
  /** Such as `http://127.0.0.1:4780`. */
  url: string;
  /** An API key. The client acts as its member. */
  key: string;
}

export interface FollowOptions {
  /** Ends the following with the signal's reason. The run goes on. */
  signal?: AbortSignal;
  /** How long the server may be away, in milliseconds. Five minutes by default. */
  patienceMs?: number;
}

export interface WaitOptions extends FollowOptions {
  /** By default `rest`: the run has ended or needs a person. With `end` it waits for the person too. */
  until?: 'rest' | 'end';
}

export interface RunFilter extends Matching {
  parent?: string;
  /** 50 by default. */
  limit?: number;
}

export interface NewEvent {
  /** What a `wait` step names as its `event`. */
  name: string;
  key: string | number | bigint;
  data?: unknown;
}

export interface SendOptions {
  /** One that you used before for this name and key sends nothing more. By default one is made for this call. */
  idempotencyKey?: string;
}

/** An id, or what has one. */
export type Ref = string | { id: string };

const idOf = (ref: Ref) => (typeof ref === 'string' ? ref : ref.id);

/** Starts, follows and decides runs through the HTTP API. */
export class Stellwerk {
  // Not merely private, so that printing a client does not print its key.
  readonly #api: Api;

  constructor({ url, key }: StellwerkOptions) {
    if (!key) throw wrongUsage('Give an API key as "key".');
    const credentials = credentialsOf(key.trim(), "the client's options");
    if ('missing' in credentials) throw wrongUsage(credentials.missing);
    this.#api = new Api({ url: addressOf(url), credentials });
  }

  /** Gives the run as soon as it is stored. A lost answer is asked for again, and starts no second run. */
  start(workflow: string, input: object = {}, options: StartOptions = {}): Promise<Localized<Run>> {
    return startRun(this.#api, workflow, input, options);
  }

  get(run: Ref): Promise<Localized<Run>> {
    return this.#api.get(route`/runs/${idOf(run)}`, Run);
  }

  /** Newest first. */
  async list({ limit = 50, ...query }: RunFilter = {}): Promise<Localized<Run>[]> {
    return (await this.#api.list('/runs', Run, { query }, limit)).items;
  }

  /** The failed and interrupted runs, counted by what has stopped them. `list({ cause })` gives those of one group. */
  causes(filter: Matching = {}): Promise<Localized<StoppedGroup>[]> {
    return fetchCauses(this.#api, filter);
  }

  /** Does one thing to any number of runs. A run that is refused is a result, not an error. */
  async bulk(
    action: BulkAction,
    runs: Ref[],
    { version }: { version?: number } = {},
  ): Promise<Localized<BulkResult>['items']> {
    const items: Localized<BulkResult>['items'] = [];
    for await (const portion of actOnRuns(this.#api, { action, ids: runs.map(idOf), version }))
      items.push(...portion);
    return items;
  }

  /** Figures on the runs of a workflow that you may see. */
  insights(workflow: string, query: Partial<InsightsQuery> = {}): Promise<Insights> {
    return this.#api.call('GET', route`/workflows/${workflow}/insights`, Insights, { query });
  }

  /** Goes on over a restart of the server. A run that failed is a result, not an error. */
  async wait(run: Ref, { until = 'rest', ...options }: WaitOptions = {}): Promise<Localized<Run>> {
    for await (const state of this.events(run, options)) {
      if (hasEnded(state.status) || (until === 'rest' && needsPerson(state))) return state;
    }
    throw new Error('The events ended before the run did.');
  }

  /** The run now and after each change, until it has ended. Quick changes may come as one. */
  async *events(run: Ref, { signal, patienceMs }: FollowOptions = {}): AsyncGenerator<Localized<Run>, void> {
    const stop = signal ?? new AbortController().signal;
    const needsWhole = (state: Run) => hasEnded(state.status) || needsPerson(state);
    let given = '';
    for await (const state of watchRun(this.#api, idOf(run), { stop, needsWhole, patienceMs })) {
      // Each new connection begins with the state as it is.
      if (state === 'lost' || given === (given = stringifyJson(state))) continue;
      const isLast = hasEnded(state.status);
      yield state;
      if (isLast) return;
    }
    stop.throwIfAborted();
  }

  /** The approvals, questions and interruptions that wait for you. */
  async inbox(): Promise<Localized<InboxItem>[]> {
    return (await this.#api.list('/inbox', InboxItem)).items;
  }

  /** Gives the status `pending` if others still have to approve. Fails with status 409 if it is settled already. */
  decide(approval: Ref, body: DecisionRequest): Promise<Settled> {
    return this.#api.call('POST', route`/approvals/${idOf(approval)}`, Settled, { body });
  }

  /** Decides each as it is, under the rules of `decide`. What is refused is in the result, and stops no other. */
  decideMany(approvals: Ref[], decision: Omit<DecisionRequest, 'input'>): Promise<Localized<BulkResult>> {
    return this.#api.call('POST', '/approvals/bulk', BulkResult, {
      body: { ...decision, ids: approvals.map(idOf) },
    });
  }

  /** Takes `{ fields }` for the form of an `ask` step, or the plain answer to an agent's question. */
  answer(question: Ref, answer: { fields: object } | NonNullable<AnswerRequest['answer']>): Promise<Settled> {
    const body = typeof answer === 'object' ? answer : { answer };
    return this.#api.call('POST', route`/questions/${idOf(question)}`, Settled, { body });
  }

  /** Gives an approval or a question to another member, named by email or id. */
  reassign(item: Ref, to: string): Promise<Settled> {
    return this.#api.call('POST', route`/inbox/${idOf(item)}/reassign`, Settled, { body: { to } });
  }

  /** The language and time zone of your notices, mails and Teams. What is left out stays. */
  setPreferences(body: PreferencesRequest): Promise<Member> {
    return this.#api.call('PUT', '/me/preferences', Member, { body });
  }

  /** Until then, the deputy sees and decides what waits for you. */
  setAbsence(body: AbsenceRequest): Promise<Absence> {
    return this.#api.call('PUT', '/me/absence', Absence, { body });
  }

  async endAbsence(): Promise<void> {
    await this.#api.send('DELETE', '/me/absence');
  }

  /** Names, by email or id, who may see and mend all runs of your installation. It keeps its version. */
  setOperators(workflow: string, operators: string[]): Promise<Localized<Installation>> {
    return this.#api.call('PUT', route`/workflows/${workflow}/installation`, Installation, {
      body: { operators },
    });
  }

  /** What would stop without this member, or has stopped since they left. */
  belongings(member: Ref): Promise<Belongings> {
    return this.#api.get(route`/members/${idOf(member)}/belongings`, Belongings);
  }

  /** Those who have left work that can be handed over. */
  async formerMembers(): Promise<FormerMember[]> {
    return (await this.#api.list('/former-members', FormerMember)).items;
  }

  /** Removes the member, unless they are gone already, and gives their work to the successor. */
  async handOver(member: Ref, successor: Ref): Promise<void> {
    await this.#api.send('DELETE', route`/members/${idOf(member)}`, { query: { handTo: idOf(successor) } });
  }

  /** What was handed to you, and waits for you to accept it. */
  async handovers(): Promise<Handover[]> {
    return (await this.#api.list('/handovers', Handover)).items;
  }

  /** Lets these of its workflows, or all, use your connections. */
  acceptHandover(handover: Ref, workflows?: string[]): Promise<Handover> {
    return this.#api.call('POST', route`/handovers/${idOf(handover)}/accept`, Handover, {
      body: { workflows },
    });
  }

  resume(run: Ref, body: ResumeRequest = {}): Promise<Localized<Run>> {
    return this.#api.call('POST', route`/runs/${idOf(run)}/resume`, Run, { body });
  }

  /** Has the next poll of your installation try the events again that could not be loaded. */
  async retryEvents(workflow: string): Promise<void> {
    await this.#api.send('POST', route`/workflows/${workflow}/installation/retry-events`);
  }

  /** Goes on from the step that failed. */
  retry(run: Ref): Promise<Localized<Run>> {
    return this.#api.call('POST', route`/runs/${idOf(run)}/retry`, Run);
  }

  /** Lets a waiting, interrupted or failed run go on in the version that its owner has installed. */
  move(run: Ref, request: MoveRequest): Promise<Localized<Run>> {
    return this.#api.call('POST', route`/runs/${idOf(run)}/move`, Run, { body: request });
  }

  /** To which version the run could move, and what keeps it from that. */
  previewMove(run: Ref): Promise<Localized<MovePreview>> {
    return this.#api.get(route`/runs/${idOf(run)}/move`, MovePreview);
  }

  /** The same for each open or failed run that is not on the workflow's newest version. */
  async previewMoves(workflow: string): Promise<Localized<MovePreview>[]> {
    return (await this.#api.list(route`/workflows/${workflow}/moves`, MovePreview)).items;
  }

  /** Starts a new run with the input of one that has ended. It makes all its writes anew. */
  rerun(run: Ref, { idempotencyKey }: { idempotencyKey?: string } = {}): Promise<Localized<Run>> {
    return postOnce(this.#api, route`/runs/${idOf(run)}/rerun`, Run, { body: {}, idempotencyKey });
  }

  addresses(integration: string): Promise<Addresses> {
    return this.#api.get(route`/integrations/${integration}/addresses`, Addresses);
  }

  /** For admins: runs that were published for a former address go on at the present one. */
  confirmSameService(integration: string, body: SameServiceRequest): Promise<SameServiceResult> {
    return this.#api.call('POST', route`/integrations/${integration}/same-service`, SameServiceResult, {
      body,
    });
  }

  /** What undoing the run would take back, and what it would leave. It changes nothing. */
  previewUndo(run: Ref): Promise<Localized<UndoPreview>> {
    return this.#api.get(route`/runs/${idOf(run)}/undo`, UndoPreview);
  }

  /** Gives the same run, whose `undo.run` names the run that takes its writes back. */
  undo(run: Ref): Promise<Localized<Run>> {
    return this.#api.call('POST', route`/runs/${idOf(run)}/undo`, Run);
  }

  /** Lets a failed or rejected undo run go on, and leaves the write that it could not take back. */
  skipUndo(undoRun: Ref): Promise<Localized<Run>> {
    return this.#api.call('POST', route`/runs/${idOf(undoRun)}/skip-undo`, Run);
  }

  cancel(run: Ref): Promise<Localized<Run>> {
    return this.#api.call('POST', route`/runs/${idOf(run)}/cancel`, Run);
  }

  /** Reaches your runs that wait for this name and key, or will. A lost answer is asked for again, and sends no second event. */
  sendEvent(event: NewEvent, { idempotencyKey }: SendOptions = {}): Promise<AcceptedEvent> {
    return postOnce(this.#api, '/events', AcceptedEvent, { body: event, idempotencyKey });
  }

  table(name: string): TableClient {
    return new TableClient(this.#api, name);
  }

  /** Runs one `code` step on the fields of a run, or on given values. Nothing is stored. */
  tryCode(body: CodeToTry): Promise<Localized<TriedCode>> {
    return this.#api.call('POST', '/try-code', TriedCode, { body });
  }

  /** What a template gives for a past run. Nothing is stored. */
  tryTemplate(body: TemplateToTry): Promise<Localized<TriedTemplate>> {
    return this.#api.call('POST', '/try-template', TriedTemplate, { body });
  }

  /** The workflows and agents that call this workflow. */
  callers(workflow: string): Promise<Callers> {
    return this.#api.call('GET', route`/workflows/${workflow}/callers`, Callers);
  }

  /** For admins: the published workflows and the agents that use the tools of this service. */
  callersOfService(service: string): Promise<Callers> {
    return this.#api.call('GET', route`/services/${service}/callers`, Callers);
  }

  /** Your files, oldest first. */
  async files(): Promise<ListedFile[]> {
    return (await this.#api.list('/files', ListedFile)).items;
  }

  /** Refused while a run holds the file. */
  async deleteFile({ id }: Pick<FileRef, 'id'>): Promise<void> {
    await this.#api.send('DELETE', route`/files/${id}`);
  }

  /** The bytes of a file of a run or an approval. */
  async download({ id }: Pick<FileRef, 'id'>): Promise<Uint8Array> {
    return new Uint8Array(await (await this.#api.send('GET', route`/files/${id}`)).arrayBuffer());
  }

  /** What it gives is the value for a file field. */
  upload(name: string, content: Uint8Array | Blob): Promise<FileRef> {
    const body = new FormData();
    body.append('file', content instanceof Blob ? content : new Blob([content]), name);
    return this.#api.call('POST', '/files', FileRef, { body });
  }
}
