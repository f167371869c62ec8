import { route } from '../../client/api.ts';
import { Model, Provider } from '../../schemas/models/providers.ts';
import { readVariable } from '../arguments.ts';
import type { Context } from '../context.ts';
import { exitCodes, ignoring, wrongUsage, type ExitCode } from '../failure.ts';
import { table } from '../terminal/text.ts';
import { readEuros, showEuros } from './euros.ts';

interface ProviderOptions {
  preset?: string;
  baseUrl?: string;
  tier?: string;
  keyFrom?: string;
  model?: string[];
  remove?: boolean;
}

const tiers = { sovereign: 'fully sovereign', european: 'European servers', worldwide: 'outside the EU' };

function tableOf(models: Model[]) {
  const rows = models.map(({ id, tier, price, isDefault, isAllowed }) => [
    id,
    tiers[tier],
    price ? `${showEuros(price.inputEur)} in, ${showEuros(price.outputEur)} out` : 'no price',
    [isDefault && 'default', !isAllowed && 'refused: EU only'].filter(Boolean).join(', '),
  ]);
  return table(['MODEL', 'TIER', 'A MILLION TOKENS', ''], rows);
}

export async function models({ api, output, command }: Context): Promise<ExitCode> {
  const all = await api.list('/models', Model);
  output.printAll(
    all.items.length ? tableOf(all.items) : [`There is no model. See: ${command('provider --help')}`],
  );
  output.document(all);
  return exitCodes.success;
}

function readModel(text: string, saved: Provider | undefined) {
  const [name = '', prices] = text.split('=').map((part) => part.trim());
  const before = saved?.models.find((model) => model.name === name);
  if (prices === undefined) return { ...before, name };
  const amounts = prices.split('/');
  if (amounts.length !== 2)
    throw wrongUsage(`--model takes two prices, in and out, such as ${name}=0.15/0.60.`);
  const [inputEur, outputEur] = amounts.map((amount) => readEuros('--model', amount));
  return { ...before, name, price: { inputEur, outputEur } };
}

/** What the options leave out stays. A new address or preset brings its own tier. */
function requestOf({ model, keyFrom, ...place }: ProviderOptions, saved: Provider | undefined) {
  const offered = model?.map((text) => readModel(text, saved)) ?? saved?.models;
  if (!offered) throw wrongUsage('Name at least one of its models with --model.');
  const { preset, name, baseUrl, tier } = saved ?? {};
  const hasMoved = place.preset !== undefined || (place.baseUrl ?? baseUrl) !== baseUrl;
  const kept = hasMoved ? {} : { preset, name, baseUrl, tier };
  return { ...kept, ...place, apiKey: keyFrom && readVariable('--key-from', keyFrom), models: offered };
}

export async function provider(
  { api, output }: Context,
  key: string,
  options: ProviderOptions,
): Promise<ExitCode> {
  const path = route`/providers/${key}`;
  if (options.remove) {
    await api.send('DELETE', path);
    output.print(`Deleted the provider ${key}.`);
    output.document({ key, deleted: true });
    return exitCodes.success;
  }
  const found = api.get(path, Provider);
  const saved = await (Object.keys(options).length > 0
    ? api.call('PUT', path, Provider, { body: requestOf(options, await found.catch(ignoring(404))) })
    : found);
  const { items } = await api.list('/models', Model);
  output.print(`${saved.name} at ${saved.baseUrl}, ${saved.hasApiKey ? 'with' : 'without'} an API key`);
  output.printAll(tableOf(items.filter((model) => model.provider === key)));
  output.document(saved);
  return exitCodes.success;
}
