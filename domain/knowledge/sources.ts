import { didYouMean } from '../../schemas/check.ts';
import type { KnowledgeSources } from '../../schemas/knowledge/sources.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findDocumentHeads, type DocumentHead } from '../../store/knowledge/documents.ts';
import { findSkillHeads, type SkillHead } from '../../store/knowledge/skills.ts';
import { maySeeSource } from '../workspaces/access.ts';

type Head = DocumentHead | SkillHead;
type Author = Pick<Member, 'id' | 'workspace' | 'role'>;

/** Marks the id of what another member owns. It counts only while they keep it open. */
const borrowed = (id: string) => `${id}/borrowed`;
const pinOf = ({ id }: Author, { _id, owner }: Head) => (owner === id ? _id : borrowed(_id));

function pinnedAmong<T extends Head>(heads: T[], pins: string[]): T[] {
  const pinned = new Set(pins);
  return heads.filter(
    ({ _id, access }) => pinned.has(_id) || (access !== 'private' && pinned.has(borrowed(_id))),
  );
}

/** Turns keys into ids. The problems' paths are `documents[0]` and the like. */
export function resolveSources(author: Author, wanted: Partial<KnowledgeSources>) {
  return sourceResolver(author)(wanted);
}

/** The same for many steps, with one look at the database. */
export function sourceResolver(author: Author) {
  const { workspace } = author;
  const find = { document: () => findDocumentHeads({ workspace }), skill: () => findSkillHeads(workspace) };
  const found: Partial<Record<keyof typeof find, Head[]>> = {};
  return async (
    wanted: Partial<KnowledgeSources>,
  ): Promise<{ sources: KnowledgeSources; problems: Problem[] }> => {
    const sources: KnowledgeSources = {
      documents: [],
      skills: [],
      globalKnowledge: wanted.globalKnowledge ?? false,
    };
    const problems: Problem[] = [];
    for (const kind of ['document', 'skill'] as const) {
      const keys = wanted[`${kind}s`] ?? [];
      if (keys.length === 0) continue;
      const seen = (found[kind] ??= await find[kind]()).filter((head) => maySeeSource(author, head));
      const pins = new Map(seen.map((head) => [head.key, pinOf(author, head)]));
      sources[`${kind}s`] = [...new Set(keys.flatMap((key) => pins.get(key) ?? []))];
      for (const [index, key] of keys.entries()) {
        if (pins.has(key)) continue;
        const none =
          kind === 'skill' ? phrase('no skill', 'keinen Skill') : phrase('no document', 'kein Dokument');
        const remedy = didYouMean(
          key,
          pins.keys(),
          phrase('Add it first', 'Legen Sie den Eintrag zuerst unter „Wissen“ an'),
        );
        problems.push({
          path: `${kind}s[${index}]`,
          message: phrase(
            `there is ${en(none)} "${key}" that you may see. ${en(remedy)}`,
            `es gibt ${de(none)} „${key}“, oder Sie haben keinen Zugriff darauf. ${de(remedy)}`,
          ),
        });
      }
    }
    return { sources, problems };
  };
}

export async function baseChatSources(member: Member): Promise<KnowledgeSources> {
  const skills = (await findSkillHeads(member.workspace))
    .filter(({ owner, access }) => owner === member.id || access === 'library')
    .map((skill) => pinOf(member, skill));
  return { documents: [], skills, globalKnowledge: false };
}

export async function documentsAddedTo(agent: string): Promise<string[]> {
  return (await findDocumentHeads({ agent })).map(({ _id }) => _id);
}

export async function documentsOf(
  workspace: string,
  { documents }: KnowledgeSources,
): Promise<DocumentHead[]> {
  return documents.length ? pinnedAmong(await findDocumentHeads({ workspace }), documents) : [];
}

export async function skillsOf(workspace: string, { skills }: KnowledgeSources): Promise<SkillHead[]> {
  return skills.length ? pinnedAmong(await findSkillHeads(workspace), skills) : [];
}
