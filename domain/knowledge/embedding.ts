import { ModelFault } from '../../llm/faults.ts';
import { ownedBy, type Owned } from '../../store/database.ts';
import {
  findDocumentToEmbed,
  noteEmbedding,
  type DocumentHead,
  type DocumentRecord,
} from '../../store/knowledge/documents.ts';
import {
  findBatchStarts,
  removeOtherVectors,
  removeVectorSet,
  saveVectors,
  type VectorSet,
} from '../../store/knowledge/vectors.ts';
import { embedTexts, type EmbeddingPayer } from '../models/embed.ts';
import type { WorkerServices } from '../services.ts';
import { loadSettings } from '../workspaces/settings.ts';
import { searchedText } from './search/cache.ts';

/** Some servers take no more. Stored batches begin at its multiples. */
const sectionsPerRequest = 32;
const requestsPerRound = 5;
const timeoutMs = 120_000;
const firstPauseMs = 2000;
const longestPauseMs = 15 * 60_000;

/** Usage lists this in place of a workflow. No workflow's key has a colon. */
export const outsideRuns = (holder: Owned): EmbeddingPayer => ({
  ...ownedBy(holder),
  line: [],
  workflow: 'search:documents',
});

export const vectorSetOf = ({ _id, revision }: DocumentHead, model: string): VectorSet => ({
  document: _id,
  revision,
  model,
});

/** One round of work on one document, at its author's cost. */
export async function embedSome(services: WorkerServices, workspace: string): Promise<'more' | 'nothing'> {
  const { embeddingModel: model } = await loadSettings(workspace);
  const document = model && (await findDocumentToEmbed(workspace, model));
  if (!document) return 'nothing';
  const set = vectorSetOf(document, model);
  let state: Pick<DocumentHead, 'embedded' | 'embeddingFault'>;
  try {
    state = (await embedMissing(services, document, set)) ? { embedded: { model, at: new Date() } } : {};
  } catch (error) {
    if (!(error instanceof ModelFault)) throw error;
    const count = document.embeddingFault?.model === model ? document.embeddingFault.count : 0;
    const pauseMs = Math.min(Math.max(firstPauseMs * 2 ** count, error.retryAfterMs ?? 0), longestPauseMs);
    state = {
      embeddingFault: {
        model,
        problem: error.phrase,
        retryAt: new Date(Date.now() + pauseMs),
        count: count + 1,
      },
    };
  }
  if (!(await noteEmbedding(document, state))) await removeVectorSet(set);
  else if (state.embedded) await removeOtherVectors(set);
  return state.embeddingFault ? 'nothing' : 'more';
}

/** True once no section is left. */
async function embedMissing(
  services: WorkerServices,
  document: DocumentRecord,
  set: VectorSet,
): Promise<boolean> {
  const stored = new Set(await findBatchStarts(set));
  const missing = [...document.sections.keys()].filter(
    (first) => first % sectionsPerRequest === 0 && !stored.has(first),
  );
  for (const first of missing.slice(0, requestsPerRound)) {
    const texts = document.sections
      .slice(first, first + sectionsPerRequest)
      .map((section) => searchedText(document, section));
    await saveVectors(
      set,
      first,
      await embedTexts(services, outsideRuns(document), { model: set.model, texts, timeoutMs }),
    );
  }
  return missing.length <= requestsPerRound;
}
