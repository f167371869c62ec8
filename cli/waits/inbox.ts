import { setTimeout as sleep } from 'node:timers/promises';
import { route } from '../../client/api.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { BulkResult } from '../../schemas/runs/bulk.ts';
import type { BulkDecisionRequest } from '../../schemas/runs/requests.ts';
import { InboxEntry, Settled } from '../../schemas/runs/waits.ts';
import { describeWrite } from '../../schemas/waits/closing.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import { readAssignment, readInputOption } from '../arguments.ts';
import type { Context } from '../context.ts';
import { advising, exitCodes, Failure, hasStatus, ignoring, wrongUsage, type ExitCode } from '../failure.ts';
import { showSequel } from '../runs/describe.ts';
import { styled } from '../terminal/text.ts';
import { describeForTerminal, describeMissing, noteLines, waitLines } from './describe.ts';
import { Dialogue } from './dialogue.ts';
import { withEdit } from './edits.ts';
import { fetchInbox, sendDecision } from './requests.ts';
import { waysOn } from './suggestions.ts';

type Ids = [string, ...string[]];

export async function inbox(context: Context): Promise<ExitCode> {
  const { api, output } = context;
  const items = await fetchInbox(api);
  if (items.length === 0) output.print('Nothing waits for you.');
  for (const [index, item] of items.entries()) {
    output.printAll([...(index ? [''] : []), ...waitLines(item, output.columns), ...waysOn(context, item)]);
  }
  output.document({ items });
  return exitCodes.success;
}

export async function approve(
  context: Context,
  [id, ...more]: Ids,
  options: { set?: string[]; input?: string; comment?: string },
): Promise<ExitCode> {
  if (more.length > 0) {
    if (options.set ?? options.input)
      throw wrongUsage('Values can be changed only in one approval at a time.');
    return approveMany(context, [id, ...more], options.comment);
  }
  const { api, command } = context;
  const assignments = (options.set ?? []).map(readAssignment);
  let input = await readInputOption(options.input);
  if (assignments.length) {
    const item = (await fetchInbox(api)).find((each) => each.id === id);
    const call = item && describeForTerminal(item).call;
    if (!call) {
      throw new Failure(`No approval "${id}" waits for you. See what does: ${command('inbox')}`);
    }
    for (const assignment of assignments) input = await withEdit(api, { id, call }, input, assignment);
  }
  if (!(await getsPastFlags(context, id, input))) {
    context.output.print('Not approved.');
    return exitCodes.stillOpen;
  }
  const decision = { decision: 'approve', input, comment: options.comment } as const;
  const exitCode = await report(context, 'Approved.', sendDecision(api, id, decision));
  if (!context.output.json) await showWrite(context, id);
  return exitCode;
}

const lookAgainMs = 200;

/** Whoever may see the run has been told how it stands. Any other approver learns only how the write has ended. */
async function showWrite(context: Context, id: string, looksLeft = 10): Promise<void> {
  const entry = await context.api.get(route`/inbox/${id}`, InboxEntry).catch(ignoring(404));
  if (!entry?.write || entry.maySeeRun) return;
  if (entry.write !== 'pending' || looksLeft === 0) {
    context.output.print(describeWrite(entry.write, plainReader).write);
    return;
  }
  await sleep(lookAgainMs);
  return showWrite(context, id, looksLeft - 1);
}

async function approveMany(context: Context, ids: string[], comment?: string): Promise<ExitCode> {
  const declined = [];
  for (const id of ids) if (!(await getsPastFlags(context, id))) declined.push(id);
  if (declined.length === 0) return decideMany(context, { ids, decision: 'approve', comment });
  context.output.print(`Nothing was approved. To approve the others, leave out ${declined.join(' ')}.`);
  return exitCodes.stillOpen;
}

async function decideMany({ api, output }: Context, body: BulkDecisionRequest): Promise<ExitCode> {
  const result = await api.call('POST', '/approvals/bulk', BulkResult, { body });
  const refused = result.items.filter(({ ok }) => !ok);
  const done = `${body.decision === 'approve' ? 'Approved' : 'Rejected'} ${result.items.length - refused.length}`;
  output.print(styled('bold', `${done} of ${result.items.length}.`));
  output.printAll(refused.map(({ id, message }) => `${id}: ${message ? en(message) : ''}`));
  output.document(result);
  return refused.length > 0 ? exitCodes.failure : exitCodes.success;
}

/** Whoever has only the id may never have seen that a value is flagged. A script is told, and a person is asked. */
async function getsPastFlags(context: Context, id: string, edits?: JsonObject): Promise<boolean> {
  const { api, output, prompter } = context;
  const entry = await api.get(route`/inbox/${id}`, InboxEntry).catch((error: unknown) => {
    if (!hasStatus(error, 404)) throw error;
  });
  // The server's answer to the decision says why it cannot be made.
  if (!entry?.open) return true;
  const { notes, actions } = describeForTerminal(entry.item, { edits });
  const pledge = actions.find((action) => action.pledge)?.pledge;
  if (pledge === undefined) return true;
  output.printAll(notes.flatMap((note) => noteLines(note, output.columns)));
  if (!prompter) return true;
  await prompter.discardTypeahead();
  const dialogue = new Dialogue(context, prompter, new AbortController().signal);
  return (await dialogue.askForPledge(pledge).finally(() => prompter.release())) === true;
}

export function reject(
  context: Context,
  [id, ...more]: Ids,
  { comment }: { comment?: string },
): Promise<ExitCode> {
  if (more.length > 0) return decideMany(context, { ids: [id, ...more], decision: 'reject', comment });
  return report(context, 'Rejected.', sendDecision(context.api, id, { decision: 'reject', comment }));
}

export function reassign(context: Context, id: string, to: string): Promise<ExitCode> {
  const request = context.api.call('POST', route`/inbox/${id}/reassign`, Settled, { body: { to } });
  return report(context, `Reassigned to ${to}.`, request);
}

export async function report(context: Context, done: string, request: Promise<Settled>): Promise<ExitCode> {
  const settled = await request.catch(advising(404, `See what waits for you: ${context.command('inbox')}`));
  context.output.print(styled('bold', describeMissing(settled) ?? done));
  context.output.document(settled);
  await showSequel(context, settled.run);
  return exitCodes.success;
}
