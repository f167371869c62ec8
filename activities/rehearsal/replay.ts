import { setImmediate as giveWay } from 'node:timers/promises';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { modelWorkOf, unlessEmpty, withReadings } from '../../domain/rehearsals/model-work.ts';
import { writesIn } from '../../domain/rehearsals/recorded-calls.ts';
import { endOf, triggerOf } from '../../domain/rehearsals/recorded-fields.ts';
import { RecordedWorld } from '../../domain/rehearsals/recorded-world.ts';
import { RehearsedStep } from '../../domain/rehearsals/rehearsed-step.ts';
import type { Replayed } from '../../domain/rehearsals/replayed.ts';
import { Script } from '../../domain/rehearsals/script.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import { perform } from '../../domain/runs/at-step.ts';
import { unnumberedRun, type NewRun } from '../../domain/runs/new-run.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { limits } from '../../schemas/limits.ts';
import type { RecordedStep, Recording } from '../../schemas/rehearsals/recording.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { newId } from '../../store/ids.ts';
import { recallUnder } from '../../store/runs/journal.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { Turn } from '../agents/transcript.ts';
import { recordedTask } from './recorded-task.ts';
import type { Sitting } from './sitting.ts';
import { playStep } from './step.ts';

interface Start {
  given: NewRun;
  before?: Recording;
  /** "Now", until a recorded step tells better. */
  at: string;
  unknown?: Map<string, string>;
}

type Ended = Replayed & { run: RunRecord };

/** Takes a run through its plan as far as the record reaches. */
export async function replay(sitting: Sitting, start: Start): Promise<Ended> {
  const { given, before } = start;
  if (++sitting.runs > limits.recordedRuns)
    throw new Unrecorded(`It would call more than ${limits.recordedRuns} runs, which is the limit.`);
  // Among a recorded run's files are those that its tools gave it.
  const recordedFiles = (before?.files ?? []).map(({ reading: _reading, ...file }) => file);
  const files = [...new Map([...recordedFiles, ...given.files].map((file) => [file.id, file])).values()];
  const run = await unnumberedRun(newId('rehearsed'), { ...given, files }, sitting.holder);
  return new Replay(sitting, start, await loadPlan(given.plan), {
    ...run,
    number: before?.number ?? 0,
  }).play();
}

class Replay {
  private readonly script: Script;
  private readonly unknown: Map<string, string>;
  private readonly steps: RecordedStep[] = [];
  private readonly children: { step: string; replayed: Ended }[] = [];
  private readonly journal = new Map<string, unknown>();

  constructor(
    private readonly sitting: Sitting,
    private readonly start: Start,
    private readonly plan: Plan,
    private run: RunRecord,
  ) {
    this.script = new Script(start.before, start.at);
    this.unknown = start.unknown ?? new Map<string, string>();
  }

  async play(): Promise<Ended> {
    const { before, given, at } = this.start;
    let stop = before?.gap;
    try {
      while (stop === undefined && !hasEnded(this.run.status)) await this.takeStep();
    } catch (error) {
      if (!(error instanceof Unrecorded)) throw error;
      const { step } = this.run.current;
      stop = `At ${step === null ? 'the responsibility check' : `"${step}"`}: ${error.message}`;
    }
    const { run, plan, steps, children } = this;
    const after: Recording = {
      workflow: run.workflow,
      run: before?.run ?? '(new)',
      number: run.number,
      item: run.parent?.item,
      trigger: triggerOf(given.fields),
      files: unlessEmpty(withReadings(run.files, this.journal)),
      steps,
      end: await endOf(run, given.fields, before?.end.at ?? at),
    };
    return { run, plan, before, after, children, unknown: [...this.unknown.keys()], stop };
  }

  private async takeStep(): Promise<void> {
    const { sitting, script, plan } = this;
    // Steps without a model may never leave the process, in which real runs are at work.
    await giveWay();
    sitting.over.throwIfAborted();
    const { step: id, visit } = this.run.current;
    const at = script.enter(id, visit);
    const tries = script.visit?.tries;
    const current = { step: id, visit, tries: tries ?? 1, startedAt: new Date(at) };
    const step = new RehearsedStep({ ...this.run, current }, plan, sitting.holder, this.unknown);
    const { definition } = step;
    const trace: RecordedStep = { step: id, at, status: undefined, tries };
    const world = new RecordedWorld(script, trace, {
      accept: sitting.rehearsal.accept,
      mayLackAnswer: definition?.kind === 'action' && !this.run.parent?.supervised,
      rejections: sitting.rejections,
    });
    const called = new Map<string | undefined, Ended>();
    step.standIn = {
      rehearsal: sitting.rehearsal._id,
      decide: (...asked) => world.decide(...asked),
      answer: (call) => world.answer(call),
      writtenTools: () => world.writtenTools(),
      inputsWrittenWith: (tool) =>
        writesIn(trace).flatMap((write) => (write.tool === tool ? [write.input] : [])),
      runChild: (child) => this.runChild(step, trace, called, child),
      childEnds: () => [...called.values()].map(endedRun),
      earlierCalls: () =>
        [...called.values()].map((ended) => ({
          child: ended.run,
          toolsWritten: () => Promise.resolve([...new Set(toolsWrittenIn(ended))]),
        })),
    };
    const recordedIdOf = (child: string) =>
      [...called.values()].find(({ run }) => run._id === child)?.after.run ?? child;
    this.steps.push(trace);
    try {
      await perform(step, () =>
        playStep(sitting, step, trace, (task) => recordedTask(sitting, script, step, task, recordedIdOf)),
      );
    } finally {
      if (!definition || definition.kind === 'agent' || definition.kind === 'supervisor')
        await this.noteModelWork(step, trace);
    }
    this.run = step.run;
    // A step that a bound keeps from running is not among a run's steps.
    if (!step.finished) this.steps.pop();
    else if (step.finished.status !== 'completed') trace.status = step.finished.status;
    trace.items = step.finished?.items?.total;
    if (definition?.kind !== 'action' || world.unanswered === undefined) return;
    for (const [name, template] of Object.entries(definition.fills)) {
      if (namesUsedBy(template).includes('result'))
        this.unknown.set(name, `which comes from a write of ${world.unanswered} that the run did not make`);
    }
  }

  private async noteModelWork({ key, run, finished }: RehearsedStep, trace: RecordedStep): Promise<void> {
    const [prompts, turns, results] = await Promise.all([
      recallUnder(key, 'prompt'),
      recallUnder<Turn>(key, 'turn'),
      recallUnder(key, 'result'),
    ]);
    for (const [name, content] of [...prompts, ...turns, ...results]) this.journal.set(name, content);
    this.sitting.turns.asked += [...turns.values()].filter(({ model }) => model !== '').length;
    const failure = run.error?.message ?? finished?.error;
    Object.assign(trace, await modelWorkOf(this.plan, { step: trace.step, key, failure }, this.journal));
  }

  private async runChild(
    step: RehearsedStep,
    trace: RecordedStep,
    called: Map<string | undefined, Ended>,
    given: NewRun,
  ): Promise<RunRecord> {
    const earlier = called.get(given.idempotencyKey);
    if (earlier?.run.status === 'failed')
      throw new Unrecorded(`It would have the failed "${earlier.run.workflow}" go on, and the run did not.`);
    if (earlier) return earlier.run;
    const { key } = (await loadPlan(given.plan)).workflow;
    const item = given.parent?.item;
    const before = this.script.child(key, triggerOf(given.fields).fields, {
      item,
      items: step.run.current.items?.total,
    });
    const replayed = await replay(this.sitting, { given, before, at: before?.steps[0]?.at ?? trace.at });
    called.set(given.idempotencyKey, replayed);
    this.children.push({ step: trace.step ?? '', replayed });
    (trace.children ??= []).push(replayed.after);
    // One item that ends early holds up no other. The list stops where their results are collected.
    return item === undefined ? endedRun(replayed) : { ...replayed.run, status: 'completed' };
  }
}

function toolsWrittenIn({ plan, after, children }: Replayed): string[] {
  // The approval of a supervisor's call is recorded like a write, under the key of a workflow.
  const own = after.steps.flatMap(writesIn).filter(({ tool }) => Object.hasOwn(plan.tools, tool));
  return [...own.map(({ tool }) => tool), ...children.flatMap(({ replayed }) => toolsWrittenIn(replayed))];
}

function endedRun({ run, stop }: Ended): RunRecord {
  if (stop === undefined) return run;
  const item = run.parent?.item === undefined ? '' : `, item ${run.parent.item + 1}`;
  throw new Unrecorded(`In "${run.workflow}"${item}: ${stop}`);
}
