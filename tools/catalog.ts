import type { Catalog, EventContract, ToolContract } from '../schemas/definitions/tools.ts';
import { formSchemaOf } from '../schemas/hints.ts';
import { own, type JsonObject } from '../schemas/json.ts';
import { inLanguage, phrase, type Language } from '../schemas/phrase.ts';
import { parameterLabels } from '../schemas/waits/parameter-labels.ts';
import { calendar } from './calendar/service.ts';
import { drive } from './drive/service.ts';
import { eventTools } from './events/tools.ts';
import { ToolFault } from './faults.ts';
import { fileTools } from './files/tools.ts';
import { writeFile } from './files/writing/tool.ts';
import { gmail } from './gmail/service.ts';
import { prepareHttpCall } from './http/tool.ts';
import { invoiceTools } from './invoices/tools.ts';
import { mail } from './mail/service.ts';
import { prepareMcpCall } from './mcp/call.ts';
import { onedrive } from './onedrive/service.ts';
import { outlookCalendar } from './outlook-calendar/service.ts';
import { outlook } from './outlook/service.ts';
import { pipedrive } from './pipedrive/service.ts';
import { recordTools } from './records/tools.ts';
import { contractsOfService, eventsOfService, prepareServiceCall } from './service-calls.ts';
import type { Service, ServiceTool } from './service.ts';
import { sheets } from './sheets/service.ts';
import { slack } from './slack/service.ts';
import { prepareSqlCall } from './sql/call.ts';
import { tavily } from './tavily/service.ts';
import type { PreparedCall, ToolContext } from './tool.ts';
import { web } from './web/service.ts';

// prettier-ignore
export const builtinServices: readonly Service[] = [
  mail,
  pipedrive,
  slack,
  tavily,
  web,
  gmail,
  calendar,
  drive,
  sheets,
  outlook,
  outlookCalendar,
  onedrive,
];

const builtins = [...recordTools, ...fileTools, writeFile, ...invoiceTools, ...eventTools];

const builtinContracts: readonly ToolContract[] = [
  ...builtins.map(({ contract }) => contract),
  ...builtinServices.flatMap(contractsOfService),
];

const builtinEvents = builtinServices.flatMap(eventsOfService);

const keyOf = ({ name }: ToolContract) => name.slice(0, name.indexOf('.'));

/** The built-in tools and these. An integration or MCP server with the key of built-in tools hides all of those. */
export function catalogWith(added: readonly ToolContract[]): Catalog {
  const taken = new Set(added.map(keyOf));
  const tools = [...builtinContracts.filter((tool) => !taken.has(keyOf(tool))), ...added];
  const events = new Map(builtinEvents.map(({ contract }) => [contract.name, contract]));
  return Object.assign(new Map(tools.map((tool) => [tool.name, tool])), { events });
}

export function findEvent(name: string) {
  return builtinEvents.find(({ contract }) => contract.name === name);
}

export function findService(key: string): Service | undefined {
  return builtinServices.find((service) => service.key === key);
}

export function findServiceTool({ name, endpoint }: ToolContract): ServiceTool | undefined {
  const service = endpoint.type === 'service' ? findService(endpoint.service) : undefined;
  return service && own(service.tools, name.slice(service.key.length + 1));
}

function findBuiltin({ name, endpoint }: ToolContract) {
  return endpoint.type === 'builtin' ? builtins.find(({ contract }) => contract.name === name) : undefined;
}

/** A tool as the app shows it. A workspace's own tool stays in its author's words. Never for a plan or a model. */
export function showTool(contract: ToolContract, language: Language): ToolContract {
  const tool = findServiceTool(contract) ?? findBuiltin(contract);
  return tool ? { ...contract, ...textsOf(tool, language) } : contract;
}

export function showEvent(contract: EventContract, language: Language): EventContract {
  const event = findEvent(contract.name)?.event;
  return event ? { ...contract, ...textsOf(event, language) } : contract;
}

function textsOf({ description, input }: Pick<ServiceTool, 'description' | 'input'>, language: Language) {
  return {
    description: inLanguage(description, language),
    input: formSchemaOf(input, language, (name) => own(parameterLabels, name)),
  };
}

/** Throws a `ToolFault`, before anything is sent, if the call cannot be made. */
export async function prepareCall(
  tool: ToolContract,
  input: JsonObject,
  context: ToolContext,
): Promise<PreparedCall> {
  if (tool.endpoint.type === 'http') return prepareHttpCall(tool, tool.endpoint, input, context);
  if (tool.endpoint.type === 'sql') return prepareSqlCall(tool, tool.endpoint, input, context);
  if (tool.endpoint.type === 'mcp') return prepareMcpCall(tool, tool.endpoint, input, context);
  const ofService = findServiceTool(tool);
  if (ofService) return prepareServiceCall(tool, ofService, input, context);
  const builtin = builtins.find(({ contract }) => contract.name === tool.name);
  if (!builtin)
    throw new ToolFault(
      'refused',
      phrase(
        `this Stellwerk has no built-in tool "${tool.name}"`,
        `Dieses Stellwerk hat kein eingebautes Werkzeug „${tool.name}“`,
      ),
    );
  return builtin.prepare(input, context);
}
