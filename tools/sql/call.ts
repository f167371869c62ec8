import { loginOf } from '../../schemas/definitions/database.ts';
import type { SqlEndpoint, ToolContract } from '../../schemas/definitions/tools.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { ToolFault } from '../faults.ts';
import type { WriteTrace } from '../service.ts';
import type { PreparedCall, ToolContext } from '../tool.ts';
import type { Target } from './link.ts';
import { bindStatement } from './parameters.ts';

// Each driver is loaded on first use, so that a Stellwerk without a database does not pay for it.

export async function prepareSqlCall(
  tool: ToolContract,
  { sql }: SqlEndpoint,
  input: JsonObject,
  context: ToolContext,
): Promise<PreparedCall> {
  const target = targetOf(context);
  const statement = bindStatement(sql, target.dialect, input);
  const { prepareRead, prepareWrite } =
    target.dialect === 'postgres' ? await import('./postgres/calls.ts') : await import('./mysql/calls.ts');
  const effect = await (tool.readOnly
    ? prepareRead(target, statement)
    : prepareWrite(target, statement, context.remember));
  return { abandon: () => effect.abandon(), send: async () => answerWith(await effect.send(), tool) };
}

/** Only for PostgreSQL. Undefined if it cannot tell what became of the write. */
export async function lookUpSqlWrite(
  tool: ToolContract,
  context: ToolContext & WriteTrace,
): Promise<ToolAnswer | 'rolled_back' | undefined> {
  const { findOutcome } = await import('./postgres/outcome.ts');
  const outcome = await findOutcome(targetOf(context), context);
  return typeof outcome === 'object' ? answerWith(outcome.result, tool) : outcome;
}

function targetOf({ database, http, timeoutMs }: ToolContext): Target {
  if (!database)
    throw new ToolFault(
      'refused',
      phrase('its integration has no database', 'Die Integration hat keine Datenbank'),
    );
  return { ...loginOf(database.url), certificate: database.certificate, http, timeoutMs };
}

function answerWith(result: unknown, { name }: ToolContract): ToolAnswer {
  return { body: stringifyJson(result), isJson: true, origins: [name] };
}
