import type { ToolTitles } from '../../schemas/definitions/tools.ts';
import { inWords } from '../../schemas/waits/names.ts';
import { toolTitle } from '../../schemas/waits/tool-titles.ts';
import { t } from '../ui/language.ts';
import { reader } from './waits/reader.ts';

const ownFunctions = new Map([
  ['search_documents', t('Search the documents', 'Dokumente durchsuchen')],
  ['read_skill', t('Read a skill', 'Einen Skill lesen')],
  ['add_document', t('Add a document', 'Ein Dokument hinzufügen')],
  ['add_knowledge', t('Add to global knowledge', 'Zum globalen Wissen hinzufügen')],
  ['finish', t('Give the result', 'Ergebnis abgeben')],
  ['ask_user', t('Ask a person', 'Eine Person fragen')],
]);

/** What people call a function that a model has called. It knows the tool `erp.order` as `erp__order`. */
export function titleOfFunction(name: string, titles?: ToolTitles): string {
  const plain = name.replace(/__[\da-f]{8}$/, '');
  const [, agent] = /^agent__(.+)/.exec(plain) ?? [];
  if (agent) return t(`Ask the agent ${agent}`, `Den Agenten ${agent} fragen`);
  if (plain.includes('__')) return toolTitle(plain.replace('__', '.'), reader, titles);
  return ownFunctions.get(plain) ?? inWords(plain.replace(/^workflow_/, ''));
}
