import type { DocumentSummary } from '../../schemas/knowledge/documents.ts';
import { en } from '../../schemas/phrase.ts';
import type { Client } from '../../test/support/client.ts';
import { eventually } from '../../test/support/eventually.ts';

const patienceMs = 20 * 60_000;

/** Turns search by meaning on, and waits until every document has its vectors. */
export async function embedAll(api: Client, provider: object, model: string): Promise<void> {
  await api.ok('PUT', '/providers/embeddings', provider);
  await api.ok('PUT', '/workspace', { embeddingModel: `embeddings/${model}` });
  const statesOf = async () =>
    ((await api.ok('GET', '/documents?limit=200')) as { items: DocumentSummary[] }).items.map(
      ({ embedding }) => embedding,
    );
  const hasSettled = async () => {
    const states = await statesOf();
    return states.some((state) => state?.problem) || states.every((state) => state?.status === 'done');
  };
  await eventually('all vectors', hasSettled, patienceMs);
  const problem = (await statesOf()).find((state) => state?.problem)?.problem;
  if (problem) throw new Error(`The embedding model has failed: ${en(problem)}`);
}
