import { describeGap } from '../domain/rehearsals/messages.ts';
import { triggerOf } from '../domain/rehearsals/recorded-fields.ts';
import type { Replayed } from '../domain/rehearsals/replayed.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import { Wording } from '../domain/rehearsals/wording.ts';
import { advance } from '../engine/advance.ts';
import { commit } from '../engine/commit.ts';
import { loadFields } from '../engine/fields.ts';
import type { NewRun } from '../engine/new-run.ts';
import type { Ports } from '../engine/ports.ts';
import type { RunFacts } from '../engine/run-facts.ts';
import { nameOfStored, type RunState } from '../engine/run-state.ts';
import type { RunStore } from '../engine/run-store.ts';
import { titleOf } from '../engine/title.ts';
import { renderUndo } from '../engine/undo/render.ts';
import type { Plan } from '../schemas/definitions/plan.ts';
import { limits } from '../schemas/limits.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../schemas/phrase.ts';
import type { Recording } from '../schemas/rehearsals/recording.ts';
import type { Pause } from '../schemas/runs/execution.ts';
import type { Fields } from '../schemas/runs/fields.ts';
import { endWait } from './decisions.ts';
import { enterRecorded } from './first-fields.ts';
import { describeReplay } from './outcome.ts';
import { Playback } from './playback.ts';
import { recordedPorts } from './ports/index.ts';
import { requireEnded, storeOfTree } from './ports/store.ts';
import { Script } from './script.ts';
import type { Terms } from './terms.ts';
import { separateUnknown } from './unknown-fields.ts';

// A replay is a run like any other, on ports that answer from a recording. The engine does its steps. This file does
// what Temporal does for a real run: whenever the engine pauses, it waits, decides or runs the children.

/** What a replayed run shares with all runs below it. */
interface Tree {
  terms: Terms;
  store: RunStore;
  runs: number;
  wording?: Wording;
}

interface Start {
  /** Missing for a child that only the draft calls. */
  before: Recording | undefined;
  first: Fields;
  /** "Now", until a recorded step tells better. */
  at: string;
  unknown?: RunState['fields'];
}

/** Takes a recorded run through a plan, as far as the record reaches. */
export async function replay(
  terms: Terms,
  given: Pick<NewRun, 'workspace' | 'owner' | 'plan'>,
  before: Recording,
): Promise<Replayed> {
  const store = storeOfTree(terms.live);
  const { fields, unknown } = await enterRecorded(await store.loadPlan(given.plan), before);
  const run = await store.runs.create({ ...given, viewers: [], version: null, input: {}, fields, files: [] });
  const at = before.steps[0]?.at ?? before.end.at;
  const wording = terms.trial && new Wording(before, await plansFrom(store, given.plan));
  const tree = { terms, store, runs: 0, wording };
  const replayed = await replayRun(tree, run, { before, first: fields, at, unknown });
  const ended = await load(store, run._id);
  const known = { ...ended, fields: separateUnknown(ended).fields, createdAt: new Date(at) };
  const title = await titleOf({ store, worker: terms.live }, known, await terms.live.loadPlan(given.plan));
  return { ...(replayed.stop === undefined ? await withUndo(tree, ended, replayed) : replayed), title };
}

/** A plan, and those of all the workflows that it can reach. */
async function plansFrom(store: RunStore, id: string): Promise<Plan[]> {
  // A map visits what is added while it is iterated.
  const plans = new Map([[id, await store.loadPlan(id)]]);
  for (const { workflows = {} } of plans.values())
    for (const { plan } of Object.values(workflows)) plans.set(plan, await store.loadPlan(plan));
  return [...plans.values()];
}

/** Adds the calls with which the replayed run would be undone. None of them is made, not even on the record. */
async function withUndo({ terms, store }: Tree, run: RunState, replayed: Replayed): Promise<Replayed> {
  const { after } = replayed;
  const now = new Date(after.end.at);
  try {
    const { undo, problems = [] } = (await renderUndo({ store, worker: terms.live }, run, now)) ?? {};
    return {
      ...replayed,
      messages: [...replayed.messages, ...problems],
      after: { ...after, end: { ...after.end, undo } },
    };
  } catch (error) {
    if (!(error instanceof Unrecorded)) throw error;
    return {
      ...replayed,
      stop: phrase(`At its undo: ${en(error.phrase)}`, `Bei der Rücknahme: ${de(error.phrase)}`),
    };
  }
}

async function replayRun(tree: Tree, run: RunState, start: Start): Promise<Replayed> {
  const { terms, store, wording } = tree;
  const { before, at, unknown } = start;
  if (++tree.runs > limits.recordedRuns)
    throw new Unrecorded(
      phrase(
        `It would call more than ${limits.recordedRuns} runs, which is the limit.`,
        `Es würden mehr als die erlaubten ${limits.recordedRuns.toLocaleString('de')} Läufe aufgerufen.`,
      ),
    );
  const playback = new Playback(
    terms,
    run._id,
    await terms.live.loadPlan(run.plan),
    new Script(before, at, wording),
  );
  const current = before?.gap === undefined ? playback.enter(run) : run.current;
  // Messages name a child by its number.
  const set = {
    number: before?.number ?? 0,
    facts: recordedFacts(run, before),
    files: withRecordedFiles(run, before),
    current,
  };
  await store.runs.change(run, { set, fields: unknown });
  const stop = before?.gap === undefined ? await play(tree, playback) : describeGap(before.gap);
  return { ...(await describeReplay(playback, store, await load(store, run._id), start)), stop, wording };
}

/** Templates see the run that was recorded. A child that only the draft calls has the people of its parent. */
function recordedFacts({ facts }: RunState, before: Recording | undefined): RunFacts {
  const standsFor = { id: before?.run ?? '(new)', number: before?.number ?? 0 };
  return { publicUrl: '', owner: '(unknown)', ...facts, ...before?.facts, standsFor };
}

/** Among a recorded run's files are those that its tools gave it. */
function withRecordedFiles({ files }: RunState, before: Recording | undefined): RunState['files'] {
  const recorded = (before?.files ?? []).map(({ reading: _reading, ...file }) => file);
  return [...new Map([...recorded, ...files].map((file) => [file.id, file])).values()];
}

/** Drives the run to its end. If the record does not reach that far, it gives the reason. */
async function play(tree: Tree, playback: Playback): Promise<Phrase | undefined> {
  const ports = recordedPorts(playback, tree.store);
  try {
    await playPart(tree, playback, ports, playback.run);
    return undefined;
  } catch (error) {
    if (!(error instanceof Unrecorded)) throw error;
    const { step } = playback.visit.trace;
    const place =
      step === null
        ? phrase('At the responsibility check', 'Bei der Prüfung der Zuständigkeit')
        : phrase(`At "${step}"`, `Bei „${step}“`);
    return joinPhrases([place, error.phrase], ': ');
  }
}

/** Drives the run, or one of its branches, to its end. */
async function playPart(tree: Tree, playback: Playback, ports: Ports, id: string): Promise<void> {
  for (;;) {
    const move = await advance(ports, id);
    if (move.type === 'ended') return;
    await answerPause(tree, playback, ports, await load(tree.store, id), move);
  }
}

async function answerPause(
  tree: Tree,
  playback: Playback,
  ports: Ports,
  run: RunState,
  pause: Pause,
): Promise<void> {
  if (run.waiting) return endWait(playback, ports, run, run.waiting);
  const children = pause.type === 'wait' ? pause.children?.runs : undefined;
  if (!children) playback.moveClock(lengthOf(pause));
  for (const { run: id } of children ?? []) {
    const child = await load(tree.store, id);
    await (child.branch ? replayBranch : replayChild)(tree, playback, ports, { parent: run, child });
  }
}

/**
 * Branches are replayed one after the other, from the record of their run. So a step finds its recorded answers
 * also if the draft has moved it into a branch, or out of one.
 */
async function replayBranch(
  tree: Tree,
  playback: Playback,
  ports: Ports,
  { parent, child }: { parent: RunState; child: RunState },
): Promise<void> {
  await tree.store.runs.change(child, { set: { current: playback.enter(child) } });
  await playPart(tree, playback, ports, child._id);
  playback.returnTo(parent);
}

/** In milliseconds, for a pause that ends by itself. */
function lengthOf(pause: Pause): number {
  if (pause.type === 'slow') return 0;
  const ms = pause.type === 'sleep' ? pause.ms : pause.timeoutMs;
  if (ms === undefined)
    throw new Unrecorded(
      phrase(
        'It would wait for something that the record does not hold.',
        'Es würde auf etwas gewartet, das nicht in der Aufzeichnung steht.',
      ),
    );
  return ms;
}

async function replayChild(
  tree: Tree,
  playback: Playback,
  ports: Ports,
  { parent, child }: { parent: RunState; child: RunState },
): Promise<void> {
  if (playback.children.has(child._id))
    throw new Unrecorded(
      phrase(
        `It would have the failed "${child.workflow}" go on, and the run did not.`,
        `Der fehlgeschlagene Unterlauf „${child.workflow}“ würde fortgesetzt, was im Lauf nicht geschah.`,
      ),
    );
  const { trace } = playback.visit;
  const first = await loadFields(tree.store.values, child, Object.keys(child.fields).map(nameOfStored));
  const place = { item: child.parent?.item, items: parent.current.items?.total };
  const before = playback.script.child(child.workflow, triggerOf(first).fields, place);
  const replayed = await replayRun(tree, child, { before, first, at: before?.steps[0]?.at ?? trace.at });
  playback.children.set(child._id, { step: trace.step ?? '', replayed });
  (trace.children ??= []).push(replayed.after);
  if (place.item === undefined) requireEnded(replayed);
  // An item that has stopped early must make room for the next. Its end is never collected.
  else if (replayed.stop !== undefined)
    await commit(ports, await load(tree.store, child._id), {
      type: 'ended',
      status: 'skipped',
      reason: replayed.stop,
    });
}

async function load({ runs }: RunStore, id: string): Promise<RunState> {
  const run = await runs.find(id);
  if (!run) throw new Error(`The replayed run ${id} is not in its store.`);
  return run;
}
