import { z } from 'zod';
import { isJsonObject } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import { phrase } from '../schemas/phrase.ts';
import { Client, type ProviderSettings } from './client.ts';
import { faultOfBody, faultOfError, ModelFault } from './faults.ts';

interface EmbeddingRequest {
  model: string;
  texts: string[];
  timeoutMs: number;
}

interface Embeddings {
  /** One for each text, of length 1, and all of one dimension. */
  vectors: Float32Array[];
  tokens?: number;
}

const Answer = z.object({
  data: z.array(
    z.object({ index: z.int().default(0), embedding: z.array(z.number()).max(limits.embeddingDimensions) }),
  ),
  usage: z
    .object({ prompt_tokens: z.int().min(0) })
    .optional()
    .catch(undefined),
});

/** Throws a `ModelFault`. */
export async function embed(
  settings: ProviderSettings,
  { model, texts, timeoutMs }: EmbeddingRequest,
): Promise<Embeddings> {
  const body: unknown = await new Client(settings).embeddings
    // Left alone, the client asks for base64 and decodes whatever comes.
    .create({ model, input: texts, encoding_format: 'float' }, { signal: AbortSignal.timeout(timeoutMs) })
    .catch((error: unknown) => {
      throw faultOfError(error, settings, timeoutMs);
    });
  if (isJsonObject(body) && body.error) throw faultOfBody(body.error, settings.apiKey);
  const { data = [], usage } = Answer.safeParse(body).data ?? {};
  const vectors = data.sort((a, b) => a.index - b.index).map(({ embedding }) => toUnitLength(embedding));
  if (
    vectors.length !== texts.length ||
    vectors.some(({ length }) => !length || length !== vectors[0]?.length)
  ) {
    const cause = phrase(
      `the model's server did not answer with one vector of up to ${limits.embeddingDimensions} numbers for each text`,
      `der Server des Modells hat nicht für jeden Text einen Vektor aus bis zu ${limits.embeddingDimensions.toLocaleString('de')} Zahlen geliefert`,
    );
    throw Object.assign(new ModelFault('error', cause), { mayBeBilled: true });
  }
  return { vectors, tokens: usage?.prompt_tokens };
}

function toUnitLength(values: number[]): Float32Array {
  const length = Math.hypot(...values) || 1;
  return Float32Array.from(values, (value) => value / length);
}
