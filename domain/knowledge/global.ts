import { fingerprint } from '../../engine/fingerprint.ts';
import { KnowledgeEntry, type KnowledgeView } from '../../schemas/knowledge/global.ts';
import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { pageFrom } from '../../store/database.ts';
import { changeEntries, findEntries, type EntryRecord } from '../../store/knowledge/global.ts';
import { notFound, Refusal } from '../errors.ts';
import { readShaped } from '../sources/reading.ts';
import { requireUnchanged } from '../sources/revisions.ts';
import { mayEditKnowledge, requireBuilder } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';

export function requireKnowledgeEditor(member: Member): void {
  if (!mayEditKnowledge(member))
    throw new Refusal(
      'forbidden',
      phrase('Only an admin can change global knowledge.', 'Nur ein Admin kann das globale Wissen ändern.'),
    );
}

/** As the model gets it. */
export function textOfKnowledge(entries: EntryRecord[]): string {
  return entries.map(({ title, text }) => `## ${title}\n${text}`).join('\n\n');
}

const revisionOf = ({ title, text }: EntryRecord) => fingerprint([title, text]);

export async function storeEntry(
  admin: Member,
  { key, title, text }: Omit<EntryRecord, 'updatedAt'>,
  revision?: string,
): Promise<EntryRecord> {
  const entry = { key, title, text, updatedAt: new Date() };
  await audited(admin, { action: 'knowledge.saved', subject: key, details: { title, text } }, () =>
    changeEntries(admin.workspace, (before) => {
      const present = before.find((other) => other.key === key);
      requireUnchanged(key, revision, present && revisionOf(present));
      const after = [...before.filter((other) => other.key !== key), entry].sort((a, b) =>
        a.key < b.key ? -1 : 1,
      );
      const { length } = textOfKnowledge(after);
      if (length <= limits.knowledgeCharacters) return after;
      throw new Refusal(
        'too_large',
        phrase(
          `Global knowledge would have ${length} characters, and the limit is ${limits.knowledgeCharacters}, since the model gets all of it each time. Put long texts into a document.`,
          `Das globale Wissen hätte ${length.toLocaleString('de')} Zeichen, möglich sind ${limits.knowledgeCharacters.toLocaleString('de')}, denn das Modell erhält es jedes Mal vollständig. Legen Sie lange Texte als Dokument ab.`,
        ),
      );
    }),
  );
  return entry;
}

const viewOf = (entry: EntryRecord): KnowledgeView => ({
  ...entry,
  revision: revisionOf(entry),
  updatedAt: entry.updatedAt.toISOString(),
});

async function entriesFor(member: Member): Promise<KnowledgeView[]> {
  requireBuilder(member);
  return (await findEntries(member.workspace)).map(viewOf);
}

export async function getEntries(member: Member, query: PageQuery): Promise<Page<KnowledgeView>> {
  return pageFrom(await entriesFor(member), query, ({ key }) => key);
}

export async function getEntry(member: Member, key: string): Promise<KnowledgeView> {
  const entry = (await entriesFor(member)).find((each) => each.key === key);
  if (!entry)
    throw notFound(phrase(`entry "${key}" of global knowledge`, `Der Eintrag „${key}“ des globalen Wissens`));
  return entry;
}

export async function putEntry(
  admin: Member,
  key: string,
  source: string,
  revision?: string,
): Promise<KnowledgeView> {
  requireKnowledgeEditor(admin);
  const { title = key, text } = await readShaped(KnowledgeEntry, admin.workspace, key, source);
  const same = (await entriesFor(admin)).find(
    (entry) => entry.key === key && entry.title === title && entry.text === text,
  );
  return same ?? viewOf(await storeEntry(admin, { key, title, text }, revision));
}

export async function deleteEntry(admin: Member, key: string): Promise<void> {
  requireKnowledgeEditor(admin);
  await getEntry(admin, key);
  await audited(admin, { action: 'knowledge.deleted', subject: key }, () =>
    changeEntries(admin.workspace, (entries) => entries.filter((entry) => entry.key !== key)),
  );
}
