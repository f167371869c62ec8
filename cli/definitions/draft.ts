import { existsSync } from 'node:fs';
import { structuredPatch } from 'diff';
import { route } from '../../client/api.ts';
import { describeEuros, toMicro } from '../../schemas/credit/euros.ts';
import { Proposal } from '../../schemas/definitions/proposals.ts';
import { Draft, noRevision } from '../../schemas/definitions/publishing.ts';
import { limits } from '../../schemas/limits.ts';
import { en } from '../../schemas/phrase.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, ignoring, type ExitCode } from '../failure.ts';
import { readText, writeNew } from '../local-files.ts';
import { describeProblem } from '../problems.ts';
import { counted, styled, wrap, type Line } from '../terminal/text.ts';

interface Options {
  from?: string;
  out?: string;
  save?: boolean;
  model?: string;
}

function differenceLines(before: string, after: string): Line[] {
  const { hunks } = structuredPatch('', '', before, after);
  if (hunks.length === 0) return ['Nothing has changed.'];
  const coloured = (line: string) =>
    line.startsWith('+') ? styled('green', line) : line.startsWith('-') ? styled('red', line) : line;
  return hunks.flatMap(({ newStart, lines }) => [
    styled('dim', `@@ line ${newStart}`),
    ...lines.filter((line) => !line.startsWith('\\')).map(coloured),
  ]);
}

function remarkLines({ output }: Context, proposal: Proposal): Line[] {
  const { note, cautions, problems, warnings, stopped, model, repairs, costEur } = proposal;
  const words = note
    ? `The model says: ${note}`.split('\n').flatMap((line) => wrap(line, output.columns))
    : [];
  return [
    ...(note ? ['', ...words] : []),
    '',
    ...cautions.map(({ step, message }) => [
      styled('yellow', 'Caution: '),
      step ? `step ${step}: ` : '',
      en(message),
    ]),
    ...problems.map((problem) => [styled('red', 'Problem: '), describeProblem(problem)]),
    ...warnings.map((warning) => [styled('yellow', 'Warning: '), describeProblem(warning)]),
    ...(stopped ? [`The repairs ended early: ${en(stopped)}.`] : []),
    styled('dim', `By ${model}, with ${counted(repairs, 'repair')}, for ${describeEuros(toMicro(costEur))}.`),
    styled('dim', 'Its quality is unmeasured, so read it before you publish it.'),
  ];
}

async function wantsSaving({ prompter }: Context, { save, out }: Options): Promise<boolean> {
  if (save || out !== undefined || !prompter) return save === true;
  await prompter.discardTypeahead();
  const answer = await prompter.ask('Save it as the draft? [y/N] ');
  prompter.release();
  return /^y(es)?$/i.test(answer ?? '');
}

export async function draft(
  context: Context,
  key: string,
  words: string[],
  options: Options,
): Promise<ExitCode> {
  const { api, output, command } = context;
  const { from, out, model } = options;
  // Before the model is paid.
  if (out !== undefined && existsSync(out)) throw new Failure(`"${out}" exists already. Name a new file.`);
  const path = route`/workflows/${key}`;
  const saved = await api.get(path, Draft).catch(ignoring(404));
  const source = from === undefined ? saved?.source : await readText(from, limits.definitionBytes);
  output.progress('… The model is writing');
  const proposal = await api
    .call('POST', `${path}/proposals`, Proposal, {
      body: { description: words.join(' '), source, model },
      signal: AbortSignal.timeout((limits.proposalSeconds + 15) * 1000),
    })
    .finally(() => output.clearProgress());

  if (proposal.before === undefined) output.source(proposal.source);
  else output.printAll(differenceLines(proposal.before, proposal.source));
  output.printAll(remarkLines(context, proposal));
  if (out !== undefined) {
    await writeNew(out, proposal.source);
    output.print(`Wrote ${out}. To publish and install it: ${command('apply FILE')}`);
  }
  const isSaved = await wantsSaving(context, options);
  if (isSaved) {
    await api.call('PUT', path, Draft, {
      body: proposal.source,
      query: { revision: saved?.revision ?? noRevision },
    });
    output.print(`Saved as the draft, and not published. Open it at ${api.url}/app${path}/edit`);
  } else if (out === undefined)
    output.print('Nothing was saved. --save keeps it as the draft, and --out in a file.');
  output.document({ ...proposal, saved: isSaved });
  return proposal.problems.length ? exitCodes.failure : exitCodes.success;
}
