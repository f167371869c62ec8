import { route } from '../../client/api.ts';
import { actOnRuns } from '../../client/bulk.ts';
import { checkIdempotencyKey, postOnce } from '../../client/idempotency.ts';
import { en } from '../../schemas/phrase.ts';
import { MovePreview, sortOutMoves } from '../../schemas/runs/move.ts';
import { Run } from '../../schemas/runs/run.ts';
import type { Context } from '../context.ts';
import { exitCodes, wrongUsage, type ExitCode } from '../failure.ts';
import { counted, styled, type Line } from '../terminal/text.ts';
import { showSequel, titleOf, unknownRun } from './describe.ts';
import { advisingRepeat } from './repeating.ts';

interface Options {
  workflow?: string;
  dryRun?: boolean;
}

const numbersShown = 10;

export async function move(context: Context, id: string | undefined, options: Options): Promise<ExitCode> {
  const { workflow, dryRun } = options;
  if (id !== undefined && workflow === undefined) return moveOne(context, id, dryRun);
  if (id === undefined && workflow !== undefined) return moveAll(context, workflow, dryRun);
  throw wrongUsage('Give either the id of a run, or --workflow.');
}

async function moveOne(context: Context, id: string, dryRun?: boolean): Promise<ExitCode> {
  const { api, output } = context;
  const path = route`/runs/${id}/move`;
  const { to: version } = await api.get(path, MovePreview).catch(unknownRun(context));
  const run = await api.call('POST', path, Run, { body: { version, dryRun } });
  const name = `${run.workflow} #${run.number}`;
  output.print(
    dryRun
      ? `${name} can move to version ${version}.`
      : styled('bold', `Moved ${name} to version ${version}.`),
  );
  output.document(run);
  if (!dryRun) await showSequel(context, id);
  return exitCodes.success;
}

async function moveAll(context: Context, workflow: string, dryRun?: boolean): Promise<ExitCode> {
  const { api, output } = context;
  const previews = await previewsOf(context, workflow);
  output.printAll(
    previews.length > 0 ? previewLines(previews) : ['No open or failed run is on an earlier version.'],
  );
  // The oldest have waited longest.
  const ids = sortOutMoves(previews)
    .movable.map(({ run }) => run)
    .reverse();
  const version = previews[0]?.to;
  const moved: string[] = [];
  for await (const items of actOnRuns(api, { action: 'move', ids: dryRun ? [] : ids, version })) {
    for (const { id, ok, message } of items) {
      if (ok) moved.push(id);
      else output.print(styled('yellow', `  ${id}: ${message ? en(message) : ''}`));
    }
  }
  if (!dryRun && ids.length > 0)
    output.print(styled('bold', `Moved ${counted(moved.length, 'run')} to version ${version}.`));
  output.document({ items: previews, moved });
  return (dryRun ? ids : moved).length === previews.length ? exitCodes.success : exitCodes.failure;
}

async function previewsOf({ api }: Context, workflow: string): Promise<MovePreview[]> {
  return (await api.list(route`/workflows/${workflow}/moves`, MovePreview)).items;
}

function previewLines(previews: MovePreview[]): Line[] {
  const { movable, refused } = sortOutMoves(previews);
  const numbersOf = (runs: MovePreview[]) =>
    [
      ...runs.slice(0, numbersShown).map(({ number }) => `#${number}`),
      ...(runs.length > numbersShown ? ['…'] : []),
    ].join(' ');
  return [
    `  On earlier versions: ${counted(previews.length, 'run')}, of which ${movable.length} can move to version ${previews[0]?.to}.`,
    ...refused.map(({ why, runs }) => styled('yellow', `  Not ${numbersOf(runs)}: ${en(why)}`)),
  ];
}

/** What `apply` says of the runs that a new version leaves behind. */
export async function offerMove(context: Context, workflow: string): Promise<Line[]> {
  const previews = await previewsOf(context, workflow);
  if (previews.length === 0) return [];
  const way: Line = ['  To move them: ', styled('cyan', context.command(`move --workflow ${workflow}`))];
  return [...previewLines(previews), ...(sortOutMoves(previews).movable.length > 0 ? [way] : [])];
}

export async function rerun(
  context: Context,
  id: string,
  { idempotencyKey }: { idempotencyKey?: string },
): Promise<ExitCode> {
  const { api, output } = context;
  if (idempotencyKey !== undefined) checkIdempotencyKey(idempotencyKey, '--idempotency-key');
  const run = await postOnce(api, route`/runs/${id}/rerun`, Run, { body: {}, idempotencyKey })
    .catch(advisingRepeat('The run may have started.'))
    .catch(unknownRun(context));
  output.print(titleOf(run));
  output.document(run);
  await showSequel(context, run.id);
  return exitCodes.success;
}
