import { objectOf, textOf } from '../../../compiler/outline/loose.ts';
import { parseSource } from '../../../compiler/source.ts';
import { rewrite, toYaml } from '../../../compiler/yaml/rewrite.ts';
import type { WorkflowSummary } from '../../../schemas/definitions/publishing.ts';
import type { JsonObject } from '../../../schemas/json.ts';
import { language } from '../../ui/language.ts';
import { isWorkflow, needsOf, partsOf, type Needs, type Part } from './definitions.ts';
import { entries, type Entry } from './entries.ts';
import germanSource from './german.yaml?raw';
import { inGerman, type Translations } from './translate.ts';

export interface Example extends Part, Entry {
  title: string;
  sentence: string;
  needs: Needs;
}

const files = import.meta.glob<string>('../../../examples/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** The comments are English, and are left out. */
function translated(parts: Part[]): Part[] {
  const parsed = parseSource(germanSource);
  const german = objectOf(parsed.ok ? parsed.value : null) as Translations;
  return parts.map(({ key, definition }) => ({ key, source: '', definition: inGerman(definition, german) }));
}

const originals = Object.values(files).flatMap(partsOf);
const partsByLanguage = { en: originals, de: translated(originals) };
const parts = partsByLanguage[language];
const workflows = parts.filter(isWorkflow);

export const integrations = parts.filter((part) => !isWorkflow(part));

export const titleOf = ({ key, definition }: Part): string => textOf(definition.name) ?? key;

/** A colleague may have set the example up in the other language. */
const isNamedAsExample = ({ key, name }: WorkflowSummary): boolean =>
  Object.values(partsByLanguage).some((all) =>
    all.some((part) => part.key === key && titleOf(part) === name),
  );

/** Those that hold one of the example's keys under another name, and so may do something else. */
export function namesakesOf({ key, needs }: Example, existing: WorkflowSummary[]): WorkflowSummary[] {
  const keys = [key, ...needs.called.map((part) => part.key)];
  return existing.filter((each) => keys.includes(each.key) && !isNamedAsExample(each));
}

export const examples = Object.entries(entries).flatMap(([key, entry]) =>
  workflows
    .filter((part) => part.key === key)
    .map((part): Example => ({
      ...part,
      ...entry,
      title: titleOf(part),
      sentence: entry.sentence ?? textOf(part.definition.description) ?? '',
      needs: needsOf(part, workflows),
    })),
);

export const findExample = (key: string | undefined) => examples.find((example) => example.key === key);

export function sourceOf(part: Part, changes: JsonObject): string {
  const changed = { ...part.definition, ...changes };
  return part.source ? rewrite(part, changed) : toYaml(changed);
}
