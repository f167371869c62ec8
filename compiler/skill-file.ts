import { stringify } from 'yaml';
import type { Checked } from '../schemas/check.ts';
import { Key } from '../schemas/definitions/names.ts';
import { phrase } from '../schemas/phrase.ts';
import { objectOf, textOf } from './outline/loose.ts';
import { spend } from './slice.ts';
import { parseSource } from './source.ts';

// SKILL.md, as the Agent Skills format has it: front matter with `name` and `description`, then Markdown.

interface SkillFile {
  name?: string;
  description?: string;
  text: string;
}

/** Keys other than `name`, `description` and `metadata.title` are passed over. */
export function readSkillFile(source: string): Checked<SkillFile & { key?: string }> {
  spend(25 * source.length);
  const [, head, text = ''] =
    /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)$/s.exec(source.replace(/\r\n?/g, '\n').trimStart()) ?? [];
  if (head === undefined) {
    const message = phrase(
      'A SKILL.md begins with "name:" and "description:" between two lines of "---"',
      'Eine SKILL.md beginnt mit „name:“ und „description:“ zwischen zwei Zeilen mit „---“',
    );
    return { ok: false, problems: [{ path: '', line: 1, message }] };
  }
  const entries = head.split(/\n(?=\S)/);
  const [name, description, metadata] = ['name', 'description', 'metadata'].map((key) =>
    valueOf(key, entries),
  );
  const given = textOf(name);
  const value = { name: textOf(objectOf(metadata).title) ?? given, description: textOf(description), text };
  return { ok: true, value: { key: given && keyFrom(given), ...value } };
}

/** People write `description: Use when: …` or `Ticket #12` without quotes, which YAML would refuse or cut. */
function valueOf(key: string, entries: string[]) {
  const entry = entries.find((each) => each.split(':', 1)[0]?.trim().toLowerCase() === key);
  if (entry === undefined) return undefined;
  const raw = entry.slice(entry.indexOf(':') + 1);
  if (key === 'metadata' || /^\s*["'|>]/.test(raw)) {
    const parsed = parseSource(`value: ${raw}\n`);
    if (parsed.ok) return objectOf(parsed.value).value;
  }
  return raw
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}

/** Makes a key of a name such as "Reisekosten prüfen". */
export function keyFrom(name: string): string {
  if (Key.safeParse(name).success) return name;
  const plain = name.normalize('NFKD').toLowerCase().replaceAll('\u0308', 'e').replaceAll('ß', 'ss');
  return (plain.replace(/\p{M}/gu, '').match(/[a-z\d]+/g) ?? []).join('-').slice(0, 64);
}

export function writeSkillFile({
  key,
  name: title,
  description,
  text,
}: Required<SkillFile> & { key: string }): string {
  // The format allows only lower case and single hyphens.
  const name = key.toLowerCase().split(/[_-]/).filter(Boolean).join('-');
  const head = { name, description, metadata: title === name ? undefined : { title } };
  return `---\n${stringify(head, { lineWidth: 0 })}---\n\n${text}\n`;
}
