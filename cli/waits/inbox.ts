import { route } from '../../client/api.ts';
import { Settled } from '../../schemas/runs/waits.ts';
import { readAssignment, readInputOption } from '../arguments.ts';
import type { Context } from '../context.ts';
import { advising, exitCodes, Failure, type ExitCode } from '../failure.ts';
import { showSequel } from '../runs/describe.ts';
import { styled } from '../terminal/text.ts';
import { describeForTerminal, describeMissing, waitLines } from './describe.ts';
import { withEdit } from './edits.ts';
import { fetchInbox, sendDecision } from './requests.ts';
import { waysOn } from './suggestions.ts';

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
  id: string,
  options: { set?: string[]; input?: string; comment?: string },
): Promise<ExitCode> {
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
  const decision = { decision: 'approve', input, comment: options.comment } as const;
  return report(context, 'Approved.', sendDecision(api, id, decision));
}

export function reject(context: Context, id: string, { comment }: { comment?: string }): Promise<ExitCode> {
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
