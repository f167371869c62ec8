import { listOf, objectOf } from '../../compiler/outline/loose.ts';
import { TriedCode } from '../../schemas/definitions/code.ts';
import { en } from '../../schemas/phrase.ts';
import { readInputOption } from '../arguments.ts';
import type { Context } from '../context.ts';
import { findingLines, findingsOf } from '../definitions/findings.ts';
import { readSources } from '../definitions/sources.ts';
import { exitCodes, Failure, type ExitCode } from '../failure.ts';
import { render, styled } from '../terminal/text.ts';
import { layOut, nameOf, showValue } from '../terminal/values.ts';

async function findStep(file: string, id: string) {
  const sources = await readSources([file]);
  for (const { definition } of sources) {
    const { steps, timezone, locale } = definition?.value ?? {};
    const step = listOf(steps)
      .map(objectOf)
      .find((each) => each.id === id && each.kind === 'code');
    if (step) return { step, timezone, locale };
  }
  const [cause] = sources.flatMap((source) => findingLines(findingsOf(source)));
  throw new Failure(cause ? render(cause) : `"${file}" has no code step "${id}".`);
}

export async function tryCode(
  { api, output }: Context,
  file: string,
  id: string,
  { run, values }: { run?: string; values?: string },
): Promise<ExitCode> {
  const body = { ...(await findStep(file, id)), run, values: await readInputOption(values, '--values') };
  const tried = await api.call('POST', '/try-code', TriedCode, { body });
  const rows = Object.entries(tried.fields).map(([name, field]) => ({
    label: nameOf(name),
    text: 'value' in field ? showValue(field.value) : 'No value',
  }));
  output.printAll([...tried.logs.map((line) => styled('dim', line)), ...layOut(rows, output.columns)]);
  if (tried.overwritten.length > 0)
    output.note(
      `The run has since overwritten ${tried.overwritten.join(', ')}. Give the earlier value with --values.`,
    );
  if (tried.error) output.print(en(tried.error.message));
  output.document(tried);
  return tried.error ? exitCodes.failure : exitCodes.success;
}
