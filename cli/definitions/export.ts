import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { route } from '../../client/api.ts';
import { objectOf } from '../../compiler/outline/loose.ts';
import { IntegrationView } from '../../schemas/definitions/integration.ts';
import { McpServerView } from '../../schemas/definitions/mcp.ts';
import { Key } from '../../schemas/definitions/names.ts';
import { Draft, WorkflowSummary } from '../../schemas/definitions/publishing.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, ignoring, type ExitCode } from '../failure.ts';
import { fileFailure } from '../local-files.ts';
import { didYouMean } from '../problems.ts';
import { fetchResource, listResources } from './export-resources.ts';
import { withPlaceholders } from './secrets.ts';
import type { DefinitionType } from './sources.ts';
import { yamlOf } from './yaml.ts';

interface Exported {
  type: DefinitionType;
  key: string;
  definition: unknown;
  file?: string;
}

export async function exportDefinitions(
  context: Context,
  keys: string[],
  { out }: { out?: string },
): Promise<ExitCode> {
  const { output } = context;
  let items = await fetchDefinitions(context, keys);
  if (items.length === 0) output.note('There is nothing to export.');
  if (out === undefined) output.source(items.map(({ definition }) => yamlOf(definition)).join('---\n'));
  else {
    items = await writeFiles(items, out);
    output.printAll(items.map(({ file, type, key }) => `${String(file)}: ${type} ${key}`));
  }
  output.document({ items });
  return exitCodes.success;
}

async function fetchDefinitions(context: Context, keys: string[]): Promise<Exported[]> {
  const { api, output } = context;
  const { items: workflows } = await api.list('/workflows', WorkflowSummary);
  const integrations = (await api.list('/integrations', IntegrationView).catch(ignoring(403)))?.items ?? [];
  const servers = (await api.list('/mcp-servers', McpServerView).catch(ignoring(403)))?.items ?? [];
  const resources = await listResources(context);
  const known = [...integrations, ...servers, ...workflows, ...resources].map(({ key }) => key);
  const unknown = keys.find((key) => !known.includes(key));
  if (unknown !== undefined) {
    const remedy = didYouMean(unknown, known, 'Leave the key out to export all.');
    throw new Failure(`There is no workflow, integration or other definition "${unknown}". ${remedy}`);
  }
  const isWanted = ({ key }: { key: string }) => keys.length === 0 || keys.includes(key);
  const items: Exported[] = integrations
    .filter(isWanted)
    .map((found) => ({ type: 'integration', key: found.key, definition: withPlaceholders(found) }));
  for (const found of servers.filter(isWanted))
    items.push({ type: 'mcp-server', key: found.key, definition: withPlaceholders(found) });
  for (const { key } of workflows.filter(isWanted)) {
    const { definition, changed } = await api.get(route`/workflows/${key}`, Draft);
    if (definition === undefined) {
      const message = `You may start "${key}" but not read it. Ask its author or an admin.`;
      if (keys.length) throw new Failure(message);
      output.note(`Left out: ${message}`);
      continue;
    }
    if (changed) output.note(`"${key}" has changes that are not published. The export holds its draft.`);
    items.push({ type: 'workflow', key, definition });
  }
  for (const resource of resources.filter(isWanted)) {
    const definition = await fetchResource(context, resource, keys.length > 0);
    if (definition) items.push({ ...resource, definition });
  }
  return items;
}

async function writeFiles(items: Exported[], folder: string): Promise<Exported[]> {
  const taken = new Set<string>();
  const written: Exported[] = [];
  for (const item of items) {
    // A workflow and an integration may share a key, and some file systems ignore case.
    let name = Key.parse(item.key);
    while (taken.has(name.toLowerCase())) name += `.${item.type}`;
    taken.add(name.toLowerCase());
    const file = path.join(folder, `${name}.yaml`);
    try {
      await mkdir(folder, { recursive: true });
      // A document's text may be larger than a definition may be.
      const { text, ...rest } = objectOf(item.definition);
      const isApart = item.type === 'document' && typeof text === 'string';
      if (isApart) await writeFile(path.join(folder, `${name}.txt`), `${text}\n`);
      await writeFile(file, yamlOf(isApart ? { ...rest, file: `${name}.txt` } : item.definition));
    } catch (error) {
      throw fileFailure(file, error);
    }
    written.push({ ...item, file });
  }
  return written;
}
