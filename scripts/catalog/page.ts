import type { EventContract, ToolContract } from '../../schemas/definitions/tools.ts';
import { en } from '../../schemas/phrase.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { makesFile } from '../../schemas/written-files.ts';
import { catalogWith, findEvent, findService, findServiceTool } from '../../tools/catalog.ts';
import { jsonSchemaOf } from '../../tools/service-calls.ts';
import { usualPollSeconds, type Service } from '../../tools/service.ts';
import { code, schemaTable } from './schema-table.ts';

const introduction = `# Catalog

The built-in tools and events. \`npm run catalog\` writes this page from their definitions.

A name with \`?\` may be left out. A write waits for approval unless its step says otherwise. Its destinations are
the parameters that [a stranger must not choose](workflows.md#external-values), and its recovery is how
[an unknown outcome](guarantees.md#writes) is settled. [Documents](documents.md) has more on \`files\`, and [Tools](tools.md) on \`records\`.`;

const recoveries = {
  repeat: 'a safe repeat',
  lookup: 'a lookup, else a person',
  ask: 'a person',
};
const hostings = { eu: 'in the EU', worldwide: 'worldwide', connection: 'where each connection says' };

const keyOf = ({ name }: { name: string }) => name.slice(0, name.indexOf('.'));

function describeService({ name, hosting, connect }: Service): string[] {
  const ways = [connect?.oauth && 'OAuth', connect?.key && 'these fields'].filter(Boolean).join(' or ');
  const scopes = connect?.oauth?.scopes.map(code).join(', ');
  return [
    `${en(name)}, hosted ${hostings[hosting]}. ${ways ? `[Connect](connections.md) with ${ways}.` : 'It needs no connection.'}`,
    connect?.key ? schemaTable('Field', jsonSchemaOf(connect.key.fields)) : '',
    scopes ? `OAuth scopes: ${scopes}.` : '',
  ];
}

function describeTool(tool: ToolContract): string[] {
  const { name, description, input, readOnly, destinations, recovery } = tool;
  const result = findServiceTool(tool)?.result;
  const effect = readOnly
    ? `${makesFile(tool) ? 'Changes nothing outside the run' : 'Reads'}.`
    : `Writes. Destinations: ${destinations.map(code).join(', ') || 'none'}. Recovery: ${recoveries[recovery]}.`;
  return [
    `### ${name}`,
    description,
    schemaTable('Input', input),
    effect + (result ? ` Result: ${withoutPeriod(result.replace(/^\{.*\}/, code))}.` : ''),
  ];
}

function describeEvent({ name, description, input, output }: EventContract): string[] {
  return [
    `### ${name}`,
    description,
    `An [event](triggers.md#integration-triggers), polled every ${findEvent(name)?.event.pollSeconds ?? usualPollSeconds} s.`,
    schemaTable('Input', input),
    schemaTable('In `event`', output),
  ];
}

export function catalogPage(): string {
  const catalog = catalogWith([]);
  const [tools, events] = [[...catalog.values()], [...(catalog.events?.values() ?? [])]];
  const keys = [...new Set([...tools, ...events].map(keyOf))].sort();
  const sections = keys.flatMap((key) => {
    const service = findService(key);
    return [
      `## ${key}`,
      ...(service ? describeService(service) : []),
      ...tools.filter((tool) => keyOf(tool) === key).flatMap(describeTool),
      ...events.filter((event) => keyOf(event) === key).flatMap(describeEvent),
    ];
  });
  const contents = keys.map((key) => `[${key}](#${key})`).join(' · ');
  return `${[introduction, contents, ...sections].filter(Boolean).join('\n\n')}\n`;
}
