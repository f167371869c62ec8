import { z } from 'zod';
import { Euros } from '../credit/euros.ts';
import { Phrase } from '../phrase.ts';
import { ModelApi } from './providers.ts';

export const CheckRequest = z.strictObject({
  model: z
    .string()
    .max(200)
    .optional()
    .describe('Its name. By default the first that is not the embedding model.'),
});
export type CheckRequest = z.infer<typeof CheckRequest>;

export const Probe = z.enum([
  'tool_call',
  'follow_up',
  'streaming',
  'picture',
  'token_counts',
  'long_prompt',
]);
export type Probe = z.infer<typeof Probe>;

export const Finding = z.enum([
  'works',
  'not_tried',
  'out_of_time',
  'no_model',
  'no_credit',
  'unavailable',
  'refused',
  'needs_responses',
  'needs_chat',
  'answer_cut_off',
  'no_call',
  'only_forced_call',
  'wrong_arguments',
  'result_ignored',
  'not_streamed',
  'blind',
  'picture_misread',
  'no_counts',
  'no_counts_in_streams',
  'prompt_cut',
  'small_context',
  'beginning_missed',
]);
export type Finding = z.infer<typeof Finding>;

const ProbeResult = z.object({
  probe: Probe,
  status: z.enum(['passed', 'warning', 'failed', 'skipped']),
  finding: Finding,
  message: Phrase.describe('What was found and what to set.'),
  detail: Phrase.optional().describe("The cause, often in the server's own words."),
});
export type ProbeResult = z.infer<typeof ProbeResult>;

export const ProviderCheck = z
  .object({
    model: z.string().describe('`provider/name`'),
    api: ModelApi,
    ok: z.boolean().describe('Whether it has used a tool and its result, and no probe has failed.'),
    results: z.array(ProbeResult),
    seconds: z.number(),
    costEur: Euros,
  })
  .meta({ id: 'ProviderCheck' });
export type ProviderCheck = z.infer<typeof ProviderCheck>;
