import type { z } from 'zod';
import type { Database } from '../schemas/definitions/database.ts';
import type { Auth } from '../schemas/definitions/integration.ts';
import type { McpReview } from '../schemas/definitions/mcp.ts';
import type { ToolContract } from '../schemas/definitions/tools.ts';
import { stringifyJson, type Json, type JsonObject } from '../schemas/json.ts';
import { en, type Phrase } from '../schemas/phrase.ts';
import type { ToolAnswer } from '../schemas/runs/answers.ts';
import type { AcceptedEvent, EventRequest } from '../schemas/runs/sent-events.ts';
import type { Reading } from './files/reading/reading.ts';
import type { RecordTables } from './records/tables.ts';
import { jsonSchemaOf, parseInput } from './service-calls.ts';
import type { WriteContext } from './service.ts';

/** All that a tool can reach. It is made for one call. A read's `idempotencyKey` is empty. */
export interface ToolContext extends WriteContext {
  /** Of an HTTP integration or an MCP server. */
  auth: Auth;
  /** The token in `auth` was fetched by Stellwerk, which fetches another if the service turns it away. */
  renewsToken?: boolean;
  /** Renders a template of the tool's own over these values. Undefined if it has no value. */
  render: (template: Json, values: JsonObject) => Promise<Json | undefined>;
  /** False once the run has been cancelled, or has left the step. */
  isStillWanted: () => Promise<boolean>;
  /** Of an SQL integration. */
  database?: Database;
  /** Judges an MCP tool as its server has just described it, if at all. Throws if it may not be called. */
  admitMcpTool?: (definition?: JsonObject) => Promise<{ definition: JsonObject; review?: McpReview }>;
  /** The workflow's. */
  locale: string;
  records: RecordTables;
  /** Reads a file that `openFile` would open. Its pages go through OCR only once, whoever reads them. */
  readFile: (value: unknown, encoding?: string) => Promise<{ name: string; reading: Reading } | undefined>;
  /** Sends it for the run's owner. A write that is repeated sends no second event. */
  sendEvent: (event: EventRequest) => Promise<AcceptedEvent>;
}

/** A call that is ready but has sent nothing, so that a write can be claimed at the last moment. */
export interface PreparedCall {
  send(): Promise<ToolAnswer>;
  abandon(): void;
}

export interface BuiltinTool {
  description: Phrase;
  input: z.ZodType;
  contract: ToolContract;
  prepare(input: JsonObject, context: ToolContext): PreparedCall;
}

interface BuiltinDefinition<S extends z.ZodType> {
  name: string;
  description: Phrase;
  input: S;
  /** A writing tool must make use of `idempotencyKey`, since it is repeated after a crash. */
  readOnly: boolean;
  external?: boolean;
  timeoutSeconds?: number;
  run: (input: z.output<S>, context: ToolContext) => Promise<{ result: Json; origins: string[] }>;
}

export function defineBuiltin<S extends z.ZodType>(tool: BuiltinDefinition<S>): BuiltinTool {
  const { name, description, readOnly, external = false, timeoutSeconds = 10 } = tool;
  return {
    description,
    input: tool.input,
    contract: {
      name,
      description: en(description),
      input: jsonSchemaOf(tool.input),
      readOnly,
      destinations: [],
      recovery: 'repeat',
      hosting: 'eu',
      external,
      timeoutSeconds,
      endpoint: { type: 'builtin' },
    },
    prepare(raw, context) {
      const input = parseInput(tool.input, raw);
      return {
        abandon: () => undefined,
        async send() {
          const { result, origins } = await tool.run(input, context);
          return { body: stringifyJson(result), isJson: true, origins };
        },
      };
    },
  };
}
