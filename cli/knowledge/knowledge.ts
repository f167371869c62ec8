import { route } from '../../client/api.ts';
import { writeSkillFile } from '../../compiler/skill-file.ts';
import { DocumentSummary, DocumentView, SearchResult } from '../../schemas/knowledge/documents.ts';
import { KnowledgeView } from '../../schemas/knowledge/global.ts';
import { SkillSummary, SkillView } from '../../schemas/knowledge/skills.ts';
import { en } from '../../schemas/phrase.ts';
import type { Context } from '../context.ts';
import { exitCodes, ignoring, wrongUsage, type ExitCode } from '../failure.ts';
import { counted, shorten, styled, table, type Line } from '../terminal/text.ts';
import { withUpload } from '../upload.ts';

function show({ output }: Context, document: unknown, lines: Line[]): ExitCode {
  output.printAll(lines);
  output.document(document);
  return exitCodes.success;
}

async function remove(context: Context, path: string, key: string): Promise<ExitCode> {
  await context.api.send('DELETE', path);
  return show(context, { key, deleted: true }, [`Deleted ${key}.`]);
}

function requireNoOptions(options: object): void {
  const [name] = Object.keys(options);
  if (name) throw wrongUsage(`--${name} needs a key before it.`);
}

const indented = (text: string) => text.split('\n').map((line) => `  ${line}`);

export async function skills(
  context: Context,
  key: string | undefined,
  options: { access?: string; remove?: true },
): Promise<ExitCode> {
  const { api, output } = context;
  if (key === undefined) {
    requireNoOptions(options);
    const all = await api.list('/skills', SkillSummary);
    const rows = all.items.map((skill) => [
      skill.key,
      skill.access,
      shorten(skill.description.replace(/\s+/g, ' '), 60),
    ]);
    return show(
      context,
      all,
      rows.length ? table(['KEY', 'ACCESS', 'DESCRIPTION'], rows) : ['There are no skills.'],
    );
  }
  const path = route`/skills/${key}`;
  if (options.remove) return remove(context, path, key);
  const skill = await api.get(path, SkillView);
  if (!options.access) {
    output.source(writeSkillFile(skill));
    return show(context, skill, []);
  }
  const { name, description, text } = skill;
  const saved = await api.call('PUT', path, SkillView, {
    body: { name, description, text, access: options.access },
  });
  return show(context, saved, [`${key} is ${saved.access === 'library' ? 'in the library' : 'private'}.`]);
}

export async function knowledge(
  context: Context,
  key: string | undefined,
  options: { set?: string; remove?: true },
): Promise<ExitCode> {
  const { api } = context;
  const linesOf = (entry: KnowledgeView): Line[] => [
    [styled('bold', entry.key), entry.title === entry.key ? '' : `: ${entry.title}`],
    ...indented(entry.text),
  ];
  if (key === undefined) {
    requireNoOptions(options);
    const all = await api.list('/knowledge', KnowledgeView);
    return show(
      context,
      all,
      all.items.length ? all.items.flatMap(linesOf) : ['There is no global knowledge.'],
    );
  }
  const path = route`/knowledge/${key}`;
  if (options.remove) return remove(context, path, key);
  const found = api.get(path, KnowledgeView);
  const entry = await (options.set === undefined
    ? found
    : api.call('PUT', path, KnowledgeView, {
        body: { title: (await found.catch(ignoring(404)))?.title, text: options.set },
      }));
  return show(context, entry, linesOf(entry));
}

function tableOf(items: DocumentSummary[]): Line[] {
  const rows = items.map(({ key, title, access, agent, sections, embedding }) => [
    key,
    shorten(title, 40),
    agent ? 'of an agent' : access,
    String(sections),
    [embedding?.status ?? 'none', embedding?.problem && en(embedding.problem)].filter(Boolean).join(': '),
  ]);
  return table(['KEY', 'TITLE', 'ACCESS', 'SECTIONS', 'EMBEDDING'], rows);
}

interface DocumentOptions {
  from?: string;
  title?: string;
  access?: string;
  remove?: true;
}

/** What the options leave out stays. */
export async function documents(
  context: Context,
  key: string | undefined,
  options: DocumentOptions,
): Promise<ExitCode> {
  const { api } = context;
  if (key === undefined) {
    requireNoOptions(options);
    const all = await api.list('/documents', DocumentSummary);
    return show(context, all, all.items.length ? tableOf(all.items) : ['There are no documents.']);
  }
  const path = route`/documents/${key}`;
  if (options.remove) return remove(context, path, key);
  const found = api.get(path, DocumentView);
  const before = await (options.from === undefined ? found : found.catch(ignoring(404)));
  if (before && Object.keys(options).length === 0)
    return show(context, before, [...tableOf([before]), '', ...before.text.split('\n')]);
  const kept = { title: options.title ?? before?.title, access: options.access ?? before?.access };
  const saved = await (options.from === undefined
    ? api.call('PUT', path, DocumentSummary, { body: { ...kept, text: before?.text } })
    : withUpload(api, options.from, (file) =>
        api.call('PUT', path, DocumentSummary, { body: { ...kept, file } }),
      ));
  return show(context, saved, [`Saved ${key} with ${counted(saved.sections, 'section')}.`]);
}

export async function search(
  context: Context,
  words: string[],
  options: { in?: string[]; limit?: number },
): Promise<ExitCode> {
  const body = { query: words.join(' '), documents: options.in, limit: options.limit };
  const result = await context.api.call('POST', '/search', SearchResult, { body });
  if (result.notice) context.output.note(en(result.notice));
  const lines = result.items.flatMap(({ document, title, section, heading, text }, index): Line[] => [
    [
      styled('bold', `[${index + 1}] ${[title, heading].filter(Boolean).join(' > ')}`),
      styled('dim', ` (${document}, section ${section + 1})`),
    ],
    ...indented(text),
    '',
  ]);
  return show(context, result, lines.length ? lines : ['No section matches.']);
}
