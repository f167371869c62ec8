import { z } from 'zod';
import { Euros } from '../credit/euros.ts';
import { Hosting } from '../definitions/integration.ts';
import { Label } from '../definitions/names.ts';
import { limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

export const Tier = z
  .enum(['sovereign', 'european', 'worldwide'])
  .describe('Fully sovereign: a European company or your own machine. European: its servers are in Europe.');
export type Tier = z.infer<typeof Tier>;

export const Preset = z.enum([
  'melious',
  'mistral',
  'openrouter-eu',
  'openai',
  'azure',
  'anthropic',
  'gemini',
  'local',
]);
export type Preset = z.infer<typeof Preset>;

export const ModelApi = z
  .enum(['chat', 'responses'])
  .describe("OpenAI's chat completions, or its Responses API.");
export type ModelApi = z.infer<typeof ModelApi>;

export const ReasoningEffort = z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);
export type ReasoningEffort = z.infer<typeof ReasoningEffort>;

const Price = z.strictObject({ inputEur: Euros, outputEur: Euros }).describe('For a million tokens.');
export type Price = z.infer<typeof Price>;

export const defaultOutputTokens = 8192;

const OfferedModel = z.strictObject({
  name: z.string().trim().min(1).max(200).describe('As the provider calls it.'),
  price: Price.optional(),
  maxOutputTokens: z
    .int()
    .min(1)
    .max(limits.outputTokens)
    .default(defaultOutputTokens)
    .describe(
      'The longest answer with its reasoning, whose cost is reserved before each call. A free model is not held to the default.',
    ),
  reasoningEffort: ReasoningEffort.optional().describe("By default the model's own."),
});
export type OfferedModel = z.infer<typeof OfferedModel>;

const BaseUrl = z
  .url({
    protocol: /^https?$/,
    ...saying(
      phrase(
        'must be an address such as https://models.example.com/v1',
        'muss eine Adresse wie https://models.example.com/v1 sein',
      ),
    ),
    abort: true,
  })
  .max(2000)
  .refine(
    (address) => {
      const { username, password, search, hash } = new URL(address);
      return !(username || password || search || hash);
    },
    saying(
      phrase(
        'must hold no password, query or fragment',
        'darf kein Passwort, keine Query und kein Fragment enthalten',
      ),
    ),
  );

export const ProviderRequest = z.strictObject({
  preset: Preset.optional().describe('Gives `name`, `tier` and, except for `azure`, `baseUrl`.'),
  name: Label.optional(),
  baseUrl: BaseUrl.optional(),
  tier: Tier.optional(),
  api: ModelApi.optional().describe("By default `responses` at OpenAI's and Azure's hosts, else `chat`."),
  apiKey: z
    .string()
    .trim()
    .regex(
      /^[\x21-\x7e]{0,8192}$/,
      saying(phrase('must be ASCII without spaces', 'muss aus ASCII-Zeichen ohne Leerzeichen bestehen')),
    )
    .nullish()
    .describe(
      'Never shown. Left out or blank, it stays, and null removes it. A new `baseUrl` needs it again.',
    ),
  models: z.array(OfferedModel).min(1).max(limits.modelsPerProvider),
});
export type ProviderRequest = z.infer<typeof ProviderRequest>;

export const Provider = z
  .object({
    key: z.string(),
    preset: Preset.optional(),
    name: z.string(),
    baseUrl: z.string(),
    api: ModelApi,
    tier: Tier,
    hosting: Hosting,
    hasApiKey: z.boolean(),
    models: z.array(OfferedModel),
  })
  .meta({ id: 'Provider' });
export type Provider = z.infer<typeof Provider>;

export const Model = z
  .object({
    id: z.string().describe("`provider/name`, for a step's `model`."),
    provider: z.string(),
    ...OfferedModel.shape,
    tier: Tier,
    hosting: Hosting,
    isDefault: z.boolean().describe('Whether a step that names no model gets this one.'),
    hasPassedCheck: z
      .boolean()
      .describe("Whether it passed its last check, with its provider's present address and key."),
    isAllowed: z.boolean().describe('False if the workspace demands the EU and this one is outside.'),
  })
  .meta({ id: 'Model' });
export type Model = z.infer<typeof Model>;
