import { z } from 'zod';
import type { Api } from '../../client/api.ts';
import { listOf, objectOf, textOf } from '../../compiler/outline/loose.ts';
import { didYouMean, type Problem } from '../problems.ts';
import { keyOf } from './findings.ts';
import { referencesOf, resources, type Reference } from './resources.ts';
import type { Source } from './sources.ts';

export type Served = Omit<Reference, 'path'>[];

/** Asks only for the kinds that the sources name. */
export async function servedFor(api: Api, sources: Source[], signal: AbortSignal): Promise<Served> {
  const served: Served = [];
  for (const type of new Set(sources.flatMap(referencesOf).map((reference) => reference.type))) {
    const { items } = await api.list(resources[type].list, z.object({ key: z.string() }), { signal });
    served.push(...items.map(({ key }) => ({ type, key })));
  }
  return served;
}

/** The skills, documents and subagents that it names, and that neither the files nor the server have. */
export function missingReferences(source: Source, all: Source[], served: Served | undefined): Problem[] {
  const known = [
    ...all.map((other) => ({ type: other.definition?.type, key: String(keyOf(other)) })),
    ...(served ?? []),
  ];
  return referencesOf(source).flatMap(({ type, key, path }) => {
    const keys = known.filter((other) => other.type === type).map((other) => other.key);
    if (keys.includes(key)) return [];
    const message = served
      ? `there is no ${type} "${key}" that you may see. ${didYouMean(key, keys, 'Add it first')}`
      : `the ${type} "${key}" is not among these files, so it is looked for only by "apply"`;
    return { path, message };
  });
}

/** @param unlisted MCP servers whose tools are taken on trust. */
export function unknownToolsOfAgent({ definition }: Source, tools: string[], unlisted: string[]): Problem[] {
  return listOf(definition?.type === 'agent' ? definition.value.tools : []).flatMap((use, index) => {
    const name = textOf(objectOf(use).tool);
    if (!name || tools.includes(name) || unlisted.some((key) => name.startsWith(`${key}.`))) return [];
    const remedy = didYouMean(name, tools, 'Apply its integration first');
    return { path: `tools[${index}].tool`, message: `there is no tool "${name}". ${remedy}` };
  });
}
