import { z } from 'zod';
import { checkShape } from '../schemas/check.ts';
import type { EventContract, ToolContract } from '../schemas/definitions/tools.ts';
import { stringifyJson, type JsonObject } from '../schemas/json.ts';
import { en, mapPhrase } from '../schemas/phrase.ts';
import { describeProblems } from '../schemas/problems.ts';
import type { ToolAnswer } from '../schemas/runs/answers.ts';
import { withoutSecrets } from '../schemas/secrets.ts';
import { AnswerLost, reword, ToolFault } from './faults.ts';
import type { Account, Effect, Service, ServiceTool, WriteTrace } from './service.ts';
import type { PreparedCall, ToolContext } from './tool.ts';

export function jsonSchemaOf(shape: z.ZodType): JsonObject {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io: 'input' });
  return schema as JsonObject;
}

export function parseInput<S extends z.ZodType>(shape: S, input: JsonObject): z.output<S> {
  const checked = checkShape(shape, input);
  if (!checked.ok) throw new ToolFault('refused', describeProblems(checked.problems));
  return checked.value;
}

export function contractsOfService({ key, hosting, connect, tools }: Service): ToolContract[] {
  return Object.entries(tools).map(([name, tool]) => ({
    name: `${key}.${name}`,
    description: en(tool.description),
    input: jsonSchemaOf(tool.input),
    readOnly: 'read' in tool,
    destinations: 'read' in tool ? [] : tool.destinations,
    recovery: 'read' in tool ? 'repeat' : tool.recovery,
    hosting: hosting === 'eu' ? 'eu' : 'worldwide',
    external: true,
    timeoutSeconds: tool.timeoutSeconds ?? 30,
    endpoint: { type: 'service', service: key },
    ...(connect && { connection: key }),
  }));
}

export function eventsOfService({ key, hosting, connect, events = {} }: Service) {
  return Object.entries(events).map(([name, event]) => {
    const contract: EventContract = {
      name: `${key}.${name}`,
      description: en(event.description),
      input: jsonSchemaOf(event.input),
      output: jsonSchemaOf(event.output),
      hosting: hosting === 'eu' ? 'eu' : 'worldwide',
      ...(connect && { connection: key }),
    };
    return { service: key, event, contract };
  });
}

/** Runs a service's code, and takes the account's secrets out of its faults. */
export async function discreetly<T>({ secrets }: Account, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ToolFault || error instanceof AnswerLost)
      reword(
        error,
        mapPhrase(error.phrase, (text) => withoutSecrets(text, secrets)),
      );
    throw error;
  }
}

function answerWith(result: unknown, { name }: ToolContract, { secrets }: Account): ToolAnswer {
  return { body: withoutSecrets(stringifyJson(result), secrets), isJson: true, origins: [name] };
}

export async function prepareServiceCall(
  contract: ToolContract,
  tool: ServiceTool,
  raw: JsonObject,
  context: ToolContext,
): Promise<PreparedCall> {
  const input = parseInput(tool.input, raw);
  const { account } = context;
  const effect: Effect =
    'read' in tool
      ? { send: () => tool.read(input, context), abandon: () => undefined }
      : await discreetly(account, () => tool.prepare(input, context));
  return {
    abandon: () => effect.abandon(),
    async send() {
      try {
        return answerWith(await discreetly(account, () => effect.send()), contract, account);
      } catch (error) {
        if (!(error instanceof AnswerLost)) throw error;
        return { ...answerWith(null, contract, account), lost: error.phrase };
      }
    },
  };
}

/** Undefined if the service does not show the write. */
export async function lookUpServiceWrite(
  contract: ToolContract,
  tool: ServiceTool,
  raw: JsonObject,
  context: ToolContext & WriteTrace,
): Promise<ToolAnswer | undefined> {
  if ('read' in tool) return undefined;
  const input = parseInput(tool.input, raw);
  const found = await discreetly(context.account, async () => tool.lookUp?.(input, context));
  return found === undefined ? undefined : answerWith(found, contract, context.account);
}
