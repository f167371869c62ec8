import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { route } from '../../client/api.ts';
import { Case } from '../../schemas/rehearsals/recording.ts';
import { codeOf } from '../../workers/embedded/errors.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, wrongUsage, type ExitCode } from '../failure.ts';
import { fileFailure } from '../local-files.ts';
import { unknownRun } from '../runs/describe.ts';
import { casesFolder, caseText } from './case-file.ts';

export async function saveCase(
  context: Context,
  id: string,
  folder: string,
  { name }: { name?: string },
): Promise<ExitCode> {
  if (name !== undefined && !/^[\p{L}\p{N}_-]{1,100}$/u.test(name))
    throw wrongUsage('--name takes letters, digits, "-" and "_", such as over-the-limit.');
  const content = await context.api.get(route`/runs/${id}/case`, Case).catch(unknownRun(context));
  const place = path.basename(path.resolve(folder)) === casesFolder ? folder : path.join(folder, casesFolder);
  const file = path.join(place, `${content.workflow}.${name ?? content.number}.yaml`);
  try {
    await mkdir(place, { recursive: true });
    await writeFile(file, caseText(content), { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw fileFailure(file, error);
    throw new Failure(`"${file}" exists. Delete it, or choose another --name.`);
  }
  context.output.print(`Saved ${file}.`, "It holds the run's business data. Read it before you commit it.");
  context.output.document({ file });
  return exitCodes.success;
}
