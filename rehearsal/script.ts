import { isSame } from '../domain/rehearsals/differences.ts';
import { sentBy, termsOf } from '../domain/rehearsals/recorded-calls.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import type { ApprovalPolicy } from '../schemas/definitions/steps.ts';
import { stringifyJson, type JsonObject } from '../schemas/json.ts';
import type { RecordedCall, RecordedStep, Recording } from '../schemas/rehearsals/recording.ts';

export function noAnswerTo(name: string, args: JsonObject): Unrecorded {
  const values = stringifyJson(args).slice(0, 300);
  return new Unrecorded(`The model would call ${name} with ${values}, and the record has no answer to that.`);
}

/**
 * Hands out the parts of one recording by what they were asked, and not by where they stood. So a step
 * may be renamed or moved, and nothing is ever given in answer to another question.
 */
export class Script {
  private readonly visits = new Map<string | null, RecordedStep[]>();
  private readonly used = new Set<object>();
  private readonly decided = new Set<object>();
  /** The recorded visit that the step at work stands for. */
  visit?: RecordedStep;

  constructor(
    readonly recorded: Recording | undefined,
    private clock: string,
  ) {
    for (const step of this.steps) this.visits.set(step.step, [...(this.visits.get(step.step) ?? []), step]);
  }

  private get steps(): RecordedStep[] {
    return this.recorded?.steps ?? [];
  }

  /** Gives "now": when the same visit began, or for a new step, when the run went on from the last known one. */
  enter(step: string | null, visit: number): string {
    this.visit = this.visits.get(step)?.[visit - 1];
    if (!this.visit) return this.clock;
    this.clock = this.steps[this.steps.indexOf(this.visit) + 1]?.at ?? this.recorded?.end.at ?? this.clock;
    return this.visit.at;
  }

  /** Each part is given once. Those of the same visit come first, and no other visit's fill its gap. */
  private take<T extends object>(
    partsOf: (step: RecordedStep) => T[] | undefined,
    fits: (part: T) => boolean,
    { used = this.used, isLocal = this.visit?.gap !== undefined } = {},
  ): T | undefined {
    for (const step of [...(this.visit ? [this.visit] : []), ...(isLocal ? [] : this.steps)]) {
      const part = partsOf(step)?.find((each) => !used.has(each) && fits(each));
      if (!part) continue;
      used.add(part);
      return part;
    }
    return undefined;
  }

  /** What a person decided on just these values, on the same terms. */
  decision(tool: string, input: JsonObject, policy: ApprovalPolicy | undefined) {
    const fits = (call: RecordedCall) =>
      call.tool === tool &&
      call.approval?.decision !== undefined &&
      isSame(call.input, input) &&
      isSame(termsOf(call.approval), termsOf(policy));
    return this.take(({ calls }) => calls, fits, { used: this.decided })?.approval?.decision;
  }

  call(tool: string, sent: JsonObject): RecordedCall | undefined {
    return this.take(
      ({ calls }) => calls,
      (call) => call.tool === tool && isSame(sentBy(call), sent),
    );
  }

  /** @param asked The fingerprint of all that the model has been given. */
  turn(asked: string) {
    return this.take(
      ({ turns }) => turns,
      (turn) => turn.asked === asked,
    );
  }

  /** @param asked The fingerprint of the step's opening. */
  knowledge(asked: string) {
    return this.take(
      ({ knowledge }) => knowledge && [knowledge],
      (known) => known.asked === asked,
    );
  }

  /** What a model was told when it asked a person, searched documents or read a skill. */
  answer(name: string, fits: (args: JsonObject) => boolean) {
    return this.take(
      ({ answers }) => answers,
      (answer) => answer.function === name && fits(answer.arguments),
    );
  }

  // For accepting a change: what this visit had with the tool, whatever the values were.

  assumedDecision(tool: string) {
    const terms = { used: this.decided, isLocal: true };
    return this.take(
      ({ calls }) => calls,
      (call) => call.tool === tool,
      terms,
    )?.approval?.decision;
  }

  assumedCall(tool: string): RecordedCall | undefined {
    return this.take(
      ({ calls }) => calls,
      (call) => call.tool === tool && !!sentBy(call),
      { isLocal: true },
    );
  }

  /** The child that had this input, or else the one that stood in this place. */
  child(workflow: string, fields: JsonObject | undefined, place: { item?: number; items?: number }) {
    const childrenOf = ({ children }: RecordedStep) => children;
    const same = this.take(
      childrenOf,
      (child) => child.workflow === workflow && isSame(child.trigger.fields, fields),
    );
    // In a list of another length, the places have shifted.
    if (same || place.items !== this.visit?.items) return same;
    return this.take(childrenOf, (child) => child.workflow === workflow && child.item === place.item, {
      isLocal: true,
    });
  }
}
