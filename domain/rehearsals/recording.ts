import { planAsRun } from '../../engine/moving/former-plans.ts';
import type { Turn } from '../../engine/agents/transcript.ts';
import { fieldsSoFar } from '../../engine/branches/below.ts';
import type { FailedCall } from '../../engine/interlock/call-tool.ts';
import { isInDoubt } from '../../engine/interlock/doubts.ts';
import { storedName, type FinishedStep } from '../../engine/run-state.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Step } from '../../schemas/definitions/steps.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { RecordedStep, Recording } from '../../schemas/rehearsals/recording.ts';
import type { Archive, ArchivedRun } from './archive.ts';
import { gaps, messagesOf } from './messages.ts';
import { modelWorkOf, unlessEmpty, withReadings, type Entries } from './model-work.ts';
import { recordedCall, type Traces } from './recorded-calls.ts';
import { recordedEvent } from './recorded-events.ts';
import { endOf, firstFieldsOf, triggerOf } from './recorded-fields.ts';
import { recordedQuestion } from './recorded-questions.ts';
import { visitsOf } from './recorded-visits.ts';
import { namesFilledIn } from './step-outline.ts';
import { Unrecorded } from './unrecorded.ts';

/** A stored run keeps no more than the message of these failures, none of which a step caused. */
const stoppedFromOutside =
  /^(A run above this one failed|An operator (terminated|cancelled)|The step broke off)/;

/** Reads a run and those below it out of the archive. It changes nothing. */
export class Recorder {
  /** The tools of MCP servers in their plans. */
  readonly mcpTools = new Map<string, ToolContract>();
  /** Those of which the recordings keep only the English. */
  readonly messages: Phrase[] = [];
  private runs = 0;
  private characters = 0;

  constructor(private readonly archive: Archive) {}

  async record(id: string): Promise<Recording> {
    const { archive } = this;
    const run = await archive.findRunWithSteps(id);
    if (!run) throw new Unrecorded(phrase('The run has been deleted.', 'Der Lauf wurde gelöscht.'));
    if (!run.endedAt)
      throw new Unrecorded(phrase('The run has not ended.', 'Der Lauf ist noch nicht beendet.'));
    if (++this.runs > limits.recordedRuns)
      throw new Unrecorded(
        phrase(
          `The run has more than ${limits.recordedRuns} runs below it, which is the limit.`,
          `Der Lauf hat mehr als die erlaubten ${limits.recordedRuns.toLocaleString('de')} Unterläufe.`,
        ),
      );
    const plan = await planAsRun(archive, run);
    const visits = await visitsOf(archive, plan, run);
    const parts = [...new Set([run, ...visits.map(({ part }) => part)])];
    const traces = await this.tracesOf(plan, parts);
    const { entries } = traces;
    for (const tool of Object.values(plan.tools))
      if (tool.endpoint.type === 'mcp') this.mcpTools.set(tool.name, tool);
    const children = plan.workflows
      ? await ofAll(parts, (part) => archive.listChildren(part, limits.recordedRuns))
      : [];
    const steps: RecordedStep[] = [];
    for (const { part, key, visit } of visits) {
      const below: Recording[] = [];
      for (const child of children) if (child.parent?.visit === key) below.push(await this.record(child._id));
      const step = await stepOf(part, traces, key, visit);
      // Reads were counted with the journal.
      this.count(step.calls?.filter(({ write }) => write) ?? []);
      steps.push({ ...step, children: unlessEmpty(below) });
    }
    const first = await firstFieldsOf(
      archive.values,
      { ...run, steps: visits.map(({ visit }) => visit) },
      plan,
    );
    const fields = await fieldsSoFar(archive, run);
    const gap = gapIn(parts, traces, steps);
    const rendered = gap === undefined ? await archive.renderUndo(run, run.endedAt) : undefined;
    this.messages.push(...messagesOf({ ...run, fields }), ...(rendered?.problems ?? []));
    for (const { visit } of visits) if (visit.error) this.messages.push(visit.error);
    const recording = {
      workflow: run.workflow,
      run: id,
      number: run.number,
      facts: run.facts,
      item: run.parent?.item,
      gap: gap && en(gap),
      trigger: triggerOf(first),
      files: unlessEmpty(withReadings(run.files, entries)),
      steps,
      end: {
        ...(await endOf(archive.values, { ...run, fields }, first, run.endedAt.toISOString())),
        undo: rendered?.undo,
      },
    };
    this.count([recording.trigger, recording.end]);
    return recording;
  }

  private async tracesOf(plan: Plan, parts: ArchivedRun[]): Promise<Traces> {
    const { archive } = this;
    const [journal, writes, waits] = await Promise.all([
      ofAll(parts, (id) => archive.findJournalOf(id)),
      ofAll(parts, (id) => archive.findWritesOf(id)),
      ofAll(parts, (id) => archive.findWaitsOf(id)),
    ]);
    const entries = new Map<string, unknown>();
    for (const { _id, type, content } of journal) {
      if (type === 'memory' || type === 'items' || type === 'undo') continue;
      entries.set(_id, this.count(await archive.values.load(content)));
      if (type === 'failure') this.messages.push((entries.get(_id) as FailedCall).message);
    }
    return {
      archive,
      plan,
      entries,
      writes: new Map(writes.map((write) => [write._id, write])),
      waits: new Map(waits.map((wait) => [wait.key, wait])),
    };
  }

  private count<T>(content: T): T {
    this.characters += stringifyJson(content).length;
    if (this.characters <= limits.recordedBytes) return content;
    throw new Unrecorded(
      phrase(
        `The run's record is larger than the limit of ${describeBytes(limits.recordedBytes)}.`,
        `Die Aufzeichnung des Laufs ist größer als die erlaubten ${describeBytes(limits.recordedBytes)}.`,
      ),
    );
  }
}

/** The records of a run and of its branches. */
async function ofAll<T>(parts: ArchivedRun[], find: (run: string) => Promise<T[]>): Promise<T[]> {
  const lists = [];
  for (const { _id } of parts) lists.push(await find(_id));
  return lists.flat();
}

function callKeysOf(key: string, entries: Entries): string[] {
  const keys = [`${key}/call`];
  for (let turn = 1; entries.has(`${key}/turn${turn}`); turn++) {
    const { calls } = entries.get(`${key}/turn${turn}`) as Turn;
    keys.push(...calls.map((_, index) => `${key}/turn${turn}/call${index}`));
  }
  return keys;
}

async function stepOf(
  run: ArchivedRun,
  traces: Traces,
  key: string,
  visit: FinishedStep,
): Promise<RecordedStep> {
  const { step, startedAt, status, tries, until, items } = visit;
  const error = visit.error && en(visit.error);
  const definition = traces.plan.workflow.steps.find(({ id }) => id === step);
  const calls = [];
  for (const callKey of callKeysOf(key, traces.entries)) {
    const call = await recordedCall(traces, definition, callKey, tries);
    if (call) calls.push(call);
  }
  // A step that cannot tell who is to approve fails before it has stored the values of its call.
  const gap = /^(None of the approvers|"exclude")/.test(error ?? '') ? error : undefined;
  const failure = error && wholeError(run, definition, error);
  return {
    step,
    branch: run.branch?.name,
    at: startedAt.toISOString(),
    status: status === 'completed' ? undefined : status,
    tries: tries > 1 ? tries : undefined,
    // A write that was postponed has an `until` too, which no definition has a say in.
    until: calls.length === 0 && until && until > startedAt ? until.toISOString() : undefined,
    event: recordedEvent(key, traces.entries),
    gap,
    ...(await modelWorkOf(traces.archive, traces.plan, { step, key, failure }, traces.entries)),
    question: await recordedQuestion(traces, definition, key, tries),
    calls: unlessEmpty(calls),
    items: items?.total,
  };
}

/** A step keeps only the start of its error. The run or a field that the step left without a value has all of it. */
function wholeError(run: ArchivedRun, step: Step | undefined, start: string): string {
  const filled = (step ? namesFilledIn(step) : []).map((name) => run.fields[storedName(name)]);
  const wholes = [
    run.error && en(run.error.message),
    ...filled.map((field) => (field && 'noValue' in field ? en(field.noValue) : '')),
  ];
  return wholes.find((text) => text?.startsWith(start.replace(/…$/, ''))) ?? start;
}

function gapIn(parts: ArchivedRun[], { entries, writes }: Traces, steps: RecordedStep[]): Phrase | undefined {
  if (parts.some(({ status }) => status === 'cancelled')) return gaps.cancelled;
  if (parts.some(({ error }) => error && stoppedFromOutside.test(en(error.message)))) return gaps.stopped;
  if ([...writes.values()].some(isInDoubt)) return gaps.inDoubt;
  const failed = [...entries.values()].flatMap((entry) => {
    const { child } = entry as { child?: { run: string; status: string } };
    return child?.status === 'failed' ? child.run : [];
  });
  const wasRetried = ({ run: id, steps: own }: Recording) =>
    failed.includes(id) && own.some(({ tries }) => tries);
  return steps.some(({ children }) => children?.some(wasRetried)) ? gaps.retriedChild : undefined;
}
