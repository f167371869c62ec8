import type { OperationList } from '../../schemas/definitions/openapi.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';
import { operationsOf } from './operations.ts';
import { accessesOf, securitySchemesOf } from './security.ts';
import { addressOf } from './servers.ts';
import { attempt, Inexpressible, shortened, type Specification } from './specification.ts';
import { draftTool } from './tool.ts';

export function titleOf({ root }: Specification): string {
  return shortened(textOf(objectOf(root.info).title) ?? '', 200);
}

export function listOperations(specification: Specification): OperationList {
  const { operations, notes } = operationsOf(specification);
  return {
    title: titleOf(specification),
    servers: listOf(specification.root.servers).map(addressOf),
    securitySchemes: Object.keys(securitySchemesOf(specification)),
    operations: operations.map((operation) => {
      const { name, method, path, tags, raw } = operation;
      const draft = attempt(() =>
        draftTool(specification, operation, accessesOf(specification, operation)[0]?.auth, []),
      );
      return {
        name,
        method,
        path,
        summary: shortened(textOf(raw.summary) ?? textOf(raw.description) ?? '', 200),
        tags,
        deprecated: raw.deprecated === true,
        ...(draft instanceof Inexpressible && { unsupported: draft.phrase }),
      };
    }),
    notes,
  };
}
