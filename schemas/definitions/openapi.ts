import { z } from 'zod';
import { JsonObject } from '../json.ts';
import { Phrase } from '../phrase.ts';
import { BaseUrl, HttpIntegrationView } from './integration.ts';
import { Key } from './names.ts';

const OperationSummary = z.object({
  name: z.string().describe('The name of its tool, by which it is picked.'),
  method: z.string(),
  path: z.string(),
  summary: z.string(),
  tags: z.array(z.string()),
  deprecated: z.boolean(),
  unsupported: Phrase.optional().describe('Why it cannot become a tool.'),
});

const Remark = z.object({
  operation: z.string().optional().describe('Missing if it is about the whole.'),
  message: Phrase,
});
export type Remark = z.infer<typeof Remark>;

export const OperationList = z
  .object({
    title: z.string(),
    servers: z.array(z.string()),
    securitySchemes: z.array(z.string()),
    operations: z.array(OperationSummary),
    notes: z.array(Remark),
  })
  .meta({ id: 'OperationList' });
export type OperationList = z.infer<typeof OperationList>;

const Names = z.union([z.string().transform((name) => [name]), z.array(z.string())]).default([]);

export const ImportOptions = z.strictObject({
  key: Key,
  operation: Names.describe('A name, an `operationId`, or such as `GET /pets`. Can be repeated.'),
  tag: Names.describe('Picks all operations with this tag. Can be repeated.'),
  all: z.union([z.boolean(), z.stringbool()]).default(false).describe('Picks every operation.'),
  baseUrl: BaseUrl.optional().describe("Replaces the specification's server."),
  security: z.string().optional().describe('The security scheme to use, if there are several.'),
});
export type ImportOptions = z.infer<typeof ImportOptions>;

export const Imported = z
  .object({
    integration: HttpIntegrationView.pick({ key: true, name: true, baseUrl: true, auth: true })
      .extend({ tools: z.record(z.string(), JsonObject) })
      .describe('Add the secret to its `auth`, and save it with `PUT /integrations/{key}`.'),
    leftOut: z.array(Remark).describe('Picked operations that did not become a tool.'),
    notes: z.array(Remark).describe('Where a tool differs from the specification.'),
  })
  .meta({ id: 'ImportedIntegration' });
export type Imported = z.infer<typeof Imported>;
