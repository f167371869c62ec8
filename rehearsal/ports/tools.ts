import { rehearseFile } from '../../domain/rehearsals/made-files.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import type { ActiveStep } from '../../engine/active-step.ts';
import { CallRefused, StepFailure } from '../../engine/failures.ts';
import type { ToolCall } from '../../engine/interlock/tool-call.ts';
import type { Tools } from '../../engine/ports.ts';
import { supervisionOf } from '../../engine/run-state.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { joinPhrases, phrase, verbatim } from '../../schemas/phrase.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { makesFile } from '../../schemas/written-files.ts';
import type { Playback } from '../playback.ts';
import { recordedFailure } from '../terms.ts';

/** Why a write that the run did not make has no answer. The engine puts it into each field that needs the answer. */
export const onlyRehearsed = phrase('it was only rehearsed', 'Er wurde nur geprobt');

/** Answers each call as the same call was answered in the record. Nothing is sent. */
export function recordedTools(playback: Playback): Tools {
  return {
    async connect(step, call, _terms, use) {
      // No person is asked for a result that is missing, because the record holds all that anyone gave.
      const answer = { ...(await recordedAnswer(playback, step, call)), isSubstitute: false };
      return use({ isStillAllowed: () => Promise.resolve(true), send: () => Promise.resolve(answer) });
    },
    lookUp: () => Promise.resolve(undefined),
    whenNotSending: () => Promise.resolve(),
  };
}

async function recordedAnswer(playback: Playback, step: ActiveStep, call: ToolCall): Promise<ToolAnswer> {
  const { key, tool, input } = call;
  const { script, terms } = playback;
  const { name, readOnly } = tool;
  let recorded = script.call(name, input);
  if (!recorded) playback.requireNoGap();
  if (terms.accept && !readOnly) recorded ??= script.assumedCall(name);
  const { result, response, origins, nextPage, lost, failure } = recorded ?? {};
  Object.assign(playback.noteCall(key, name, input), { result, response, origins, nextPage, lost, failure });
  // The record holds what the engine made of the fault in the end, after any backoff.
  if (failure)
    throw new (failure.isRefusal ? CallRefused : StepFailure)(recordedFailure(terms, failure.message));
  if (result !== undefined)
    return {
      body: stringifyJson(result),
      isJson: true,
      response,
      origins: origins ?? [],
      nextPage,
      lost: lost === undefined ? undefined : verbatim(lost),
    };
  if (makesFile(tool)) return makeFileAnew(playback, step, call);
  if (readOnly) {
    const values = stringifyJson(input).slice(0, 300);
    const other = terms.trial && script.visit?.calls?.find((call) => call.tool === name);
    const unread = phrase(
      `It would read ${name} with ${values}, and the run did not.`,
      `${name} würde mit ${values} gelesen, was im Lauf nicht geschah.`,
    );
    if (!other) throw new Unrecorded(unread);
    const known = stringifyJson(other.input).slice(0, 300);
    const hint = phrase(
      `The record has an answer to ${known}.`,
      `Die Aufzeichnung hat eine Antwort auf ${known}.`,
    );
    throw new Unrecorded(joinPhrases([unread, hint], ' '));
  }
  const goesToModel = step.part.call !== undefined || supervisionOf(step.run);
  if (goesToModel)
    throw new Unrecorded(
      phrase(
        `It needs the answer to a write of ${name} that the run did not make.`,
        `Nötig ist die Antwort auf einen Schreibzugriff mit ${name}, den es im Lauf nicht gab.`,
      ),
    );
  playback.visit.unanswered = name;
  return { body: '', isJson: false, origins: [], lost: onlyRehearsed };
}

/** Making a file reaches nothing outside, so a changed letter needs no record. */
async function makeFileAnew(playback: Playback, step: ActiveStep, call: ToolCall): Promise<ToolAnswer> {
  const noted = playback.noteCall(call.key, call.tool.name, call.input);
  const file = await rehearseFile(call, step.plan).catch((error: unknown) => {
    if (error instanceof CallRefused) noted.failure = { message: error.message, isRefusal: true };
    throw error;
  });
  noted.result = file;
  await step.store.tree.addFiles(step.run, [file]);
  return { body: stringifyJson(file), isJson: true, origins: [] };
}
