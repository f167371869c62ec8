import { route, type Api } from '../../client/api.ts';
import { Installation, type InstallationRequest } from '../../schemas/definitions/publishing.ts';
import { en } from '../../schemas/phrase.ts';
import { ScheduleTimes } from '../../schemas/triggers/times.ts';
import { own } from '../../schemas/json.ts';
import { readAssignment, readVariable } from '../arguments.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, ignoring, type ExitCode } from '../failure.ts';
import { memberNames } from '../team/members.ts';
import { styled, zonedTimeOf, type Line } from '../terminal/text.ts';

interface Options {
  pause?: true;
  unpause?: true;
  use?: number;
  rotate?: true;
  retryEvents?: true;
  signingSecretFrom?: string;
  connection?: string[];
  viewers?: string;
  operators?: string;
  remove?: true;
}

const pathOf = (key: string) => route`/workflows/${key}/installation`;

export const readMembers = (list: string): string[] =>
  list.trim() === 'none' ? [] : list.split(/[\s,;]+/).filter(Boolean);

async function nextTimes(api: Api, key: string, limit: number): Promise<string[]> {
  return (await api.get(`${pathOf(key)}/times`, ScheduleTimes, { query: { limit } })).items;
}

export async function installation(context: Context, key: string, options: Options): Promise<ExitCode> {
  const { api, output } = context;
  const path = pathOf(key);
  const { pause, unpause, use, viewers, operators, signingSecretFrom } = options;
  const body: InstallationRequest = {
    ...((pause ?? unpause) && { paused: !!pause }),
    ...(use !== undefined && { version: use }),
    ...(viewers !== undefined && { viewers: readMembers(viewers) }),
    ...(operators !== undefined && { operators: readMembers(operators) }),
    ...(signingSecretFrom !== undefined && {
      signingSecret: readVariable('--signing-secret-from', signingSecretFrom),
    }),
  };
  if (options.remove) {
    // The list also holds an installation whose workflow is no longer shared.
    const { items } = await api.list('/installations', Installation);
    if (!items.some(({ workflow }) => workflow === key))
      throw new Failure(`You have not installed "${key}".`, { status: 404 });
    await api.send('DELETE', path);
    output.print(`Removed your installation of ${key}. Its open runs go on.`);
    output.document({ workflow: key, removed: true });
    return exitCodes.success;
  }
  // Only --use makes an installation where there is none.
  let installed = use === undefined ? await api.get(path, Installation) : undefined;
  if (options.connection) {
    const before = installed ?? (await api.get(path, Installation).catch(ignoring(404)));
    const named = options.connection
      .map(readAssignment)
      .map(({ name, text }) => [name, text.trim()] as const);
    body.connections = { ...before?.connections, ...Object.fromEntries(named) };
  }
  if (!installed || Object.keys(body).length) installed = await api.call('PUT', path, Installation, { body });
  if (options.rotate) installed = await api.call('POST', `${path}/rotate`, Installation);
  if (options.retryEvents) {
    await api.send('POST', `${path}/retry-events`);
    output.note('The next poll tries the unread events again.');
  }

  const times = await nextTimes(api, key, 5);
  const { version, paused, webhookUrl, formUrl } = installed;
  output.print([styled('bold', key), `, version ${version}`, paused ? styled('yellow', ', paused') : '']);
  if (formUrl) output.print(`  Form: ${formUrl}`);
  if (webhookUrl) output.print(`  Webhook: ${webhookUrl}`, ...secretAdvice(installed));
  for (const url of installed.handedOverUrls ?? []) output.print(`  Handed over to you: ${url}`);
  if (installed.awaitsHandover)
    output.print(
      styled(
        'yellow',
        `  It uses your connections once you accept it: npx stellwerk handovers --accept ${key}`,
      ),
    );
  for (const [service, connection] of Object.entries(installed.connections ?? {}))
    output.print(`  Connection to ${service}: ${connection}`);
  if (installed.viewers.length)
    output.print(`  Viewers: ${installed.viewers.map(await memberNames(context)).join(', ')}`);
  if (installed.operators.length)
    output.print(`  Operators: ${installed.operators.map(await memberNames(context)).join(', ')}`);
  output.printAll(serviceLines(installed));
  if (times.length)
    output.print(
      paused ? '  Would run at:' : '  Runs at:',
      ...times.map((time) => `    ${zonedTimeOf(time)}`),
    );
  output.document({ ...installed, times });
  return exitCodes.success;
}

function secretAdvice({ workflow, hasSigningSecret }: Installation): Line[] {
  if (hasSigningSecret !== false) return [];
  const command = `npx stellwerk installation ${workflow} --signing-secret-from VARIABLE`;
  return [styled('yellow', `  It refuses its sender until it has its secret: ${command}`)];
}

function serviceLines({
  workflow,
  connections = {},
  missingConnections = [],
  polling,
}: Installation): Line[] {
  const lines: Line[] = missingConnections.flatMap((service) => {
    const key = own(connections, service);
    const words = (key ?? service) === service ? service : `${String(key)} --service ${service}`;
    const advice = [`  It lacks a working connection to ${service}: npx stellwerk connect ${words}`];
    if (!key)
      advice.push(
        `  If you have several: npx stellwerk installation ${workflow} --connection ${service}=KEY`,
      );
    return advice.map((line) => styled('yellow', line));
  });
  if (polling?.polledAt) lines.push(`  Has seen all events up to ${zonedTimeOf(polling.polledAt)}`);
  if (polling?.error && missingConnections.length === 0)
    lines.push(styled('yellow', `  Its last poll failed: ${en(polling.error.message)}`));
  const unread = polling?.unread ?? [];
  for (const { id, cause, isGivenUp } of unread)
    lines.push(
      styled(
        'yellow',
        `  The event ${id} ${isGivenUp ? 'was given up' : 'will be tried again'}: ${en(cause)}`,
      ),
    );
  if (unread.length)
    lines.push(`  To try them at the next poll: npx stellwerk installation ${workflow} --retry-events`);
  return lines;
}

export async function describeTrigger(api: Api, installed: Installation): Promise<Line[]> {
  return [...(await describeStart(api, installed)), ...serviceLines(installed)];
}

/** How a workflow starts by itself. Without a webhook's address, since `apply` often writes to a build log. */
async function describeStart(api: Api, installed: Installation): Promise<Line[]> {
  const { workflow, paused, webhookUrl, formUrl } = installed;
  if (paused) return [styled('yellow', `  It is paused: npx stellwerk installation ${workflow} --unpause`)];
  if (formUrl) return [`  Form: ${formUrl}`];
  if (webhookUrl)
    return [`  Its secret address: npx stellwerk installation ${workflow}`, ...secretAdvice(installed)];
  return (await nextTimes(api, workflow, 1)).map((time) => `  Next run: ${zonedTimeOf(time)}`);
}
