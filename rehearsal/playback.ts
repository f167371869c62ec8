import type { Replayed } from '../domain/rehearsals/replayed.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import { visitKeyOf, type CurrentStep, type RunState } from '../engine/run-state.ts';
import type { Plan } from '../schemas/definitions/plan.ts';
import { own, type JsonObject } from '../schemas/json.ts';
import { phrase } from '../schemas/phrase.ts';
import type { RecordedCall, RecordedStep } from '../schemas/rehearsals/recording.ts';
import type { Script } from './script.ts';
import type { Terms } from './terms.ts';

/** One visit of a step under the draft. */
export interface Visit {
  /** The start of its keys in the journal. */
  key: string;
  /** What it did, in the form of a recording. */
  trace: RecordedStep;
  /** By their keys in the journal. */
  calls: Map<string, RecordedCall>;
  failure?: string;
  /** The tool whose answer it went without. */
  unanswered?: string;
  /** Its knowledge comes from today's documents, and not from the record. */
  searchesAnew?: boolean;
}

/** Where the replay of one run stands in its record, and what it has done so far. Its ports share this. */
export class Playback {
  readonly visits: Visit[] = [];
  /** By their ids in the store in memory. */
  readonly children = new Map<string, { step: string; replayed: Replayed }>();
  /** The recorded clock. It stands still while a step works. */
  now = new Date(0);
  /** The run and those of its branches that have been replayed. */
  readonly parts = new Set<string>();
  private atWork?: Visit;

  constructor(
    readonly terms: Terms,
    readonly run: string,
    readonly plan: Plan,
    readonly script: Script,
  ) {}

  get visit(): Visit {
    if (!this.atWork) throw new Error(`The replay of ${this.run} has not begun.`);
    return this.atWork;
  }

  /** Begins a visit of the run or of one of its branches. Gives it the time and the number of tries that it had in the record. */
  enter({ _id, branch, current }: Pick<RunState, '_id' | 'branch' | 'current'>): CurrentStep {
    const { step, visit } = current;
    const at = this.script.enter(step, visit);
    const tries = this.script.visit?.tries;
    const key = visitKeyOf({ _id, current });
    this.atWork = {
      key,
      trace: { step, branch: branch?.name, at, status: undefined, tries },
      calls: new Map(),
    };
    this.visits.push(this.atWork);
    this.parts.add(_id);
    this.now = new Date(at);
    return { step, visit, tries: tries ?? 1, startedAt: this.now };
  }

  /** Goes back to the visit of a `parallel` step, after one of its branches has been replayed. */
  returnTo(run: RunState): void {
    const key = visitKeyOf(run);
    this.atWork = this.visits.findLast((visit) => visit.key === key);
    this.script.enter(run.current.step, run.current.visit);
    this.now = run.current.startedAt;
  }

  moveClock(ms: number): void {
    this.now = new Date(this.now.getTime() + ms);
  }

  /** Gives the visit's note of this call. Its approval and its answer end up in the same note. */
  noteCall(key: string, tool: string, input: JsonObject): RecordedCall {
    const { calls, trace } = this.visit;
    const noted = calls.get(key);
    if (noted) return noted;
    const call = { tool, write: own(this.plan.tools, tool)?.readOnly ? undefined : true, input };
    calls.set(key, call);
    (trace.calls ??= []).push(call);
    return call;
  }

  /** Otherwise a call that the record has lost would pass for a new one. */
  requireNoGap(): void {
    const gap = this.script.visit?.gap;
    if (gap)
      throw new Unrecorded(
        phrase(
          `The record lacks the values of a call that failed here: ${gap}`,
          'In der Aufzeichnung fehlen die Werte eines Aufrufs, der hier fehlgeschlagen ist. Die Seite des Laufs nennt den Fehler.',
        ),
      );
  }

  requireBudget(): void {
    if (this.terms.hasBudget) return;
    if (this.terms.trial)
      throw new Unrecorded(phrase('The budget is spent.', 'Das Budget ist aufgebraucht.'));
    throw new Unrecorded(
      phrase(
        "The model's input has changed, and the rehearsal has no budget to ask it again.",
        'Die Eingabe des Modells hat sich geändert, und die Probe hat kein Budget, um es erneut zu fragen.',
      ),
    );
  }
}
