import { z } from 'zod';
import { Euros } from '../credit/euros.ts';
import { Hosting } from '../definitions/integration.ts';
import { Label } from '../definitions/names.ts';
import { limits } from '../limits.ts';

export const Tier = z
  .enum(['sovereign', 'european', 'worldwide'])
  .describe('Fully sovereign: a European company or your own machine. European: its servers are in Europe.');
export type Tier = z.infer<typeof Tier>;

const Preset = z.enum(['melious', 'openrouter-eu', 'openai', 'local']);
export type Preset = z.infer<typeof Preset>;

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
    .describe('For a model that costs money: the longest answer, whose cost is reserved before each call.'),
});
export type OfferedModel = z.infer<typeof OfferedModel>;

const BaseUrl = z
  .url({
    protocol: /^https?$/,
    error: 'must be an address such as https://models.example.com/v1',
    abort: true,
  })
  .max(2000)
  .refine((address) => {
    const { username, password, search, hash } = new URL(address);
    return !(username || password || search || hash);
  }, 'must hold no password, query or fragment');

export const ProviderRequest = z.strictObject({
  preset: Preset.optional().describe('Gives `name`, `baseUrl` and `tier`.'),
  name: Label.optional(),
  baseUrl: BaseUrl.optional(),
  tier: Tier.optional(),
  apiKey: z
    .string()
    .trim()
    .regex(/^[\x21-\x7e]{0,8192}$/, 'must be ASCII without spaces')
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
    isAllowed: z.boolean().describe('False if the workspace demands the EU and this one is outside.'),
  })
  .meta({ id: 'Model' });
export type Model = z.infer<typeof Model>;
