import { route } from '../../client/api.ts';
import { isJsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { JournalEntry, Run } from '../../schemas/runs/run.ts';
import type { WaitDescription } from '../../schemas/waits/description.ts';
import { describeFields } from '../../schemas/waits/values.ts';
import type { Context } from '../context.ts';
import { exitCodes, wrongUsage, type ExitCode } from '../failure.ts';
import { literal, shorten, styled, table, timeOf, type Line } from '../terminal/text.ts';
import { fieldRows, layOut, showValue, valueRows } from '../terminal/values.ts';
import { describeForTerminal, evidenceLines } from '../waits/describe.ts';
import { childLine, standingLines, statusOf, timelineLines, titleOf, unknownRun } from './describe.ts';
import { filterNames, filterOf, type FilterOptions } from './filter.ts';
import { exitCodeOf, follow } from './follow.ts';

interface Options extends FilterOptions {
  parent?: string;
  limit?: number;
  follow?: boolean;
  journal?: boolean;
}

export function runs(context: Context, id: string | undefined, options: Options): Promise<ExitCode> {
  const foreign =
    id === undefined ? (['follow', 'journal'] as const) : ([...filterNames, 'parent', 'limit'] as const);
  const misplaced = foreign.find((name) => options[name] !== undefined);
  if (misplaced) {
    throw wrongUsage(
      `--${misplaced} ${id === undefined ? 'needs the id of a run' : 'is for the list; leave the id out'}.`,
    );
  }
  return id === undefined ? list(context, options) : show(context, id, options);
}

async function list(
  { api, output }: Context,
  { parent, limit = 20, ...options }: Options,
): Promise<ExitCode> {
  const query = { ...filterOf(options), parent };
  const page = await api.list('/runs', Run, { query }, limit);
  const hasTitles = page.items.some(({ title }) => title !== undefined);
  const rows = page.items.map((run) => [
    run.id,
    `${run.workflow} #${run.number}${run.version === null ? ' (draft)' : ''}${run.undoes ? ` (undoes #${run.undoes.number})` : ''}${run.parent ? ' (child)' : ''}`,
    statusOf(run.status),
    timeOf(run.createdAt).slice(0, -3),
    ...(hasTitles ? [shorten(run.title ?? '', 40)] : []),
    shorten(gistOf(run), 40),
  ]);
  // The gist is the first to go where the lines would wrap.
  const columns = ['ID', 'RUN', 'STATUS', 'STARTED', ...(hasTitles ? ['TITLE'] : []), 'RESULT'];
  const header = columns.slice(0, output.columns < (hasTitles ? 170 : 130) ? -1 : undefined);
  if (rows.length === 0)
    output.print(Object.values(query).some(Boolean) ? 'No run matches.' : 'There are no runs yet.');
  else
    output.printAll(
      table(
        header,
        rows.map((row) => row.slice(0, header.length)),
      ),
    );
  if (page.next !== null) output.print(styled('dim', 'There are more. Raise --limit to see them.'));
  output.document(page);
  return exitCodes.success;
}

const gistOfWait = ({ kind, subject }: WaitDescription) => `${kind.name}: ${subject}`;

function gistOf({ output, error, reason, interruption, steps, pending: [pending] }: Run): string {
  if (pending) return gistOfWait(describeForTerminal(pending));
  const awaited = steps.find(({ event }) => event)?.event;
  if (awaited) return `Event: ${awaited.name} ${awaited.key}`;
  const result = output === null || typeof output === 'string' ? output : literal(output);
  const told = error?.message ?? interruption?.message ?? reason;
  return told === undefined ? (result ?? '') : en(told);
}

async function show(context: Context, id: string, options: Options): Promise<ExitCode> {
  const { api, output } = context;
  let run: Run = await api.get(route`/runs/${id}`, Run).catch(unknownRun(context));
  output.print(titleOf(run));
  if (options.follow) run = await follow(context, run);
  else output.printAll(detailLines(context, run));

  const journal = options.journal
    ? (await api.list(route`/runs/${id}/journal`, JournalEntry)).items
    : undefined;
  if (journal)
    output.printAll(
      section(
        'Journal',
        journal.flatMap((entry) => entryLines(entry, output.columns)),
      ),
    );
  output.document({ ...run, journal });
  return options.follow ? exitCodeOf(run) : exitCodes.success;
}

function section(title: string, lines: Line[]): Line[] {
  return ['', styled('bold', title), ...(lines.length ? lines : ['  none'])];
}

function detailLines(context: Context, run: Run): Line[] {
  const fields = fieldRows(describeFields(run.fields));
  const legend = fields.some(({ isExternal }) => isExternal)
    ? [styled('yellow', '  ! came from outside')]
    : [];
  return [
    `Started ${timeOf(run.createdAt)}${run.endedAt ? `, ended ${timeOf(run.endedAt)}` : ''}`,
    ...section('Steps', timelineLines(run)),
    ...(run.children.length ? section('Called', run.children.map(childLine)) : []),
    ...(run.files
      ? section(
          'Files',
          run.files.map((file) => `  ${showValue(file)}`),
        )
      : []),
    ...section('Fields', [
      ...layOut(fields, context.output.columns),
      ...legend,
      ...evidenceLines(describeFields(run.fields), context.output.columns),
    ]),
    '',
    ...standingLines(context, run),
  ];
}

function entryLines({ at, type, key, content }: JournalEntry, columns: number): Line[] {
  return [
    [styled('dim', `  ${timeOf(at)}  `), styled('bold', type), `  ${key}`],
    ...layOut(valueRows(isJsonObject(content) ? content : { content }), columns),
  ];
}
