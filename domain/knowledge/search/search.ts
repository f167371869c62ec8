import { ModelFault } from '../../../llm/faults.ts';
import type { SearchResult } from '../../../schemas/knowledge/documents.ts';
import { limits } from '../../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../../schemas/phrase.ts';
import { withoutPeriod } from '../../../schemas/sentences.ts';
import type { DocumentHead } from '../../../store/knowledge/documents.ts';
import { embedTexts, type EmbeddingPayer } from '../../models/embed.ts';
import type { CommonServices } from '../../services.ts';
import { loadSettings } from '../../workspaces/settings.ts';
import { scoreByMeaning } from './by-meaning.ts';
import { scoreByWords, scoreOfClearMatch } from './by-words.ts';
import { indexedDocuments, type IndexedDocument } from './cache.ts';
import { best, fuse } from './ranking.ts';

export type Hit = SearchResult['items'][number];

/** Someone waits for this, and words will do. */
const timeoutMs = 10_000;

export async function searchDocuments(
  services: CommonServices,
  payer: EmbeddingPayer,
  heads: DocumentHead[],
  question: string,
  count: number,
): Promise<SearchResult> {
  const query = question.slice(0, limits.queryCharacters).toWellFormed().trim();
  if (heads.length === 0 || !query) return { items: [], mode: 'words' };
  const documents = await indexedDocuments(heads);
  const byWords = scoreByWords(
    documents.map(({ words }) => words),
    query,
  );
  const { similarities, notice } = await compareMeanings(services, payer, documents, query);
  const indexes = similarities
    ? fuse(byWords, similarities, scoreOfClearMatch(byWords.length, query), count)
    : best(byWords, count);
  const items = indexes.flatMap((index) => hitAt(documents, index) ?? []);
  return { items, mode: similarities ? 'hybrid' : 'words', notice };
}

/** A section without a vector has the similarity NaN. */
async function compareMeanings(
  services: CommonServices,
  payer: EmbeddingPayer,
  documents: IndexedDocument[],
  query: string,
): Promise<{ similarities?: Float32Array; notice?: Phrase }> {
  const { embeddingModel: model } = await loadSettings(payer.workspace);
  if (!model) return {};
  const pending = (count: number) =>
    phrase(
      `${count} of ${documents.length} documents are not embedded yet, and were searched by words alone.`,
      `Noch nicht eingebettet und daher nur nach Wörtern durchsucht: ${count} von ${documents.length} Dokumenten.`,
    );
  if (!documents.some(({ head }) => head.embedded?.model === model))
    return { notice: pending(documents.length) };
  try {
    const texts = [query.slice(0, limits.sectionCharacters).toWellFormed()];
    const [question = new Float32Array()] = await embedTexts(services, payer, { model, texts, timeoutMs });
    const scores: number[] = [];
    let missing = 0;
    for (const { head } of documents) {
      const own = await scoreByMeaning(head, model, question);
      if (!own) missing++;
      scores.push(...(own ?? new Array<number>(head.sectionCount).fill(NaN)));
    }
    const similarities = missing < documents.length ? Float32Array.from(scores) : undefined;
    return { similarities, notice: missing ? pending(missing) : undefined };
  } catch (error) {
    if (!(error instanceof ModelFault)) throw error;
    return {
      notice: phrase(
        `Searched by words alone, as the embedding model failed: ${withoutPeriod(en(error.phrase))}.`,
        `Es wurde nur nach Wörtern gesucht, denn das Embedding-Modell ist fehlgeschlagen: ${withoutPeriod(de(error.phrase))}.`,
      ),
    };
  }
}

function hitAt(documents: IndexedDocument[], index: number): Hit | undefined {
  for (const { record } of documents) {
    const { key, title, text, sections } = record;
    const found = sections[index];
    if (found)
      return {
        document: key,
        title,
        section: index,
        heading: found.heading,
        text: text.slice(found.start, found.end),
      };
    index -= sections.length;
  }
  return undefined;
}
