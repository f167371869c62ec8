import { z } from 'zod';
import { schemaOfField, schemaOfFields } from '../../compiler/json-schema/parameters.ts';
import { holdsFiles, type Field } from '../../schemas/definitions/fields.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import {
  FollowRequest,
  followTool,
  InlineFile,
  RequestId,
  requestIdParameter,
  RunReport,
} from '../../schemas/runs/mcp-serving.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { listOffers, type Offer } from './offers.ts';

export const instructions =
  `Each tool but ${followTool} starts a workflow, which goes on without this connection. Follow its run with ${followTool}, ` +
  'and never start it again because it has not ended. Approvals and questions are for people: give the person the link.';

function jsonSchemaOf(schema: z.ZodType): JsonObject {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest as JsonObject;
}

const outputSchema = jsonSchemaOf(RunReport);
const fileSchema = jsonSchemaOf(InlineFile);
const requestIdSchema = jsonSchemaOf(RequestId);

function parameterOf(field: Field): JsonObject {
  if (!holdsFiles(field)) return schemaOfField(field);
  const description = [field.label, field.description].filter(Boolean).join(' ');
  const list = { type: 'array', items: fileSchema, maxItems: limits.filesPerField };
  return { ...(field.type === 'file' ? fileSchema : list), ...(description && { description }) };
}

function toolOf({ plan }: Offer) {
  const { key, name = key, description, trigger } = plan.workflow;
  const fields = fieldsOfTrigger(trigger);
  const { properties, ...form } = schemaOfFields(fields, parameterOf);
  const onlyReads = !plan.workflows && Object.values(plan.tools).every(({ readOnly }) => readOnly);
  return {
    name: key,
    title: name,
    description: [`Starts the workflow "${name}".`, description].filter(Boolean).join(' '),
    inputSchema: {
      ...form,
      type: 'object' as const,
      properties: { ...(properties as JsonObject), [requestIdParameter]: requestIdSchema },
      required: Object.entries(fields).flatMap(([field, { required }]) => (required ? field : [])),
    },
    outputSchema,
    // Even a run that only reads may cost credit, so no workflow claims to be read-only.
    annotations: { destructiveHint: !onlyReads },
  };
}

const following = {
  name: followTool,
  title: 'Follow a run',
  description: 'Gives the state of a run, once it has ended or needs a person, or when the time is up.',
  inputSchema: { ...jsonSchemaOf(FollowRequest), type: 'object' as const },
  outputSchema,
  annotations: { readOnlyHint: true },
};

export async function listTools(member: Member, cursor: string | undefined) {
  const { items, next } = await listOffers(member, { limit: limits.pageSize, cursor });
  return {
    tools: [...(cursor ? [] : [following]), ...items.filter(({ withheld }) => !withheld).map(toolOf)],
    ...(next !== null && { nextCursor: next }),
  };
}
