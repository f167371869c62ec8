import type { ActiveStep } from '../../engine/active-step.ts';
import { present } from '../../engine/agents/fence.ts';
import type { Consulted } from '../../engine/agents/prompt.ts';
import type { ModelFunction } from '../../engine/agents/task.ts';
import { mistake } from '../../engine/agents/transcript.ts';
import type { Knowledge } from '../../engine/ports.ts';
import type { RunState } from '../../engine/run-state.ts';
import type { KnowledgeSources } from '../../schemas/knowledge/sources.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { findEntries } from '../../store/knowledge/global.ts';
import { findSkill } from '../../store/knowledge/skills.ts';
import type { RunPayer } from '../credit/payer.ts';
import type { WorkerServices } from '../services.ts';
import { numberHits } from './citations.ts';
import { textOfKnowledge } from './global.ts';
import { searchDocuments } from './search/search.ts';
import { documentsOf, skillsOf } from './sources.ts';

type Findings = Omit<Consulted, 'system'>;

/** Who searches, and who pays for the embedding of a query. */
export interface Searcher {
  services: WorkerServices;
  payerOf: (run: RunState) => RunPayer;
}

/** The engine's `Knowledge` on the workspace's skills, documents and global knowledge. */
export function knowledgeFor(searcher: Searcher): Knowledge {
  return {
    brief: (step, sources, read) => briefStep(searcher, step, sources, read),
    functionsFor: (step, sources) => [
      ...(sources.skills.length ? [readSkill(step, sources)] : []),
      ...(sources.documents.length ? [searchFunction(searcher, step, sources)] : []),
    ],
  };
}

const citingRule =
  'You are given numbered sections of documents, and "search_documents" finds more. Cite a section that you ' +
  'rely on by its number, as [1]. If the documents do not hold the answer, say so.';

/** What a model is told before its first turn. It changes with the sources, so record it once. */
export async function brief(
  searcher: Searcher,
  step: ActiveStep,
  sources: KnowledgeSources,
  question: string,
): Promise<Consulted> {
  const { workspace } = step.run;
  const [entries, skills, findings] = await Promise.all([
    sources.globalKnowledge ? findEntries(workspace) : [],
    skillsOf(workspace, sources),
    search(searcher, step, sources, question),
  ]);
  const menu = skills.map(({ key, description }) => `- ${key}: ${description.replace(/\s+/g, ' ')}`);
  const system = [
    entries.length > 0 && `What holds in this company:\n\n${textOfKnowledge(entries)}`,
    menu.length > 0 &&
      `When one of these skills fits the task, get its text with "read_skill" and follow it:\n${menu.join('\n')}`,
    sources.documents.length > 0 && citingRule,
  ];
  return { system: system.filter(Boolean).join('\n\n'), ...findings };
}

/** For an agent step, whose question is what it reads and what it is to do. */
async function briefStep(
  searcher: Searcher,
  step: ActiveStep,
  sources: KnowledgeSources,
  read: string,
): Promise<Consulted> {
  const question = `${read.slice(0, limits.queryCharacters / 2)}\n${step.as('agent').instruction}`;
  const consulted = await brief(searcher, step, sources, question);
  if (sources.documents.length === 0) return consulted;
  const where =
    'Cite only in fields of running text, and end each with the titles of the documents that it cites.';
  return { ...consulted, system: `${consulted.system} ${where}` };
}

const oneText = (name: string) => ({
  type: 'object',
  properties: { [name]: { type: 'string' } },
  required: [name],
});

function readSkill({ run: { workspace } }: ActiveStep, sources: KnowledgeSources): ModelFunction {
  return {
    tool: {
      name: 'read_skill',
      description: 'Gives the text of one of the listed skills.',
      parameters: oneText('skill'),
    },
    async answer({ args }) {
      const skills = await skillsOf(workspace, sources);
      const wanted = skills.find(({ key }) => key === args.skill);
      const skill = wanted && (await findSkill(workspace, wanted.key));
      // A builder's instruction, like the step's own: no fence.
      if (skill && skill._id === wanted._id) return { content: skill.text, origins: [] };
      return mistake(
        phrase(
          `there is no such skill; there are: ${skills.map(({ key }) => key).join(', ') || 'none'}`,
          `diesen Skill gibt es nicht; es gibt: ${skills.map(({ key }) => key).join(', ') || 'keinen'}`,
        ),
      );
    },
  };
}

function searchFunction(searcher: Searcher, step: ActiveStep, sources: KnowledgeSources): ModelFunction {
  return {
    tool: {
      name: 'search_documents',
      description:
        'Gives the sections that best match a query. Use the words and the language that the documents would use.',
      parameters: oneText('query'),
    },
    async answer({ args: { query } }) {
      if (typeof query !== 'string' || !query.trim())
        return mistake(phrase('"query" must be a text', '„query“ muss ein Text sein'));
      const { found, ...findings } = await search(searcher, step, sources, query);
      return { content: found || 'No section matches. Try other words.', ...findings };
    },
  };
}

async function search(
  searcher: Searcher,
  step: ActiveStep,
  sources: KnowledgeSources,
  query: string,
): Promise<Findings> {
  const { services, payerOf } = searcher;
  const documents = await documentsOf(step.run.workspace, sources);
  const { items: hits, notice } = await searchDocuments(
    services,
    payerOf(step.run),
    documents,
    query,
    limits.sectionsFound,
  );
  if (notice) services.log.warn({ run: step.run._id }, 'Documents were searched by words alone.');
  // The notice may quote the provider, so the model gets only the fact.
  const caveat = notice ? ' (searched by words alone, as the embedding model was not at hand)' : '';
  if (hits.length === 0)
    return {
      found: notice ? `No section of the documents matches${caveat}.` : '',
      citations: [],
      origins: [],
    };
  const citations = await numberHits(step, hits);
  const origins = ['documents'];
  // Each number stands outside its fence, so that no text can pose as another section.
  const sections = citations.map(
    ({ number, title, heading, text }) =>
      `[${number}]\n${present([title, heading, text].filter(Boolean).join('\n'), origins)}`,
  );
  return { found: [`Sections of the documents${caveat}:`, ...sections].join('\n\n'), citations, origins };
}
