import { didYouMean, type Issue } from '../schemas/check.ts';
import { dialectOf, loginOf, type Dialect } from '../schemas/definitions/database.ts';
import type { SqlIntegration, SqlIntegrationView } from '../schemas/definitions/integration.ts';
import { parseStatement } from '../schemas/definitions/sql-statement.ts';
import type { ToolContract } from '../schemas/definitions/tools.ts';
import type { JsonObject } from '../schemas/json.ts';
import { de, en, phrase } from '../schemas/phrase.ts';
import type { Path } from '../schemas/problems.ts';
import { listOf, objectOf, textOf } from './outline/loose.ts';
import { titlesOf } from './tool-titles.ts';

export function contractsOfStatements(integration: SqlIntegration | SqlIntegrationView): ToolContract[] {
  const { key, database, hosting, tools } = integration;
  const address = 'url' in database ? loginOf(database.url).address : database.address;
  const dialect = dialectOf(address);
  return Object.entries(tools).map(([name, tool]) => ({
    name: `${key}.${name}`,
    ...titlesOf(tool, integration),
    description: tool.description ?? tool.sql,
    input: inputOfStatement({ sql: tool.sql, input: tool.input ?? {} }, dialect),
    readOnly: tool.readOnly,
    destinations: tool.destinations ?? [],
    ...(tool.destinations?.length === 0 && { hasNoDestinations: true }),
    recovery: dialect === 'postgres' || tool.lookup ? 'lookup' : 'ask',
    hosting,
    external: true,
    timeoutSeconds: tool.timeoutSeconds,
    endpoint: { type: 'sql', integration: key, address, sql: tool.sql },
    ...(tool.lookup && { lookup: { ...tool.lookup, tool: `${key}.${tool.lookup.tool}` } }),
  }));
}

/** A parameter that `input` does not describe is required, and may have any type. */
export function inputOfStatement({ sql, input }: JsonObject, dialect: Dialect = 'postgres'): JsonObject {
  const schema = objectOf(input);
  const statement = parseStatement(textOf(sql) ?? '', dialect);
  if ('problem' in statement) return { ...schema, type: 'object' };
  const declared = objectOf(schema.properties);
  const added = statement.names.filter((name) => !Object.hasOwn(declared, name));
  const required = [...new Set([...listOf(schema.required), ...added])];
  return {
    ...schema,
    type: 'object',
    properties: { ...Object.fromEntries(statement.names.map((name) => [name, {}])), ...declared },
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

export function* checkStatement(tool: JsonObject, dialect: Dialect | undefined, path: Path): Iterable<Issue> {
  const sql = textOf(tool.sql);
  // What is missing has been reported with the shape.
  if (!sql || !dialect) return;
  const statement = parseStatement(sql, dialect);
  if ('problem' in statement) {
    yield { path: [...path, 'sql'], message: statement.problem };
    return;
  }
  for (const name of Object.keys(objectOf(objectOf(tool.input).properties))) {
    if (statement.names.includes(name)) continue;
    const remedy = didYouMean(
      name,
      statement.names,
      phrase(
        `Write :${name} there, or remove it here`,
        `Schreiben Sie dort :${name} oder entfernen Sie es hier`,
      ),
    );
    yield {
      path: [...path, 'input', 'properties', name],
      message: phrase(
        `is not in the statement. ${en(remedy)}`,
        `kommt in der Anweisung nicht vor. ${de(remedy)}`,
      ),
    };
  }
  if (dialect === 'postgres' && tool.readOnly !== true && tool.lookup !== undefined) {
    const message = phrase(
      'is not needed, since PostgreSQL says whether a write was committed. Remove it',
      'ist unnötig, da PostgreSQL sagt, ob ein Schreibzugriff festgeschrieben wurde. Entfernen Sie es',
    );
    yield { path: [...path, 'lookup'], message };
  }
}
