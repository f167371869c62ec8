import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { route } from '../../client/api.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { RehearsedRun } from '../../schemas/rehearsals/rehearsal.ts';
import type { Context, GlobalOptions } from '../context.ts';
import { findingLines, findingsOf, type Findings } from '../definitions/findings.ts';
import { exitCodes, hasStatus, type ExitCode } from '../failure.ts';
import { fileFailure } from '../local-files.ts';
import { readEuros } from '../team/euros.ts';
import { styled } from '../terminal/text.ts';
import { caseText } from './case-file.ts';
import { itemLines, summaryLines } from './describe.ts';
import { followRehearsal } from './follow.ts';
import { readSuite, type Suite } from './suites.ts';

interface Options {
  accept?: boolean;
  budget?: string;
}

interface Report {
  cases: (RehearsedRun & { file: string; accepted: boolean })[];
  flaws: Findings[];
  costEur: number;
}

export async function test(
  context: Context,
  paths: string[],
  options: Options,
  command: Command,
): Promise<ExitCode> {
  const { output } = context;
  const terms = { accept: options.accept, budget: readEuros('--budget', options.budget ?? '0') };
  const suites: Suite[] = [];
  for (const given of paths) suites.push(await readSuite(given));
  const report: Report = { cases: [], flaws: suites.flatMap(({ flaws }) => flaws), costEur: 0 };
  const runAll = async (api = context.api) => {
    for (const suite of suites) await runSuite({ ...context, api }, suite, terms, report);
  };
  if (report.flaws.length === 0) {
    const isServerGiven = command.optsWithGlobals<GlobalOptions>().url ?? process.env.STELLWERK_URL?.trim();
    if (isServerGiven) await runAll();
    else await (await import('./own-instance.ts')).withOwnInstance((line) => output.note(line), runAll);
  }
  const { cases, flaws, costEur } = report;
  const open = cases.filter(({ verdict, accepted }) => verdict !== 'same' && !accepted);
  const ok = flaws.length === 0 && open.length === 0;
  output.printAll([
    ...flaws.flatMap(findingLines),
    ...(cases.length ? summaryLines('case', cases, costEur) : []),
  ]);
  const hasOpen = (verdict: RehearsedRun['verdict']) => open.some((each) => each.verdict === verdict);
  if (hasOpen('changed') && !options.accept)
    output.print('If the new behaviour is meant, run this again with --accept.');
  if (hasOpen('incomplete'))
    output.print(
      'An incomplete case needs --budget to ask a model again, or else a new run: see "save-case".',
    );
  output.document({ ok, costEur, cases, files: flaws });
  return ok ? exitCodes.success : exitCodes.failure;
}

/** As many as one request holds beside the definitions. */
function batchesOf(cases: Suite['cases']): Suite['cases'][] {
  const batches: Suite['cases'][] = [];
  let bytes = 0;
  for (const each of cases) {
    const size = Buffer.byteLength(stringifyJson(each.content));
    const last = batches.at(-1);
    bytes += size;
    if (last && bytes <= limits.caseBytes && last.length < limits.runsPerRehearsal) last.push(each);
    else {
      batches.push([each]);
      bytes = size;
    }
  }
  return batches;
}

async function runSuite(
  context: Context,
  suite: Suite,
  { accept, budget }: { accept?: boolean; budget: number },
  report: Report,
) {
  const { api, output } = context;
  const definitions = {
    workflows: suite.workflows.map(({ definition }) => definition?.value),
    integrations: suite.integrations.map(({ definition }) => ({ ...definition?.value, auth: undefined })),
  };
  for (const batch of batchesOf(suite.cases)) {
    const budgetEur = Number(Math.max(budget - report.costEur, 0).toFixed(6));
    const body = { ...definitions, cases: batch.map(({ content }) => content), accept, budgetEur };
    const rehearsal = await followRehearsal(context, '/rehearsals', body).catch((error: unknown) => {
      report.flaws.push(...flawsIn(error, suite));
    });
    if (!rehearsal) return;
    await api.send('DELETE', route`/rehearsals/${rehearsal.id}`);
    report.costEur += rehearsal.costEur;
    for (const [index, { file }] of batch.entries()) {
      const found = rehearsal.items[index];
      if (!found) throw new Error(`The server gave no result for ${file}.`);
      const { case: renewed, ...item } = found;
      // A model that was asked again may have said the same. Its new turn spares asking next time.
      const accepted = renewed !== undefined && (item.verdict !== 'same' || item.turns.asked > 0);
      if (accepted) {
        await writeFile(file, caseText(renewed)).catch((error: unknown) => {
          throw fileFailure(file, error);
        });
      }
      output.printAll([...itemLines(file, item), ...(accepted ? [styled('green', '  Accepted.')] : [])]);
      report.cases.push({ file, ...item, accepted });
    }
  }
}

/** Puts the problems of a definition that the server could not compile at their lines. */
function flawsIn(error: unknown, suite: Suite): Findings[] {
  const problems = hasStatus(error, 422) ? (error.details.problems ?? []) : [];
  const flaws = (['workflows', 'integrations'] as const).flatMap((kind) =>
    suite[kind].flatMap((source, index) => {
      const place = `${kind}[${index}]`;
      const own = problems
        .filter(({ path }) => path.startsWith(place))
        .map(({ path, message }) => ({ path: path.slice(place.length + 1), message }));
      return own.length ? findingsOf(source, own) : [];
    }),
  );
  if (flaws.length === 0) throw error;
  return flaws;
}
