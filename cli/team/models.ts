import { route } from '../../client/api.ts';
import { ProviderCheck } from '../../schemas/models/check.ts';
import { probeNames, statusNames } from '../../schemas/models/findings.ts';
import { Model, Provider } from '../../schemas/models/providers.ts';
import { en, type Phrase } from '../../schemas/phrase.ts';
import { readVariable } from '../arguments.ts';
import type { Context } from '../context.ts';
import { exitCodes, ignoring, wrongUsage, type ExitCode } from '../failure.ts';
import { table } from '../terminal/text.ts';
import { readEuros, showEuros } from './euros.ts';

interface ProviderOptions {
  preset?: string;
  baseUrl?: string;
  api?: string;
  tier?: string;
  keyFrom?: string;
  model?: string[];
  maxOutput?: string[];
  effort?: string[];
  check?: string | true;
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

/** Reads values such as `low`, for all models, and `gpt-5=low`, for one. */
function byModel(flag: string, texts: string[] = [], names: string[]): Map<string, string> {
  return new Map(
    texts.flatMap((text) => {
      const [value = '', name] = text
        .split('=')
        .map((part) => part.trim())
        .reverse();
      if (name !== undefined && !names.includes(name))
        throw wrongUsage(`${flag} names "${name}", which is no model of this provider.`);
      return (name === undefined ? names : [name]).map((each) => [each, value] as const);
    }),
  );
}

function readTokens(text: string): number {
  if (!/^\d+$/.test(text)) throw wrongUsage('--max-output takes a whole number of tokens, such as 32000.');
  return Number(text);
}

/** What the options leave out stays. A new address or preset brings its own tier and API. */
function requestOf(
  { model, keyFrom, maxOutput, effort, ...place }: ProviderOptions,
  saved: Provider | undefined,
) {
  const offered = model?.map((text) => readModel(text, saved)) ?? saved?.models;
  if (!offered) throw wrongUsage('Name at least one of its models with --model.');
  const { preset, name, baseUrl, api, tier } = saved ?? {};
  const hasMoved = place.preset !== undefined || (place.baseUrl ?? baseUrl) !== baseUrl;
  const kept = hasMoved ? {} : { preset, name, baseUrl, api, tier };
  const names = offered.map((each) => each.name);
  const [outputLimits, efforts] = [
    byModel('--max-output', maxOutput, names),
    byModel('--effort', effort, names),
  ];
  const tuned = offered.map((each) => {
    const [tokens, level] = [outputLimits.get(each.name), efforts.get(each.name)];
    return {
      ...each,
      ...(tokens !== undefined && { maxOutputTokens: readTokens(tokens) }),
      ...(level !== undefined && { reasoningEffort: level === 'default' ? undefined : level }),
    };
  });
  return { ...kept, ...place, apiKey: keyFrom && readVariable('--key-from', keyFrom), models: tuned };
}

async function checkModel({ api, output }: Context, key: string, model?: string): Promise<ExitCode> {
  output.print('Trying the model, which takes under a minute.');
  const check = await api.call('POST', route`/providers/${key}/check`, ProviderCheck, { body: { model } });
  const label = (name: Phrase, width: number) => en(name).padEnd(width);
  for (const { probe, status, message, detail } of check.results) {
    output.print(`${label(statusNames[status], 11)}${label(probeNames[probe], 17)}${en(message)}`);
    if (detail) output.print(`${' '.repeat(28)}Cause: ${en(detail)}`);
  }
  const verdict = check.ok ? `Agents can use ${check.model}` : `${check.model} has not passed the check`;
  output.print(`${verdict} (API: ${check.api}, ${check.seconds} s, ${showEuros(check.costEur)}).`);
  output.document(check);
  return check.ok ? exitCodes.success : exitCodes.failure;
}

export async function provider(
  context: Context,
  key: string,
  { check, ...options }: ProviderOptions,
): Promise<ExitCode> {
  const { api, output } = context;
  const runCheck = () => checkModel(context, key, check === true ? undefined : check);
  const isChange = Object.keys(options).length > 0;
  if (check !== undefined && !isChange) return runCheck();
  const path = route`/providers/${key}`;
  if (options.remove) {
    await api.send('DELETE', path);
    output.print(`Deleted the provider ${key}.`);
    output.document({ key, deleted: true });
    return exitCodes.success;
  }
  const found = api.get(path, Provider);
  const saved = await (isChange
    ? api.call('PUT', path, Provider, { body: requestOf(options, await found.catch(ignoring(404))) })
    : found);
  const { items } = await api.list('/models', Model);
  output.print(
    `${saved.name} at ${saved.baseUrl}, ${saved.hasApiKey ? 'with' : 'without'} an API key, through ${saved.api}`,
  );
  output.printAll(tableOf(items.filter((model) => model.provider === key)));
  if (check !== undefined) return runCheck();
  output.document(saved);
  return exitCodes.success;
}
