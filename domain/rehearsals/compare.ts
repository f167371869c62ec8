import { own, type Json } from '../../schemas/json.ts';
import { joinPhrases, phrase, verbatim } from '../../schemas/phrase.ts';
import { leftAt, type RecordedStep, type Recording } from '../../schemas/rehearsals/recording.ts';
import { touchesWrites, type Change, type RehearsedRun } from '../../schemas/rehearsals/rehearsal.ts';
import { aheadOf } from './ahead.ts';
import { compareCalls } from './compare-calls.ts';
import { compareUndo } from './compare-undo.ts';
import { noValueMark, separateWording } from './compare-wording.ts';
import { differences, effectOf, isSame, withinLimits } from './differences.ts';
import { compareQuestions } from './recorded-questions.ts';
import type { Replayed } from './replayed.ts';

/** A write that differs settles the verdict, even if what follows from it is not known. */
export function judge(
  replayed: Replayed,
): Pick<RehearsedRun, 'verdict' | 'changes' | 'abridged' | 'reworded' | 'reason'> {
  const found = compare(replayed);
  const { changes: all, reworded } = replayed.wording
    ? separateWording(replayed.wording, replayed, found)
    : { changes: found, reworded: [] };
  const writes = all.filter(touchesWrites);
  const { stop: reason } = replayed;
  const isDecided = reason === undefined || writes.length > 0;
  return {
    verdict: isDecided ? (all.length ? 'changed' : 'same') : 'incomplete',
    ...withinLimits([...writes, ...all.filter((change) => !touchesWrites(change))]),
    reworded: reworded.length ? withinLimits(reworded).changes : undefined,
    reason,
  };
}

function compare(replayed: Replayed): Change[] {
  const { before, after, stop, unknown } = replayed;
  if (before?.gap) return [];
  const ahead = aheadOf(replayed);
  const changes = [
    ...compareCalls(before, after, ahead.mayUse),
    ...compareChildren(replayed, ahead.workflows),
  ];
  if (!before) return changes;
  return [
    ...changes,
    ...comparePaths(before, after, stop !== undefined),
    ...compareQuestions(before, after),
    ...compareWaits(before, after),
    ...(stop === undefined ? compareEnds(before.end, after.end) : []),
    ...(after.steps.length ? compareFields(before, after, [...unknown, ...ahead.fields]) : []),
  ];
}

function changeOf(
  type: Change['type'],
  before: Json | undefined,
  after: Json | undefined,
  name?: string,
): Change[] {
  const values = differences(before, after);
  return values.length ? [{ type, effect: effectOf(before, after), name, values }] : [];
}

function inChild({ workflow, item }: Recording, changes: Change[]): Change[] {
  const child =
    item === undefined
      ? verbatim(workflow)
      : phrase(`${workflow}, item ${item + 1}`, `${workflow}, Eintrag ${item + 1}`);
  return changes.map((change) => ({
    ...change,
    within: change.within ? joinPhrases([child, change.within], ' › ') : child,
  }));
}

const childrenOf = (recording: Recording | undefined) =>
  (recording?.steps ?? []).flatMap(({ step, children = [] }) =>
    children.map((child) => ({ step: step ?? '', child })),
  );

function compareChildren({ before, children }: Replayed, ahead: string[]): Change[] {
  const kept = new Set(children.map(({ replayed }) => replayed.before));
  const childChange = (
    step: string,
    { workflow: name, trigger }: Recording,
    effect: 'added' | 'removed',
  ): Change => {
    const values =
      effect === 'added' ? differences(undefined, trigger.fields) : differences(trigger.fields, undefined);
    return { type: 'child', effect, step, name, values };
  };
  const vanished = ({ step, child }: { step: string; child: Recording }): Change[] => [
    childChange(step, child, 'removed'),
    ...inChild(child, [...compareCalls(child, undefined), ...childrenOf(child).flatMap(vanished)]),
  ];
  return [
    ...children.flatMap(({ step, replayed }) => [
      ...(replayed.before ? [] : [childChange(step, replayed.after, 'added')]),
      ...inChild(replayed.after, compare(replayed)),
    ]),
    ...childrenOf(before)
      .filter(({ child }) => !kept.has(child) && !ahead.includes(child.workflow))
      .flatMap(vanished),
  ];
}

const idOf = ({ step }: RecordedStep) => step ?? '(responsibility)';

function comparePaths(recorded: Recording, rehearsed: Recording, isCutShort: boolean): Change[] {
  const pathOf = ({ steps }: Recording) =>
    steps.map((step) => `${idOf(step)}${step.status ? ` (${step.status})` : ''}`);
  const [before, after] = [pathOf(recorded), pathOf(rehearsed)];
  const isStart = isSame(recorded.steps.slice(0, after.length).map(idOf), rehearsed.steps.map(idOf));
  if (isCutShort ? isStart : isSame(before, after)) return [];
  return [
    {
      type: 'path',
      effect: 'changed',
      values: [{ path: '', before, after: isCutShort ? [...after, '…'] : after }],
    },
  ];
}

/** A recorded wait has no `until` if its time had passed when the step was done. */
function compareWaits(recorded: Recording, rehearsed: Recording): Change[] {
  const { steps } = recorded;
  return rehearsed.steps.flatMap(({ step, at, until: after }): Change[] => {
    const index = after === undefined ? -1 : steps.findIndex((each) => each.step === step && each.at === at);
    if (after === undefined || index < 0) return [];
    // A retry gives a wait for an event a new deadline, which no definition has a say in.
    if (steps[index]?.event && steps[index].tries) return [];
    const before = steps[index]?.until;
    const wentOn = leftAt(recorded, index);
    const isUnchanged = before
      ? Date.parse(before) === Date.parse(after)
      : Date.parse(after) <= Date.parse(wentOn);
    if (isUnchanged) return [];
    return [
      {
        type: 'wait',
        effect: 'changed',
        step: step ?? '',
        values: [{ path: 'until', before: before ?? at, after }],
      },
    ];
  });
}

function compareEnds(before: Recording['end'], after: Recording['end']): Change[] {
  const [old, now] = [before, after].map(({ status, error, reason }) => ({ status, error, reason }) as Json);
  return [
    ...changeOf('status', old, now),
    ...changeOf('output', before.output, after.output),
    ...compareUndo(before.undo, after.undo),
  ];
}

function lastFieldsOf({ trigger, end }: Recording): Record<string, Json> {
  const entries = [trigger, end].flatMap(({ fields = {}, noValue = {} }) => [
    ...Object.entries(fields),
    ...Object.entries(noValue).map(([name, reason]): [string, Json] => [name, `${noValueMark}${reason})`]),
  ]);
  return Object.fromEntries(entries);
}

function compareFields(recorded: Recording, rehearsed: Recording, open: string[]): Change[] {
  const [before, after] = [lastFieldsOf(recorded), lastFieldsOf(rehearsed)];
  return Object.keys({ ...before, ...after })
    .filter((name) => !open.includes(name))
    .flatMap((name) => changeOf('field', own(before, name), own(after, name), name));
}
