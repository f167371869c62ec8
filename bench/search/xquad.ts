import pLimit from 'p-limit';
import type { DocumentSummary, SearchResult } from '../../schemas/knowledge/documents.ts';
import { en } from '../../schemas/phrase.ts';
import type { Client } from '../../test/support/client.ts';
import { embedAll } from './embedding.ts';
import { amongFound, depth, figuresOf } from './ranks.ts';
import { readXquad, type Article } from './xquad-files.ts';

const targetPercent = 95;
const searchesAtOnce = 4;

export interface Embedding {
  baseUrl: string;
  apiKey?: string;
  model: string;
}

/** Questions in one language, on the articles in the same or another. */
interface Pairing {
  asked: string;
  searched: string;
}

const keyOf = (language: string, article: number) => `${language}-${article}`;

/** Only a section that holds the marked answer counts, and not one in which the same words stand elsewhere. */
function holdsAnswer(
  { text }: Article,
  { start, end }: Article['questions'][number],
  section: string,
): boolean {
  const from = text.lastIndexOf(section, start);
  return from >= 0 && from + section.length >= end;
}

/** The rank of each question's answer, by article. */
async function ranksOf(
  api: Client,
  languages: Map<string, Article[]>,
  { asked, searched }: Pairing,
  mode: SearchResult['mode'],
): Promise<number[][]> {
  const articles = languages.get(searched) ?? [];
  const documents = articles.map((_, index) => keyOf(searched, index));
  const queries = new Map(
    languages
      .get(asked)
      ?.flatMap(({ questions }) => questions.map(({ id, question }) => [id, question] as const)),
  );
  const limit = pLimit(searchesAtOnce);
  return Promise.all(
    articles.map((article, index) =>
      limit.map(article.questions, async (answer) => {
        const body = { query: queries.get(answer.id), documents, limit: depth };
        const result = (await api.ok('POST', '/search', body)) as SearchResult;
        if (result.mode !== mode || result.notice)
          throw new Error(`No ${mode} search: ${result.notice && en(result.notice)}`);
        const place = result.items.findIndex(
          ({ document, text }) => document === documents[index] && holdsAnswer(article, answer, text),
        );
        return place + 1 || Infinity;
      }),
    ),
  );
}

/**
 * Each article is a document, and each question is searched in all articles of a language. True if the target is met
 * wherever question and documents share their language.
 */
export async function measureXquad(api: Client, folder: string, embedding?: Embedding): Promise<boolean> {
  const languages = await readXquad(folder);
  const pairings: Pairing[] = [];
  for (const [language, articles] of languages) {
    let sections = 0;
    for (const [index, { title, text }] of articles.entries())
      sections += (
        (await api.ok('PUT', `/documents/${keyOf(language, index)}`, { title, text })) as DocumentSummary
      ).sections;
    console.log(`${language}: ${sections} sections in ${articles.length} documents.`);
    pairings.push({ asked: language, searched: language });
    if (language !== 'en' && languages.has('en')) pairings.push({ asked: language, searched: 'en' });
  }
  const missed: string[] = [];
  const measure = async (mode: SearchResult['mode']) => {
    const rows: Record<string, object> = {};
    for (const pairing of pairings) {
      const ranks = await ranksOf(api, languages, pairing, mode);
      const name = `${mode}, ${pairing.asked} on ${pairing.searched}`;
      const all = figuresOf(ranks.flat());
      rows[`${name}, all`] = all;
      // Search is tuned on the first, third, fifth… article alone.
      rows[`${name}, held out`] = figuresOf(ranks.filter((_, index) => index % 2 === 1).flat());
      if (pairing.asked === pairing.searched && all[amongFound] < targetPercent) missed.push(name);
    }
    console.table(rows);
  };
  await measure('words');
  if (embedding) {
    const { model, ...server } = embedding;
    await embedAll(api, { ...server, tier: 'worldwide', models: [{ name: model }] }, model);
    await measure('hybrid');
  }
  const verdict = missed.length ? `MISSED: ${missed.join('; ')}` : 'met';
  console.log(`The target of ${targetPercent}% within a language is ${verdict}.`);
  return missed.length === 0;
}
