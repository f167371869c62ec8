import { z } from 'zod';
import type { WriteRecord } from '../../engine/records.ts';
import { Json, stringifyJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { localize } from '../../schemas/localize.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { Phrase, type Language } from '../../schemas/phrase.ts';
import type { JournalEntry } from '../../schemas/runs/run.ts';
import { RefusedSignal, WaitRequest } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findBranchTrails } from '../../store/runs/branches.ts';
import { findJournalOf } from '../../store/runs/journal.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWaitsOf } from '../../store/runs/waits.ts';
import { findWritesOf } from '../../store/runs/writes.ts';
import { visibleRun } from './views.ts';

const ToolUse = z.object({ detail: Phrase, answer: z.object({ lost: Phrase }) });

/** To the API an entry's content is any JSON. These schemas only say where it has phrases. */
const phrasesIn: Partial<Record<JournalEntry['type'], z.ZodType>> = {
  prompt: z.object({ parts: z.array(z.object({ reason: Phrase })) }),
  result: z.object({ problem: Phrase }),
  read: ToolUse,
  write: ToolUse,
  approval: WaitRequest,
  question: WaitRequest,
  interruption: WaitRequest,
  signal: RefusedSignal,
};

async function describeWrite({ tool, titles, input, attempt, end }: WriteRecord) {
  const ended = end?.state === 'done' ? { ...end, answer: await loadValue(end.answer) } : end;
  return {
    tool,
    titles,
    input: await loadValue(input),
    attempts: attempt,
    ...(ended ?? { state: 'claimed' }),
  };
}

/** The write as it stood after each refusal that a retry has followed, and as it stands now. */
function attemptsAt(write: WriteRecord): WriteRecord[] {
  const refused = (write.refusals ?? []).map(({ detail, ...attempt }) => ({
    ...write,
    ...attempt,
    end: { state: 'refused', detail, final: true } as const,
  }));
  return [...refused, write];
}

/** What a run and its branches read, asked and wrote, in order. */
export async function getJournal(
  member: Member,
  id: string,
  query: PageQuery,
  language: Language,
): Promise<Page<JournalEntry>> {
  const run = await visibleRun(member, id);
  const parts = [run, ...(await findBranchTrails(run._id, { branches: 0, steps: 0 }))];
  const ids = parts.map(({ _id }) => _id);
  const decided = new Map(parts.map((part) => [part.decided?.id, part.decided?.outcome]));
  const [{ chat }, recorded, waits, writes] = await Promise.all([
    loadPlan(run.plan),
    findJournalOf(...ids),
    findWaitsOf(...ids),
    findWritesOf(...ids),
  ]);
  // What a chat's model was told holds the agent's instruction and skills, which are for its editors.
  const isClosed = chat !== undefined && chat.editableAgent === undefined;
  const results = recorded
    .flatMap(({ type, ...entry }) => (type === 'failure' || type === 'undo' ? [] : { type, ...entry }))
    .filter(({ type }) => !isClosed || (type !== 'prompt' && type !== 'result'));
  const entries: { key: string; type: JournalEntry['type']; at: Date; load: () => Promise<unknown> }[] = [
    ...results.map(({ _id, type, createdAt, content }) => ({
      key: _id,
      type,
      at: createdAt,
      load: () => loadValue(content),
    })),
    ...writes.flatMap(attemptsAt).map((write) => ({
      key: write._id,
      type: 'write' as const,
      at: write.sentAt,
      load: () => describeWrite(write),
    })),
    ...waits.map(({ _id, key, type, createdAt, request, outcome = decided.get(_id) }) => ({
      key,
      type,
      at: createdAt,
      load: async () => ({
        id: _id,
        ...(await loadValue(request)),
        outcome: outcome ? await loadValue(outcome) : null,
      }),
    })),
  ].sort((a, b) => a.at.getTime() - b.at.getTime());
  const from = Math.max(Number(query.cursor) || 0, 0);
  const items: JournalEntry[] = [];
  let size = 0;
  for (const { key, type, at, load } of entries.slice(from, from + query.limit)) {
    const content = localize(phrasesIn[type] ?? Json, (await load()) as Json, language);
    items.push({ key: key.slice(key.indexOf('/') + 1), type, at: at.toISOString(), content });
    // A full page of large answers would not fit into memory.
    size += stringifyJson(content).length;
    if (size > limits.requestBytes) break;
  }
  const to = from + items.length;
  return { items, next: to < entries.length ? String(to) : null };
}
