import { setImmediate as giveWay, setTimeout as sleep } from 'node:timers/promises';
import { costOfText } from '../../capacity/cost.ts';
import { reserveMemory } from '../../capacity/memory.ts';
import type { Replayed } from '../../domain/rehearsals/replayed.ts';
import { toolUsesOf } from '../../domain/rehearsals/step-outline.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import type { CallResult } from '../../engine/agents/transcript.ts';
import { memoryStore, MemoryTables } from '../../engine/memory/store.ts';
import type { JournalRecord, Stored } from '../../engine/records.ts';
import { nameOfStored, visibleIdOf, type RunState } from '../../engine/run-state.ts';
import type { RunStore, Values } from '../../engine/run-store.ts';
import type { RunChange } from '../../engine/state.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { newId } from '../../store/ids.ts';
import type { Playback, Visit } from '../playback.ts';
import type { LivePorts } from '../terms.ts';
import { refusingUnknown, unknownField } from '../unknown-fields.ts';
import { recordedEvents } from './sent-events.ts';
import { onlyRehearsed } from './tools.ts';

/** The store on MongoDB does not count a smaller value against the budget of memory either. */
const smallValueCharacters = 16 * 1024;

/**
 * The store that a replayed run shares with its children. It exists only in memory, so nothing that finds runs in the
 * database can list, announce, retry, resume or signal them.
 */
export function storeOfTree(live: LivePorts): RunStore {
  const plans = new Map<string, Plan>();
  const store = memoryStore({
    tables: new MemoryTables(),
    clock: { now: () => new Date(), sleep, giveWay },
    chance: { random: Math.random, newId: () => newId('rehearsed') },
    async loadPlan(id) {
      const plan = plans.get(id) ?? withoutAudience(await live.loadPlan(id));
      plans.set(id, plan);
      return plan;
    },
  });
  // The engine tells by these times what a model had seen before a turn, and the recorded clock stands still.
  let entries = 0;
  const insert = (entry: JournalRecord) => store.journal.insert({ ...entry, createdAt: new Date(++entries) });
  return {
    ...store,
    values: refusingUnknown(withinBudget(store.values)),
    journal: { ...store.journal, insert },
  };
}

/** A large value stays in memory until the replay is over, so it counts against the worker's budget. */
function withinBudget(values: Values): Values {
  return {
    ...values,
    async store(value, holder) {
      const stored = await values.store(value, holder);
      if ('json' in stored && stored.json.length > smallValueCharacters)
        await reserveMemory(costOfText(stored.json.length));
      return stored;
    },
  };
}

/** Nobody is asked in a rehearsal. So an approval or a question needs neither its people nor the fields that it would show them. */
function withoutAudience(plan: Plan): Plan {
  // The title is rendered once at the end, so that a field which only it uses cannot end the replay.
  const { title: _title, ...workflow } = structuredClone(plan.workflow);
  for (const { approval } of workflow.steps.flatMap(toolUsesOf)) {
    if (typeof approval !== 'object') continue;
    delete approval.approvers;
    delete approval.exclude;
    delete approval.escalate;
    delete approval.title;
    delete approval.show;
  }
  for (const step of workflow.steps) {
    if (step.kind !== 'ask') continue;
    delete step.to;
    delete step.exclude;
    delete step.escalate;
    delete step.show;
  }
  return { ...plan, workflow };
}

/** The store as the engine sees it while it drives one run of the tree. It keeps the playback in step with that run and its branches. */
export function recordedStore(playback: Playback, store: RunStore): RunStore {
  const { runs, tree, journal } = store;
  return {
    ...store,
    runs: {
      ...runs,
      change: (run, change) =>
        runs.change(run, visibleIdOf(run) === playback.run ? follow(playback, run, change) : change),
    },
    tree: {
      ...tree,
      // One item that stops early holds up no other. The list stops here, where their results are collected.
      readChildEnds(parent, visit) {
        for (const { replayed } of playback.children.values()) requireEnded(replayed);
        return tree.readChildEnds(parent, visit);
      },
    },
    journal: {
      ...journal,
      insert: async (entry) => journal.insert(await withRecordedId(playback, store, entry)),
    },
    sentEvents: recordedEvents(playback, store.sentEvents),
  };
}

export function requireEnded({ after, stop }: Replayed): void {
  if (stop === undefined) return;
  const item =
    after.item === undefined
      ? phrase('', '')
      : phrase(`, item ${after.item + 1}`, `, Eintrag ${after.item + 1}`);
  throw new Unrecorded(
    phrase(
      `In "${after.workflow}"${en(item)}: ${en(stop)}`,
      `In „${after.workflow}“${de(item)}: ${de(stop)}`,
    ),
  );
}

/** Notes how a visit has ended, and begins the next one as the record has it. */
function follow(playback: Playback, run: RunState, change: RunChange): RunChange {
  const { set, finished } = change;
  if (!finished) {
    // A step that a bound keeps from running is not among a run's steps.
    if (set.endedAt) playback.visits.pop();
    return change;
  }
  const { visit } = playback;
  if (finished.status !== 'completed') visit.trace.status = finished.status;
  visit.trace.until = finished.until?.toISOString();
  visit.trace.items = finished.items?.total;
  const failure = set.error?.message ?? finished.error;
  visit.failure = failure && en(failure);
  const entered = !set.endedAt &&
    set.current && { current: playback.enter({ ...run, current: set.current }) };
  return { finished, set: { ...set, ...entered }, fields: markUnanswered(visit, change.fields) };
}

/** In a real run these fields would have values, so no step may act on their having none. */
function markUnanswered({ unanswered }: Visit, fields: RunState['fields'] = {}): RunState['fields'] {
  if (unanswered === undefined) return fields;
  const cause = phrase(
    `which comes from a write of ${unanswered} that the run did not make`,
    `das aus einem Schreibzugriff mit ${unanswered} stammt, den es im Lauf nicht gab`,
  );
  return Object.fromEntries(
    Object.entries(fields).map(([key, field]) => {
      const isUnknown = 'noValue' in field && en(field.noValue).includes(en(onlyRehearsed));
      return [key, isUnknown ? { ...field, ...unknownField(nameOfStored(key), cause) } : field];
    }),
  );
}

/** A supervisor's answer names its children. With the ids that they have in memory, it would always differ. */
async function withRecordedId({ children }: Playback, { values }: RunStore, entry: JournalRecord) {
  if (entry.type !== 'result' || children.size === 0) return entry;
  const { child, ...result } = await values.load(entry.content as Stored<CallResult>);
  const run = child && children.get(child.run)?.replayed.after.run;
  if (run === undefined) return entry;
  return { ...entry, content: await values.store({ ...result, child: { ...child, run } }, entry) };
}
