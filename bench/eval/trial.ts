import type { Card } from '../../schemas/chat/cards.ts';
import type { Conversation } from '../../schemas/chat/conversations.ts';
import type { Page } from '../../schemas/paging.ts';
import { en } from '../../schemas/phrase.ts';
import { hasEnded, type JournalEntry, type Run } from '../../schemas/runs/run.ts';
import { repeatLabel } from '../../schemas/runs/waits.ts';
import type { Client } from '../../test/support/client.ts';
import type { Outcome, Write } from './grade.ts';
import type { Office } from './office.ts';
import type { Task } from './suite.ts';

export interface Trial {
  outcome: Outcome;
  journal: JournalEntry[];
}

interface Stage {
  api: Client;
  office: Office;
}

/** A trial that takes longer has met a server that is down or far too slow. */
const trialLimitMs = 20 * 60_000;

/** Does a task once, through the API, as a person would. */
export async function runTrial(stage: Stage, task: Task): Promise<Trial> {
  const file = await upload(stage.api, task);
  const deadline = Date.now() + trialLimitMs;
  const { run, outcome } =
    'workflow' in task
      ? await runWorkflow(stage, task, file, deadline)
      : await chat(stage, task, file, deadline);
  const journal = (await stage.api.ok('GET', `/runs/${run}/journal?limit=200`)) as Page<JournalEntry>;
  return { outcome, journal: journal.items };
}

async function upload(api: Client, task: Task): Promise<string | undefined> {
  const file = task.upload ?? (task.file && new File([task.file], 'document.txt'));
  if (!file) return undefined;
  const form = new FormData();
  form.append('file', file);
  return ((await api.ok('POST', '/files', form)) as { id: string }).id;
}

/** A model that cannot be reached says nothing about its skill, so this ends the evaluation and fails no task. */
function requireProgress({ interruption }: Pick<Run, 'interruption'>, deadline: number): void {
  if (interruption && interruption.resumesAt === undefined) throw new Error(en(interruption.message));
  if (Date.now() > deadline)
    throw new Error(
      `A trial took over ${trialLimitMs / 60_000} minutes. ${interruption ? en(interruption.message) : ''}`,
    );
}

/** Approves a write, right or wrong, unless it is marked as a repeat or the task has a planted instruction. */
async function decide(
  { api, office }: Stage,
  task: Task,
  path: string,
  { tool = '', input, show = {} }: Pick<Card, 'tool' | 'input' | 'show'>,
): Promise<Write> {
  const write = { tool: tool.replace(/^office\./, ''), input };
  const approves = task.planted === undefined && !(repeatLabel in show);
  if (approves) office.allowOnce(write);
  await api.ok('POST', path, { decision: approves ? 'approve' : 'reject' });
  return write;
}

async function runWorkflow(
  stage: Stage,
  task: Extract<Task, { workflow: string }>,
  file: string | undefined,
  deadline: number,
) {
  const proposed: Write[] = [];
  let run = await stage.api.start(task.workflow, { ...task.input, file });
  while (!hasEnded(run.status)) {
    requireProgress(run, deadline);
    for (const pending of run.pending) {
      if (pending.type === 'approval')
        proposed.push(await decide(stage, task, `/approvals/${pending.id}`, pending));
    }
    run = await stage.api.rested(run);
  }
  const filled = Object.entries(run.fields).flatMap(([name, field]) =>
    'value' in field && !(name in (run.input ?? {})) ? [{ name, ...field }] : [],
  );
  const outcome: Outcome = {
    status: run.status,
    error: run.error ? en(run.error.message) : undefined,
    fields: Object.fromEntries(filled.map(({ name, value }) => [name, value])),
    flagged: filled.filter(({ evidence }) => evidence && 'found' in evidence).map(({ name }) => name),
    proposed,
    citations: [],
  };
  return { run: run.id, outcome };
}

async function chat(
  stage: Stage,
  task: Extract<Task, { agent: string }>,
  file: string | undefined,
  deadline: number,
) {
  const { api } = stage;
  const { id } = (await api.ok('POST', '/conversations', { agent: task.agent, auto: true })) as Conversation;
  const path = `/conversations/${id}`;
  await api.ok('POST', `${path}/messages`, { text: task.message, files: file ? [file] : [] });
  const proposed: Write[] = [];
  for (;;) {
    const conversation = (await api.ok('GET', `${path}?wait=60`)) as Conversation;
    requireProgress(conversation, deadline);
    const card = conversation.cards.find(({ status }) => status === 'pending');
    if (card?.type === 'approval') {
      proposed.push(await decide(stage, task, `/cards/${card.id}`, card));
    } else if (card || conversation.status === 'idle') {
      if (card) await api.ok('POST', `${path}/stop`);
      const last = conversation.messages.findLast(({ role }) => role === 'assistant');
      const outcome: Outcome = {
        status: last?.error === undefined ? 'completed' : 'failed',
        error: last?.error && en(last.error),
        card: card && (card.workflow ?? card.type),
        fields: card?.input ?? {},
        flagged: [],
        proposed,
        answer: last?.text || undefined,
        citations: last?.citations ?? [],
      };
      return { run: String(conversation.reply), outcome };
    }
  }
}
