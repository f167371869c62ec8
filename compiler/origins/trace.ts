import type { Callee, Plan } from '../../schemas/definitions/plan.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import { own } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { objectOf } from '../outline/loose.ts';
import { fieldGivenBy } from '../outline/side-exits.ts';
import type { ChildUse, Outline, StepOutline } from '../outline/types.ts';
import { outlineWorkflow } from '../outline/workflow.ts';
import { kindOf } from '../steps/table.ts';
import { firstOf, sourceIn, sourceOfResult, type Source, type Sources } from './sources.ts';

/** The traces of called workflows, by plan and by the fields that come in with a stranger's content. */
type Memory = Map<Plan, Map<string, Trace>>;

/** Follows strangers' content through a workflow and the workflows that it calls. */
export class Trace {
  private readonly before = new Map<StepOutline, Map<string, Phrase>>();
  private anySource?: { source: Phrase | undefined };

  constructor(
    readonly outline: Outline,
    /** The fields that come in with a stranger's content. */
    readonly given: Source[] = outline.trigger.foreign,
    private readonly memory: Memory = new Map(),
  ) {
    // Only what is new to a step is passed on, or a workflow full of loops would take cubic time.
    const pending = new Map<StepOutline, Source[]>();
    const offer = (step: StepOutline | undefined, sources: Source[]) => {
      if (!step) return;
      const known = this.before.get(step) ?? new Map<string, Phrase>();
      const fresh = sources.filter(([name]) => !known.has(name));
      if (fresh.length || !this.before.has(step)) pending.set(step, [...(pending.get(step) ?? []), ...fresh]);
      for (const [name, source] of fresh) known.set(name, source);
      this.before.set(step, known);
    };
    offer(outline.steps[0], given);
    // A map visits what is added while it is iterated, so this runs until nothing changes.
    for (const [step, fresh] of pending) {
      pending.delete(step);
      const kept = fresh.filter(([name]) => !step.fills.some((fill) => fill.name === name && !fill.optional));
      const afterwards = [...kept, ...kindOf(step.raw).originsOfFills(step, this)];
      for (const exit of step.exits) {
        // The message of a failure may quote a service.
        const ofFailure: Source[] =
          fieldGivenBy(exit, outline) === 'failure'
            ? [['failure', phrase(`the failure of "${step.id ?? ''}"`, `der Fehler von „${step.id ?? ''}“`)]]
            : [];
        const passed = exit.side ? [...fresh, ...ofFailure] : afterwards;
        offer(
          outline.stepsById.get(exit.to),
          passed.filter(([name]) => exit.carries?.(name) ?? true),
        );
      }
    }
  }

  sourcesAt(step: StepOutline): Sources {
    return this.before.get(step) ?? new Map();
  }

  /** A source of outside content among what the step's model reads, the results of its calls included. It can shape all that the model writes. */
  seenBy(step: StepOutline): Phrase | undefined {
    const sources = this.sourcesAt(step);
    const { fields, templates, hasDocuments } = step.modelInput;
    return (
      firstOf(fields, (name) => sources.get(name)) ??
      sourceIn(templates, sources) ??
      (hasDocuments ? phrase('documents', 'Dokumente') : undefined) ??
      firstOf(step.calls, (call) => sourceOfResult(call, sources)) ??
      firstOf(step.children, (use) => this.traceChild(step, use, undefined)?.sourceAnywhere())
    );
  }

  /** The trace of a called workflow, with what this step passes to it. */
  child(step: StepOutline, use: ChildUse): Trace | undefined {
    return this.traceChild(step, use, use.valuesKey === 'fixed' ? this.seenBy(step) : undefined);
  }

  private traceChild(step: StepOutline, { raw, valuesKey, callee }: ChildUse, seen: Phrase | undefined) {
    if (!callee) return undefined;
    const sources = new Map(this.sourcesAt(step));
    const ofItems = sourceIn(raw.each, sources);
    if (ofItems !== undefined) sources.set('item', ofItems);
    const values = raw[valuesKey];
    const given = Object.keys(fieldsOfTrigger(callee.plan.workflow.trigger)).flatMap((name): Source[] => {
      const template = typeof values === 'string' ? values : own(objectOf(values), name);
      const source = template === undefined ? seen : sourceIn(template, sources);
      return source === undefined ? [] : [[name, source]];
    });
    const traces = this.memory.get(callee.plan) ?? new Map<string, Trace>();
    const key = given.map(([name]) => name).join();
    const trace = traces.get(key) ?? new Trace(outlineOf(callee), given, this.memory);
    this.memory.set(callee.plan, traces.set(key, trace));
    return trace;
  }

  /** A source of outside content that the output of this workflow can contain. */
  sourceOfOutput(): Phrase | undefined {
    return firstOf(this.outline.steps, (step) => sourceIn(step.output, this.sourcesAt(step)));
  }

  /** A source of outside content that the result of any step, or an error's message, can contain. */
  sourceAnywhere(): Phrase | undefined {
    const sourceOf = (step: StepOutline) =>
      this.seenBy(step) ?? kindOf(step.raw).originsOfFills(step, this)[0]?.[1];
    this.anySource ??= {
      source: this.given[0]?.[1] ?? firstOf(this.outline.steps, sourceOf),
    };
    return this.anySource.source;
  }
}

export function outlineOf({ plan: { workflow, tools }, callees }: Omit<Callee, 'pin'>): Outline {
  return outlineWorkflow(objectOf(workflow), [], { catalog: new Map(Object.entries(tools)), callees });
}
