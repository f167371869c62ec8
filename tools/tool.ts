import { z } from 'zod';
import { checkShape } from '../schemas/check.ts';
import type { Auth } from '../schemas/definitions/integration.ts';
import type { ToolContract } from '../schemas/definitions/tools.ts';
import { stringifyJson, type Json, type JsonObject } from '../schemas/json.ts';
import { describeProblems } from '../schemas/problems.ts';
import type { ToolAnswer } from '../schemas/runs/answers.ts';
import { ToolFault } from './faults.ts';
import type { GuardedClient } from './http/client.ts';
import type { RecordTables } from './records/tables.ts';

/** All that a tool can reach. It is made for one call. */
export interface ToolContext {
  http: GuardedClient;
  auth: Auth;
  records: RecordTables;
  /** Opens a file of the calling run, given whole or by its id. Undefined for any other value. */
  openFile: (value: unknown) => Promise<{ name: string; type: string; bytes: Buffer } | undefined>;
  /** The same for every repeat of one write. Empty for a read. */
  idempotencyKey: string;
}

/** A call that is ready but has sent nothing, so that a write can be claimed at the last moment. */
export interface PreparedCall {
  send(): Promise<ToolAnswer>;
  abandon(): void;
}

export interface BuiltinTool {
  contract: ToolContract;
  prepare(input: JsonObject, context: ToolContext): PreparedCall;
}

interface BuiltinDefinition<S extends z.ZodType> {
  name: string;
  description: string;
  input: S;
  /** A writing tool must make use of `idempotencyKey`, since it is repeated after a crash. */
  readOnly: boolean;
  external?: boolean;
  timeoutSeconds?: number;
  run: (input: z.output<S>, context: ToolContext) => Promise<{ result: Json; origins: string[] }>;
}

export function defineBuiltin<S extends z.ZodType>(tool: BuiltinDefinition<S>): BuiltinTool {
  const { name, description, readOnly, external = false, timeoutSeconds = 10 } = tool;
  const { $schema, ...input } = z.toJSONSchema(tool.input, { io: 'input' });
  return {
    contract: {
      name,
      description,
      input: input as JsonObject,
      readOnly,
      destinations: [],
      recovery: 'repeat',
      hosting: 'eu',
      external,
      timeoutSeconds,
      endpoint: { type: 'builtin' },
    },
    prepare(raw, context) {
      const checked = checkShape(tool.input, raw);
      if (!checked.ok) throw new ToolFault('refused', describeProblems(checked.problems));
      return {
        abandon: () => undefined,
        async send() {
          const { result, origins } = await tool.run(checked.value, context);
          return { body: stringifyJson(result), isJson: true, origins };
        },
      };
    },
  };
}
