import { TriedTemplate } from '../../schemas/definitions/tried-template.ts';
import { en } from '../../schemas/phrase.ts';
import type { Context } from '../context.ts';
import { exitCodes, type ExitCode } from '../failure.ts';
import { showValue } from '../terminal/values.ts';

export async function tryTemplate(
  { api, output }: Context,
  run: string,
  template: string,
  { step, timezone, locale }: { step?: string; timezone?: string; locale?: string },
): Promise<ExitCode> {
  const body = { run, template, step, timezone, locale };
  const tried = await api.call('POST', '/try-template', TriedTemplate, { body });
  if (tried.error !== undefined) output.print(en(tried.error));
  else output.print(tried.value === undefined ? 'No value' : showValue(tried.value));
  if (tried.overwritten.length > 0)
    output.note(`The run has since overwritten ${tried.overwritten.join(', ')}.`);
  output.document(tried);
  return tried.error === undefined ? exitCodes.success : exitCodes.failure;
}
