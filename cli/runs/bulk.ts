import { actOnRuns, fetchCauses } from '../../client/bulk.ts';
import { en } from '../../schemas/phrase.ts';
import { BulkAction, statusesFor, withoutCoveredChildren, type BulkResult } from '../../schemas/runs/bulk.ts';
import { describeCause, remedyOf } from '../../schemas/runs/causes.ts';
import { Run } from '../../schemas/runs/run.ts';
import type { Context } from '../context.ts';
import { exitCodes, wrongUsage, type ExitCode } from '../failure.ts';
import { quoteForShell } from '../terminal/shell.ts';
import { counted, shorten, styled, type Line } from '../terminal/text.ts';
import { filterNames, filterOf, type FilterOptions } from './filter.ts';

export async function stopped({ api, output, command }: Context, options: FilterOptions): Promise<ExitCode> {
  const items = await fetchCauses(api, filterOf(options));
  if (items.length === 0) output.print('No run has stopped.');
  // The suggested command must reach no more runs than were counted.
  const narrowing = filterNames.flatMap((name) =>
    name === 'cause' || options[name] === undefined ? [] : ` --${name} ${forShell(String(options[name]))}`,
  );
  for (const group of items) {
    const remedy = remedyOf(group);
    const chosen = `--cause ${group.cause}${narrowing.join('')}`;
    output.print(
      styled('bold', `${counted(group.count, 'run')}: ${describeCause(group, { language: 'en' })}`),
      styled('dim', `  ${shorten(en(group.message), output.columns - 3)}`),
      ['  ', styled('cyan', command(remedy ? `bulk ${remedy} --all ${chosen}` : `runs ${chosen}`))],
    );
  }
  output.document({ items });
  return exitCodes.success;
}

const forShell = (text: string) => (/^[\w:.+-]+$/.test(text) ? text : quoteForShell(text));

type BulkOptions = FilterOptions & { all?: boolean; dryRun?: boolean; toVersion?: number };

const Target = Run.pick({ id: true, parent: true, version: true });

async function findMatching({ api }: Context, action: BulkAction, options: BulkOptions): Promise<string[]> {
  const statuses = statusesFor[action].filter((status) => status === (options.status ?? status));
  const pages = await Promise.all(
    statuses.map((status) => api.list('/runs', Target, { query: { ...filterOf(options), status } })),
  );
  // The oldest have waited longest.
  return withoutCoveredChildren(pages.flatMap(({ items }) => items))
    .filter(({ version }) => version !== options.toVersion)
    .map(({ id }) => id)
    .reverse();
}

export async function bulk(
  context: Context,
  given: string,
  named: string[],
  options: BulkOptions,
): Promise<ExitCode> {
  const { api, output, prompter } = context;
  const action = BulkAction.safeParse(given).data;
  if (!action) throw wrongUsage(`"${given}" is no action. Use one of ${BulkAction.options.join(', ')}.`);
  if (!!options.all === named.length > 0) throw wrongUsage('Give either the ids of runs, or --all.');
  const version = options.toVersion;
  if ((action === 'move') !== (version !== undefined))
    throw wrongUsage('"move" needs --to-version, and no other action takes it.');
  const misplaced = !options.all && filterNames.find((name) => options[name] !== undefined);
  if (misplaced) throw wrongUsage(`--${misplaced} needs --all, in place of the ids.`);

  const ids = options.all ? await findMatching(context, action, options) : [...new Set(named)];
  if (options.dryRun) {
    output.printAll([`It would ${action} ${counted(ids.length, 'run')}.`, ...ids]);
    output.document({ ids });
    return exitCodes.success;
  }
  if (options.all && ids.length > 0 && prompter) {
    const answer = await prompter.ask(`Apply "${action}" to ${counted(ids.length, 'run')}? [y/N] `);
    prompter.release();
    if (!/^y(es)?$/i.test(answer ?? '')) {
      output.print('Nothing was done.');
      return exitCodes.failure;
    }
  }
  const items: BulkResult['items'] = [];
  for await (const portion of actOnRuns(api, { action, ids, version })) {
    items.push(...portion);
    output.printAll(
      portion.flatMap(({ id, ok, message }): Line[] =>
        ok ? [] : [[styled('red', id), `  ${message ? en(message) : ''}`]],
      ),
    );
    output.progress(`${items.length} of ${ids.length}`);
  }
  const refused = items.filter(({ ok }) => !ok).length;
  output.print(
    ids.length === 0
      ? 'No run matches.'
      : `${action}: ${items.length - refused} accepted, ${refused} refused.`,
  );
  output.document({ items });
  return refused > 0 ? exitCodes.failure : exitCodes.success;
}
