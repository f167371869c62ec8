import { route } from '../../client/api.ts';
import {
  Authorization,
  Connection,
  ServiceView,
  type AuthorizationRequest,
} from '../../schemas/connections/connections.ts';
import { isJsonObject, own } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { readAssignment } from '../arguments.ts';
import type { Context } from '../context.ts';
import { exitCodes, ignoring, wrongUsage, type ExitCode } from '../failure.ts';
import { didYouMean } from '../problems.ts';
import { styled, table } from '../terminal/text.ts';

interface Options extends AuthorizationRequest {
  secret?: string[];
  oauth?: true;
  key?: true;
  code?: string;
  remove?: true;
}

export async function connections({ api, output, command }: Context): Promise<ExitCode> {
  const [mine, services] = await Promise.all([
    api.list('/connections', Connection),
    api.list('/services', ServiceView),
  ]);
  const rows = mine.items.map(({ key, service, account, hosting, problem }) => [
    key,
    service,
    account ?? '',
    hosting,
    problem === undefined ? styled('green', 'connected') : styled('yellow', `connect again: ${en(problem)}`),
  ]);
  output.printAll(
    rows.length
      ? table(['KEY', 'SERVICE', 'ACCOUNT', 'HOSTING', 'STATUS'], rows)
      : ['You have no connections.'],
  );
  const keys = services.items.flatMap(({ key, methods }) => (methods.length ? key : []));
  output.print(
    styled('dim', `To add one: ${command('connect SERVICE')}. The services are ${keys.join(', ')}.`),
  );
  output.document(mine);
  return exitCodes.success;
}

export async function connect(
  context: Context,
  key: string,
  words: string[],
  options: Options,
): Promise<ExitCode> {
  const { api, output, prompter } = context;
  const path = route`/connections/${key}`;
  if (options.remove) {
    await api.send('DELETE', path);
    output.print(
      `Removed the connection ${key}. To end its access for good, withdraw that at the service too.`,
    );
    output.document({ key, removed: true });
    return exitCodes.success;
  }
  if (options.code !== undefined) return confirm(context, path, options.code);

  const before = await api.get(path, Connection).catch(ignoring(404));
  const service = await serviceNamed(context, options.service ?? before?.service ?? key);
  const request = {
    service: service.key,
    hosting: options.hosting ?? (service.hosting === 'connection' ? before?.hosting : undefined),
  };
  const prefersOAuth = service.methods.includes('oauth') && !service.oauthProblem && before?.method !== 'key';
  const hasFields = words.length > 0 || options.secret !== undefined || options.key;
  if (hasFields && !service.fields)
    throw wrongUsage(`${service.name} takes no key or other field. Leave them out.`);
  if (options.oauth && !service.methods.includes('oauth'))
    throw wrongUsage(`${service.name} takes a key. Leave out --oauth.`);
  try {
    if (options.oauth || !service.fields || (prefersOAuth && !hasFields))
      return await authorize(context, key, { ...request, fullAccess: options.fullAccess });
    const fields = await readFields(context, service, words, options.secret ?? [], before?.method === 'key');
    if (!fields) return exitCodes.failure;
    return show(context, await api.call('PUT', path, Connection, { body: { ...request, fields } }));
  } finally {
    prompter?.release();
  }
}

async function serviceNamed({ api }: Context, key: string): Promise<ServiceView> {
  const services = (await api.list('/services', ServiceView)).items.filter(({ methods }) => methods.length);
  const service = services.find((candidate) => candidate.key === key);
  if (service) return service;
  const keys = services.map((candidate) => candidate.key);
  const remedy = didYouMean(key, keys, `Name one of ${keys.join(', ')} with --service.`);
  throw wrongUsage(`"${key}" is no service to connect to. ${remedy}`);
}

/** Undefined if the person gave up. A secret is never taken from the command line, which others can see. */
async function readFields(
  { prompter }: Context,
  { fields: schema, secretFields }: ServiceView,
  words: string[],
  secrets: string[],
  isSaved: boolean,
) {
  const fields = new Map<string, string>();
  // Not quoted, since it may be the secret itself.
  if (words.some((word) => word.indexOf('=') < 1))
    throw wrongUsage('Give each field as name=value. Leave a secret out to be asked, or use --secret.');
  for (const { name, text } of words.map(readAssignment)) {
    if (secretFields.includes(name))
      throw wrongUsage(`"${name}" is a secret. Leave it out to be asked, or give --secret ${name}=VARIABLE.`);
    fields.set(name, text);
  }
  for (const word of secrets) {
    const [name = '', variable = ''] = word.split('=');
    const value = own(process.env, variable);
    if (!value) throw wrongUsage('--secret takes name=VARIABLE, with an environment variable that is set.');
    fields.set(name, value);
  }
  const required = Array.isArray(schema?.required) ? schema.required : [];
  for (const name of Object.keys(isJsonObject(schema?.properties) ? schema.properties : {})) {
    const isSecret = secretFields.includes(name);
    if (fields.has(name) || !(isSecret || required.includes(name))) continue;
    if (!prompter && !isSaved && isSecret && required.includes(name))
      throw wrongUsage(`"${name}" cannot be asked for without a terminal. Give --secret ${name}=VARIABLE.`);
    if (!prompter) continue;
    const question = `${name}${isSecret && isSaved ? ' (empty keeps the saved one)' : ''}: `;
    const typed = await (isSecret ? prompter.askSecret(question) : prompter.ask(question));
    if (typed === undefined) return undefined;
    if (typed !== '') fields.set(name, typed);
  }
  return Object.fromEntries(fields);
}

async function authorize(context: Context, key: string, body: AuthorizationRequest): Promise<ExitCode> {
  const { api, output, prompter, command } = context;
  const path = route`/connections/${key}`;
  const authorization = await api.call('POST', `${path}/authorize`, Authorization, { body });
  output.print('Open this in your browser, and allow access:', `  ${authorization.url}`);
  const code = await prompter?.ask('The code that it then shows: ');
  if (code) return confirm(context, path, code);
  output.print(`Then finish with the code that it shows: ${command(`connect ${key} --code CODE`)}`);
  output.document(authorization);
  return exitCodes.stillOpen;
}

async function confirm(context: Context, path: string, code: string): Promise<ExitCode> {
  return show(context, await context.api.call('POST', `${path}/confirm`, Connection, { body: { code } }));
}

function show({ output }: Context, connection: Connection): ExitCode {
  const { key, account } = connection;
  output.print([styled('green', 'Connected '), styled('bold', key), account ? ` as ${account}.` : '.']);
  output.document(connection);
  return exitCodes.success;
}
