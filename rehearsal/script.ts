import { stemsOfQuery } from '../domain/knowledge/search/terms.ts';
import { isSame } from '../domain/rehearsals/differences.ts';
import { sentBy, termsOf, type Terms } from '../domain/rehearsals/recorded-calls.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import type { Wording } from '../domain/rehearsals/wording.ts';
import { fingerprint } from '../engine/fingerprint.ts';
import { stringifyJson, type JsonObject } from '../schemas/json.ts';
import { phrase } from '../schemas/phrase.ts';
import {
  leftAt,
  type RecordedCall,
  type RecordedStep,
  type Recording,
} from '../schemas/rehearsals/recording.ts';
import { Parts } from './parts.ts';

export function noAnswerTo(name: string, args: JsonObject): Unrecorded {
  const values = stringifyJson(args).slice(0, 300);
  return new Unrecorded(
    phrase(
      `The model would call ${name} with ${values}, and the record has no answer to that.`,
      `Das Modell würde ${name} mit ${values} aufrufen, und die Aufzeichnung hat darauf keine Antwort.`,
    ),
  );
}

const keyOf = (...values: unknown[]) => fingerprint(values);

/** A person is shown only the words of a question. */
function keyOfFunctionCall(name: string, args: JsonObject): string {
  const { question } = args;
  return keyOf(name, name === 'ask_user' && typeof question === 'string' ? question.trim() : args);
}

/** Each sort of part in a recording, with the question that it answers. */
function partsOf(steps: RecordedStep[]) {
  return {
    decisions: new Parts(
      steps,
      ({ calls }) => calls,
      ({ tool, input, approval }) => approval?.decision && keyOf(tool, input, termsOf(approval)),
    ),
    calls: new Parts(
      steps,
      ({ calls }) => calls,
      (call) => sentBy(call) && keyOf(call.tool, sentBy(call)),
    ),
    turns: new Parts(
      steps,
      ({ turns }) => turns,
      ({ asked }) => asked,
    ),
    knowledge: new Parts(
      steps,
      ({ knowledge }) => knowledge && [knowledge],
      ({ asked }) => asked,
    ),
    answers: new Parts(
      steps,
      ({ answers }) => answers,
      (answer) => keyOfFunctionCall(answer.function, answer.arguments),
    ),
    questions: new Parts(
      steps,
      ({ question }) => question && [question],
      ({ title }) => title,
    ),
    children: new Parts(
      steps,
      ({ children }) => children,
      ({ workflow, trigger }) => keyOf(workflow, trigger.fields),
    ),
  };
}

/**
 * Hands out the parts of one recording by what they were asked, and not by where they stood. So a step
 * may be renamed or moved, and nothing is ever given in answer to another question.
 */
export class Script {
  /** The visits of each step, with the time at which the run went on from them. */
  private readonly visits = new Map<string | null, { visit: RecordedStep; leftAt: string }[]>();
  private readonly parts: ReturnType<typeof partsOf>;
  /** The recorded visit that the step at work stands for. */
  visit?: RecordedStep;

  /**
   * @param clock "Now", until a recorded step tells better.
   * @param wording Given for a live trial. A part of the same visit then also answers what is only worded otherwise.
   */
  constructor(
    readonly recorded: Recording | undefined,
    private clock: string,
    private readonly wording?: Wording,
  ) {
    const steps = recorded?.steps ?? [];
    this.parts = partsOf(steps);
    for (const [index, visit] of steps.entries()) {
      const visits = this.visits.get(visit.step) ?? [];
      visits.push({ visit, leftAt: recorded ? leftAt(recorded, index) : clock });
      this.visits.set(visit.step, visits);
    }
  }

  /** Gives "now": when the same visit began, or for a new step, when the run went on from the last known one. */
  enter(step: string | null, number: number): string {
    const found = this.visits.get(step)?.[number - 1];
    this.visit = found?.visit;
    if (!found) return this.clock;
    this.clock = found.leftAt;
    return found.visit.at;
  }

  /** What a person decided on just these values, on the same terms. */
  decision(tool: string, input: JsonObject, policy: Terms) {
    const { decisions } = this.parts;
    const isReworded = ({ approval, ...call }: RecordedCall) =>
      call.tool === tool &&
      !!approval?.decision &&
      isSame(termsOf(approval), termsOf(policy)) &&
      this.isAlike(call.input, input);
    const decided =
      decisions.take(this.visit, keyOf(tool, input, termsOf(policy))) ??
      decisions.takeFrom(this.visit, isReworded);
    return decided?.approval?.decision;
  }

  /** The result of a read depends on its very words, so only a write may be worded otherwise. */
  call(tool: string, sent: JsonObject) {
    const { calls } = this.parts;
    return (
      calls.take(this.visit, keyOf(tool, sent)) ??
      calls.takeFrom(
        this.visit,
        (call) => !!call.write && call.tool === tool && this.isAlike(sentBy(call), sent),
      )
    );
  }

  /** @param asked The fingerprint of all that the model has been given. */
  turn(asked: string) {
    return this.parts.turns.take(this.visit, asked);
  }

  /** @param asked The fingerprint of the step's opening. */
  knowledge(asked: string) {
    return this.parts.knowledge.take(this.visit, asked) ?? (this.wording && this.visit?.knowledge);
  }

  /** What a model was told when it asked a person, searched documents or read a skill. */
  answer(name: string, args: JsonObject) {
    const same = this.parts.answers.take(this.visit, keyOfFunctionCall(name, args));
    return same ?? (this.wording && name === 'ask_user' ? this.answerToClosest(args) : undefined);
  }

  /** Of this visit's questions, the one that shares the most words with the new one, and at least one. */
  private answerToClosest(args: JsonObject) {
    const stemsOf = ({ question }: JsonObject) => stemsOfQuery(typeof question === 'string' ? question : '');
    const asked = new Set(stemsOf(args).flat());
    const candidates = (this.visit?.answers ?? [])
      .map((answer) => ({
        answer,
        shared: stemsOf(answer.arguments).filter((stems) => stems.some((stem) => asked.has(stem))).length,
      }))
      .filter(({ answer, shared }) => answer.function === 'ask_user' && shared > 0)
      .sort((a, b) => b.shared - a.shared);
    for (const { answer } of candidates)
      if (this.parts.answers.takeFrom(this.visit, (part) => part === answer)) return answer;
    return undefined;
  }

  private isAlike(recorded: JsonObject | undefined, now: JsonObject | undefined): boolean {
    return this.wording?.isAlike(recorded, now) ?? false;
  }

  /** The question of this very visit or, since its step may have been renamed, one with the same title. */
  question(title: string) {
    const { questions } = this.parts;
    return questions.takeFrom(this.visit, () => true) ?? questions.take(this.visit, title);
  }

  /** The child that had this input, or else the one that stood in this place. */
  child(workflow: string, fields: JsonObject | undefined, place: { item?: number; items?: number }) {
    const { children } = this.parts;
    const same =
      children.take(this.visit, keyOf(workflow, fields)) ??
      children.takeFrom(
        this.visit,
        (child) =>
          child.workflow === workflow &&
          child.item === place.item &&
          this.isAlike(child.trigger.fields, fields),
      );
    // In a list of another length, the places have shifted.
    if (same || place.items !== this.visit?.items) return same;
    return children.takeFrom(this.visit, (child) => child.workflow === workflow && child.item === place.item);
  }

  // For accepting a change: what this visit had with the tool, whatever the values were.

  assumedDecision(tool: string) {
    return this.parts.decisions.takeFrom(this.visit, (call) => call.tool === tool)?.approval?.decision;
  }

  assumedCall(tool: string) {
    return this.parts.calls.takeFrom(this.visit, (call) => call.tool === tool && !!sentBy(call));
  }
}
