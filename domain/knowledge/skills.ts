import { writeSkillFile } from '../../compiler/skill-file.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import {
  Skill,
  type SkillImportQuery,
  type SkillSummary,
  type SkillView,
} from '../../schemas/knowledge/skills.ts';
import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { pageFrom } from '../../store/database.ts';
import { newId } from '../../store/ids.ts';
import {
  findSkill,
  findSkillHeads,
  removeSkill,
  saveSkill,
  type SkillHead,
  type SkillRecord,
} from '../../store/knowledge/skills.ts';
import { compute } from '../computation/compute.ts';
import { invalid, notFound, parseOrRefuse, Refusal } from '../errors.ts';
import { readShaped } from '../sources/reading.ts';
import { keyTaken, requireUnchanged } from '../sources/revisions.ts';
import {
  mayEditSource,
  maySeeSource,
  ownerOf,
  requireBuilder,
  requireSourceEditor,
} from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';

function summaryOf(member: Member, skill: SkillHead): SkillSummary {
  const { key, name, description, access, updatedAt } = skill;
  return {
    key,
    name,
    description,
    access,
    mayEdit: mayEditSource(member, skill),
    updatedAt: updatedAt.toISOString(),
  };
}

const revisionOf = ({ name, description, access, text }: SkillRecord) =>
  fingerprint([name, description, access, text]);

const viewOf = (member: Member, skill: SkillRecord): SkillView => ({
  ...summaryOf(member, skill),
  text: skill.text,
  revision: revisionOf(skill),
});

async function visibleSkill(member: Member, key: string): Promise<SkillRecord> {
  const skill = await findSkill(member.workspace, key);
  if (!skill || !maySeeSource(member, skill)) throw notFound(phrase(`skill "${key}"`, `Der Skill „${key}“`));
  return skill;
}

export async function getSkills(member: Member, query: PageQuery): Promise<Page<SkillSummary>> {
  const seen = (await findSkillHeads(member.workspace)).filter((skill) => maySeeSource(member, skill));
  return pageFrom(
    seen.map((skill) => summaryOf(member, skill)),
    query,
    ({ key }) => key,
  );
}

export async function getSkill(member: Member, key: string): Promise<SkillView> {
  return viewOf(member, await visibleSkill(member, key));
}

export async function exportSkill(member: Member, key: string): Promise<string> {
  return writeSkillFile(await visibleSkill(member, key));
}

export async function putSkill(
  member: Member,
  key: string,
  source: string,
  revision?: string,
): Promise<SkillView> {
  requireBuilder(member);
  return storeSkill(member, await readShaped(Skill, member.workspace, key, source), revision);
}

export async function importSkill(
  member: Member,
  key: string,
  source: string,
  { access }: SkillImportQuery,
): Promise<SkillView> {
  requireBuilder(member);
  const file = await compute(member.workspace, 'readSkillFile', source);
  if (!file.ok) throw invalid(file.problems);
  return storeSkill(member, { ...parseOrRefuse(Skill, { ...file.value, key }), access });
}

async function storeSkill(
  member: Member,
  skill: Omit<Skill, 'access'> & SkillImportQuery,
  revision?: string,
): Promise<SkillView> {
  const { key, name = key, description, text } = skill;
  const before = await findSkill(member.workspace, key);
  const access = skill.access ?? before?.access ?? 'private';
  if (before) {
    if (!maySeeSource(member, before)) throw keyTaken(key);
    if (
      before.name === name &&
      before.description === description &&
      before.text === text &&
      before.access === access
    )
      return viewOf(member, before);
    requireSourceEditor(member, before);
  } else if ((await findSkillHeads(member.workspace)).length >= limits.skillsPerWorkspace) {
    throw new Refusal(
      'conflict',
      phrase(
        `A workspace has at most ${limits.skillsPerWorkspace} skills. Delete one first.`,
        `Ein Arbeitsbereich hat höchstens ${limits.skillsPerWorkspace} Skills. Löschen Sie zuerst einen.`,
      ),
    );
  }
  requireUnchanged(key, revision, before ? revisionOf(before) : undefined);
  const holder = before ?? { _id: newId('skl'), ...ownerOf(member) };
  const record = { ...holder, key, name, description, text, access, updatedAt: new Date() };
  const isSaved = await audited(member, { action: 'skill.saved', subject: key, details: { access } }, () =>
    saveSkill(record, before),
  );
  return isSaved ? viewOf(member, record) : storeSkill(member, skill, revision);
}

export async function deleteSkill(member: Member, key: string): Promise<void> {
  const skill = await visibleSkill(member, key);
  requireSourceEditor(member, skill);
  await audited(member, { action: 'skill.deleted', subject: key }, () => removeSkill(skill._id));
}
