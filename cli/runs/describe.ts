import { route } from '../../client/api.ts';
import { isJsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { withMoves } from '../../schemas/runs/move.ts';
import { hasEnded, Run, type ChildView, type RunStatus, type StepView } from '../../schemas/runs/run.ts';
import { waitOfInterruption } from '../../schemas/waits/describe.ts';
import type { Context } from '../context.ts';
import { advising, Failure } from '../failure.ts';
import { styled, timeOf, type Line, type Part, type Style } from '../terminal/text.ts';
import { layOut, quoted, showValue, valueRows } from '../terminal/values.ts';
import { contentLines, describeForTerminal, waitLines } from '../waits/describe.ts';
import { waysOn } from '../waits/suggestions.ts';
import { undoLines } from './undo-lines.ts';
import { awaitedEventLines, describeAwaited } from './awaited-events.ts';

const looks: Record<RunStatus, { style: Style; mark: string }> = {
  queued: { style: 'dim', mark: '…' },
  running: { style: 'cyan', mark: '…' },
  waiting: { style: 'yellow', mark: '?' },
  interrupted: { style: 'yellow', mark: '!' },
  completed: { style: 'green', mark: '✓' },
  failed: { style: 'red', mark: '✗' },
  skipped: { style: 'dim', mark: '-' },
  rejected: { style: 'red', mark: '✗' },
  cancelled: { style: 'dim', mark: '✗' },
};

/** Long enough for a few quick steps, short enough not to feel stuck. */
const sequelSeconds = 5;

export function statusOf(status: RunStatus): Part {
  return styled(looks[status].style, status);
}

export function titleOf({ workflow, number, title, version, id }: Run): Line {
  return [
    styled('bold', `${workflow} #${number}${title ? `: ${title}` : ''}`),
    styled('dim', `  ${version === null ? 'draft' : `version ${version}`}, ${id}`),
  ];
}

function countsOf(items: StepView['items']): string {
  const counts = Object.entries(items?.ended ?? {}).filter(([, count]) => count > 0);
  return counts.length ? ` (${counts.map(([status, count]) => `${count} ${status}`).join(', ')})` : '';
}

const branchLabel = (branch: string | undefined) => (branch === undefined ? '' : `[${branch}] `);

export function stepLine({ name, branch, status, error, items }: StepView): Line {
  const { style, mark } = looks[status];
  const remark =
    status === 'completed' && !error ? '' : styled('dim', `  ${status}${error ? `: ${en(error)}` : ''}`);
  return ['  ', styled(style, mark), ` ${branchLabel(branch)}${name}${countsOf(items)}`, remark];
}

/** The steps of a run, with its moves to other versions between them. */
export function timelineLines({ steps, moves }: Run): Line[] {
  return withMoves(steps, ({ endedAt }) => endedAt, moves).map((entry) =>
    'visit' in entry
      ? stepLine(entry.visit)
      : styled('cyan', `  → Moved from version ${entry.move.from} to ${entry.move.to} by ${entry.move.by}`),
  );
}

/** What the steps at work have got to. A `parallel` step is shown by its branches. */
export function progressOfAll(steps: StepView[]): string {
  const atWork = steps.filter(({ status, branches }) => status === 'running' && !branches);
  return atWork.map((step) => branchLabel(step.branch) + progressOf(step)).join('; ');
}

function progressOf({ name, until, event, items }: StepView): string {
  if (event) return `${name}, waits for ${describeAwaited(event, until)}`;
  if (until) return `${name}, until ${timeOf(until)}`;
  return items ? `${name}, ${items.started} of ${items.total} started` : name;
}

export function childLine({ id, workflow, number, title, status }: ChildView): Line {
  return [
    `  ${workflow} #${number}${title ? `: ${title}` : ''} `,
    statusOf(status),
    styled('dim', `  ${id}`),
  ];
}

export function followHint({ command }: Context, id: string): Line {
  return ['Follow it with: ', styled('cyan', command(`runs ${id} --follow`))];
}

export function unknownRun({ command }: Context) {
  return advising(404, `See the runs and their ids: ${command('runs')}`);
}

/** Where a run stands, and what can be done about it. */
export function standingLines(context: Context, run: Run): Line[] {
  const canceller = run.cancelled ? [`Cancelled by ${run.cancelled.by}.`] : [];
  return [...statusLines(context, run), ...canceller, ...undoLines(context, run)];
}

function wayPastWrite({ command }: Context, undoRun: string): Line {
  return ['To leave that write and go on: ', styled('cyan', command(`skip-undo ${undoRun}`))];
}

function waysAfterFailure(context: Context, { id, version, parent, undo, undoRequest, undoes }: Run): Line[] {
  const way = (words: string, args: string): Line => [`${words}: `, styled('cyan', context.command(args))];
  if (parent) return [way('It was called by', `runs ${parent}`)];
  if (undo ?? undoRequest?.status === 'pending') return [];
  const retry = way('Once the cause is gone', `retry ${id}`);
  if (undoes) return [retry, wayPastWrite(context, id)];
  if (version === null) return [retry];
  return [
    retry,
    way(`A retry stays on version ${version}. To go on in a fixed one`, `move ${id}`),
    way('To start a new run with the same input', `rerun ${id}`),
  ];
}

function statusLines(context: Context, run: Run): Line[] {
  const { id, status, error, reason, interruption, pending } = run;
  const { columns } = context.output;
  const headline = (rest = '.') => ['The run is ', statusOf(status), rest];
  if (error) {
    return [
      ['The run ', statusOf(status), error.step ? ` at step ${error.step}:` : ':'],
      ...quoted(en(error.message), columns),
      ...waysAfterFailure(context, run),
    ];
  }
  if (status === 'completed') return resultLines(run, columns);
  if (hasEnded(status)) {
    return [
      ['The run was ', statusOf(status), reason ? ':' : '.'],
      ...(reason ? quoted(en(reason), columns) : []),
      ...(status === 'rejected' && run.undoes?.remaining ? [wayPastWrite(context, id)] : []),
    ];
  }
  const asked = pending.flatMap((item) => ['', ...waitLines(item, columns), ...waysOn(context, item)]);
  if (interruption) {
    const wait = waitOfInterruption(id, interruption);
    const { branch } = interruption;
    return [
      branch === undefined
        ? headline(` (${interruption.reason}):`)
        : [`The branch ${branch} is `, statusOf('interrupted'), ` (${interruption.reason}):`],
      ...contentLines(describeForTerminal(wait), columns),
      ...waysOn(context, wait),
      ...asked,
    ];
  }
  const awaited = awaitedEventLines(context, run);
  if (pending.length === 0) return [headline(), ...awaited, followHint(context, id)];
  return [headline(), ...awaited, ...asked];
}

function resultLines({ output }: Run, columns: number): Line[] {
  const headline = styled('green', 'Completed');
  if (output === null) return [[headline, '.']];
  if (typeof output === 'string' && !/[\r\n]/.test(output)) return [[headline, `: ${output}`]];
  const rows = isJsonObject(output) ? valueRows(output) : [];
  const text = typeof output === 'string' ? output : showValue(output);
  return [[headline, ':'], ...(rows.length ? layOut(rows, columns) : quoted(text, columns))];
}

/** Tells a person what came of their command. The command has succeeded, whether or not this does. */
export async function showSequel(context: Context, id: string): Promise<void> {
  const { api, output } = context;
  if (output.json) return;
  try {
    const run = await api.get(route`/runs/${id}`, Run, { query: { wait: sequelSeconds } });
    output.printAll(standingLines(context, run));
  } catch (error) {
    // A named approver may decide without being allowed to see the run.
    if (!(error instanceof Failure)) throw error;
  }
}
