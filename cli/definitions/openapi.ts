import { importOperations, tooLarge } from '../../compiler/openapi/import.ts';
import { listOperations } from '../../compiler/openapi/list.ts';
import { readSpecification } from '../../compiler/openapi/specification.ts';
import { checkShape, type Checked } from '../../schemas/check.ts';
import { Imported, ImportOptions, OperationList, type Remark } from '../../schemas/definitions/openapi.ts';
import { limits } from '../../schemas/limits.ts';
import { localize } from '../../schemas/localize.ts';
import { en } from '../../schemas/phrase.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, type ExitCode } from '../failure.ts';
import { readText, writeNew } from '../local-files.ts';
import { counted, styled, table, type Line } from '../terminal/text.ts';
import { withPlaceholders } from './secrets.ts';
import { yamlOf } from './yaml.ts';
import { inEnglish } from '../problems.ts';

type Options = Partial<Omit<ImportOptions, 'operation'>> & { out?: string };

export async function openapi(
  context: Context,
  file: string,
  operation: string[],
  given: Options,
): Promise<ExitCode> {
  const { output } = context;
  const { out, ...options } = given;
  const text = await readText(file, limits.specificationBytes);
  const specification = valueOf(readSpecification(text), `"${file}" cannot be read.`);
  if (operation.length === 0 && Object.keys(given).length === 0)
    return list(context, listOperations(specification));

  const failed = 'Nothing was imported.';
  const picks = valueOf(checkShape(ImportOptions, { ...options, operation }), failed);
  const imported = valueOf(importOperations(specification, picks), failed);
  const { notes, leftOut } = imported;
  const integration = withPlaceholders(imported.integration);
  const yaml = yamlOf(integration);
  if (Buffer.byteLength(yaml) > limits.definitionBytes) throw new Failure(`${en(tooLarge)}.`);
  if (out === undefined) output.source(yaml);
  else {
    await writeNew(out, yaml);
    const tools = counted(Object.keys(imported.integration.tools).length, 'tool');
    output.print(
      `${out}: integration ${picks.key} with ${tools}. Read it, then: ${context.command(`apply ${out}`)}`,
    );
  }
  if (!output.json) {
    for (const note of notes) output.note(remarkLine('Note', note));
    for (const remark of leftOut) output.note(remarkLine('Left out', remark));
  }
  output.document({ ...localize(Imported, imported, 'en'), integration });
  return leftOut.length ? exitCodes.failure : exitCodes.success;
}

function list({ output, command }: Context, listed: OperationList): ExitCode {
  const { operations, notes } = listed;
  const rows = operations.map(({ name, method, path, tags }) => [name, `${method} ${path}`, tags.join(', ')]);
  output.printAll([
    ...table(['Operation', 'Request', 'Tags'], rows),
    ...notes.map((note) => remarkLine('Note', note)),
    ...operations.flatMap(({ name, unsupported }) =>
      unsupported ? [remarkLine('Unsupported', { operation: name, message: unsupported })] : [],
    ),
    `${counted(operations.length, 'operation')}. To import some: ${command('openapi FILE OPERATION… --key KEY')}`,
  ]);
  output.document(localize(OperationList, listed, 'en'));
  return exitCodes.success;
}

function remarkLine(kind: string, { operation, message }: Remark): Line {
  return [styled('yellow', `${kind}: `), operation ? `${operation}: ` : '', en(message)];
}

function valueOf<T>(checked: Checked<T>, failed: string): T {
  if (checked.ok) return checked.value;
  const problems = checked.problems.map((problem) => ({
    ...inEnglish(problem),
    path: problem.line
      ? `line ${problem.line}`
      : problem.path.replace(/^(key|tag|security)$/, '--$1').replace(/^baseUrl$/, '--base-url'),
  }));
  throw new Failure(failed, { problems });
}
