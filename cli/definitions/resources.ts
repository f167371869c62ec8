import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { route, type Api } from '../../client/api.ts';
import { listOf, objectOf, textOf } from '../../compiler/outline/loose.ts';
import { Agent } from '../../schemas/agents/agent.ts';
import { checkShape } from '../../schemas/check.ts';
import { canonicalJson, JsonObject } from '../../schemas/json.ts';
import { Document } from '../../schemas/knowledge/documents.ts';
import { KnowledgeEntry } from '../../schemas/knowledge/global.ts';
import { Skill } from '../../schemas/knowledge/skills.ts';
import { Problem as ServedProblem } from '../../schemas/problems.ts';
import { ignoring } from '../failure.ts';
import type { Problem } from '../problems.ts';
import { withUpload } from '../upload.ts';
import { counted } from '../terminal/text.ts';
import { findingsOf, keyOf } from './findings.ts';
import type { Source } from './sources.ts';

/** The definitions that count as soon as they are saved. */
export const resources = {
  skill: { list: '/skills', shape: Skill },
  knowledge: { list: '/knowledge', shape: KnowledgeEntry },
  document: { list: '/documents', shape: Document },
  agent: { list: '/agents', shape: Agent },
};
export type ResourceType = keyof typeof resources;
export type Resource = Source & { definition: { type: ResourceType; value: JsonObject } };

export function isResource(source: Source): source is Resource {
  return Object.hasOwn(resources, source.definition?.type ?? '');
}

export const pathOf = (type: ResourceType, key: string) => resources[type].list + route`/${key}`;

/** In a definition's file, `file` is a path that starts from its folder. */
function fileOf({ file, definition: { type, value } }: Resource): string | undefined {
  const given = type === 'document' ? textOf(value.file) : undefined;
  return given && path.resolve(path.dirname(file), given);
}

export function problemsOfResource(source: Resource): Problem[] {
  const checked = checkShape(resources[source.definition.type].shape, source.definition.value);
  if (!checked.ok) return checked.problems;
  const file = fileOf(source);
  return file && !existsSync(file) ? [{ path: 'file', message: `there is no file "${file}"` }] : [];
}

export interface Reference {
  type: ResourceType;
  key: string;
  path: string;
}

/** The skills, documents and subagents that an agent or the steps of a workflow name. */
export function referencesOf({ definition }: Source): Reference[] {
  const lists = [
    ['skills', 'skill'],
    ['documents', 'document'],
    ['subagents', 'agent'],
  ] as const;
  const namedBy = (holder: JsonObject, at: string) =>
    lists.flatMap(([list, type]) =>
      listOf(holder[list]).flatMap((key, index) =>
        typeof key === 'string' ? { type, key, path: `${at}${list}[${index}]` } : [],
      ),
    );
  if (definition?.type === 'agent') return namedBy(definition.value, '');
  return listOf(definition?.value.steps).flatMap((step, index) =>
    namedBy(objectOf(step), `steps[${index}].`),
  );
}

/** The agents among the sources, each after its subagents. */
export function inDelegationOrder(sources: Source[]): Source[] {
  const agents = sources.filter(({ definition }) => definition?.type === 'agent');
  const ordered = new Set<Source>();
  const visit = (source: Source, above: Source[]) => {
    if (ordered.has(source) || above.includes(source)) return;
    const named = referencesOf(source).flatMap(({ type, key }) => (type === 'agent' ? key : []));
    for (const other of agents) if (named.includes(String(keyOf(other)))) visit(other, [...above, source]);
    ordered.add(source);
  };
  for (const agent of agents) visit(agent, []);
  return [...ordered];
}

/** An agent has a definition. The others have a time, which moves only with a change. */
const Saved = z.object({
  updatedAt: z.string().optional(),
  definition: JsonObject.optional(),
  sections: z.int().optional(),
  warnings: z.array(ServedProblem).optional(),
});

export async function applyResource(api: Api, source: Resource) {
  const { type, value } = source.definition;
  const key = String(keyOf(source));
  const address = pathOf(type, key);
  const file = fileOf(source);
  const before = await api.get(address, Saved).catch(ignoring(404));
  const after: z.infer<typeof Saved> = await (file
    ? withUpload(api, file, (id) => api.call('PUT', address, Saved, { body: { ...value, file: id } }))
    : api.call('PUT', source.skillFile ? `${address}/SKILL.md` : address, Saved, {
        body: source.skillFile ?? source.text,
      }));
  const [was, is] = [before, after].map((saved) => canonicalJson(saved?.updatedAt ?? saved?.definition));
  const result = before ? (was === is ? 'unchanged' : 'updated') : 'created';
  const summary = after.sections === undefined ? result : `${result}, ${counted(after.sections, 'section')}`;
  return { ...findingsOf(source, [], after.warnings), result, summary } as const;
}
