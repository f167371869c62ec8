import type { Archive } from '../../domain/rehearsals/archive.ts';
import { judge } from '../../domain/rehearsals/compare.ts';
import { byEnglish, withMessages } from '../../domain/rehearsals/messages.ts';
import { Recorder } from '../../domain/rehearsals/recording.ts';
import { renderUndo } from '../../engine/undo/render.ts';
import { replay } from '../../rehearsal/replay.ts';
import type { Terms } from '../../rehearsal/terms.ts';
import type { Recording } from '../../schemas/rehearsals/recording.ts';
import type { TestEngine } from '../engine/support/engine.ts';
import type { TestRun } from '../engine/support/run.ts';
import { worded } from '../support/languages.ts';

function archiveOf({ tables, ports: { store, worker } }: TestEngine): Archive {
  const ofRun =
    <T extends { run: string }>(table: Map<string, T>) =>
    async (run: string) =>
      [...table.values()].filter((record) => record.run === run);
  return {
    values: store.values,
    tree: store.tree,
    loadPlan: store.loadPlan,
    findRunWithSteps: async (id) => ({ ...tables.runs.get(id)!, steps: tables.steps.get(id)! }),
    listChildren: async (id) =>
      [...tables.runs.values()].filter(({ parent, branch }) => parent?.run === id && !branch),
    findJournalOf: ofRun(tables.journal),
    findWritesOf: ofRun(tables.writes),
    findWaitsOf: ofRun(tables.waits),
    renderUndo: (run, now) => renderUndo({ store, worker }, run, now),
  };
}

export const recordingOf = (engine: TestEngine, run: TestRun) =>
  new Recorder(archiveOf(engine)).record(run.id);

/** Replays a recording under the newest version of its workflow. Fails if a request reaches the service meanwhile. */
async function replayedOn(engine: TestEngine, before: Recording, given: Partial<Terms>) {
  const { models, knowledge, files, permissions, worker, store } = engine.ports;
  const terms: Terms = {
    live: {
      ...worker,
      models,
      knowledge,
      files,
      loadPlan: store.loadPlan,
      mayStart: permissions.mayStart,
      countTurn: async () => true,
    },
    accept: false,
    hasBudget: true,
    isCase: false,
    over: new AbortController().signal,
    turns: { reused: 0, asked: 0 },
    ...given,
  };
  const requests = engine.erp.requests.length;
  const { plan } = engine.plans.find(before.workflow).pin;
  const replayed = await replay(terms, { workspace: 'workspace', owner: 'owner', plan }, before);
  if (engine.erp.requests.length > requests) throw new Error('The rehearsal reached the service.');
  return { replayed, terms };
}

export async function replayOn(engine: TestEngine, before: Recording, given: Partial<Terms> = {}) {
  const { replayed, terms } = await replayedOn(engine, before, given);
  return { ...worded(judge(replayed)), turns: terms.turns, after: replayed.after, title: replayed.title };
}

/** Rehearses one run of a `TestEngine`, with a draft or else with its workflow as it is now. */
export async function rehearseRun(engine: TestEngine, run: TestRun, draft?: object) {
  if (draft) engine.publish(run.state.workflow, draft);
  return replayOn(engine, await recordingOf(engine, run));
}

/** The changed values under a draft, as a reader of German gets them. */
export async function germanChanges(engine: TestEngine, run: TestRun, draft: object) {
  engine.publish(run.state.workflow, draft);
  const recorder = new Recorder(archiveOf(engine));
  const before = await recorder.record(run.id);
  const { replayed } = await replayedOn(engine, before, { messages: byEnglish(recorder.messages) });
  const changes = withMessages(judge(replayed).changes, [...recorder.messages, ...replayed.messages]);
  return worded(changes, 'de').flatMap(({ values }) => values);
}
