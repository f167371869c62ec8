import { route } from '../../client/api.ts';
import { McpServerView, McpToolView, type McpReview } from '../../schemas/definitions/mcp.ts';
import { en } from '../../schemas/phrase.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, wrongUsage, type ExitCode } from '../failure.ts';
import { didYouMean } from '../problems.ts';
import { counted, styled, table, type Line, type Part } from '../terminal/text.ts';
import { yamlOf } from './yaml.ts';

/** A server's key has no dot, and a tool's name may. */
function splitName(name: string): { key: string; tool?: string } {
  const [key = '', ...rest] = name.split('.');
  return { key, tool: rest.length ? rest.join('.') : undefined };
}

const toolsOf = ({ api }: Context, key: string) => api.list(route`/mcp-servers/${key}/tools`, McpToolView);

export async function mcp(
  context: Context,
  name: string | undefined,
  options: { refresh?: true; remove?: true },
): Promise<ExitCode> {
  const { api, output } = context;
  const { key, tool } = splitName(name ?? '');
  if (options.remove && (!key || tool !== undefined)) throw wrongUsage('--remove takes the key of a server.');
  if (options.refresh && !key) throw wrongUsage('--refresh takes the key of a server.');
  if (options.refresh) await api.send('POST', route`/mcp-servers/${key}/refresh`);
  if (options.remove) {
    await api.send('DELETE', route`/mcp-servers/${key}`);
    output.print(`Removed the MCP server ${key}.`);
    output.document({ key, removed: true });
  } else if (name === undefined) await listServers(context);
  else if (tool === undefined) await listTools(context, key);
  else await showTool(context, key, tool);
  return exitCodes.success;
}

async function listServers({ api, output }: Context): Promise<void> {
  const servers = await api.list('/mcp-servers', McpServerView);
  const rows = servers.items.map(({ key, url, auth, hosting }) => [key, url, auth.type, hosting]);
  output.printAll(
    rows.length ? table(['KEY', 'URL', 'AUTH', 'HOSTING'], rows) : ['There are no MCP servers.'],
  );
  output.document(servers);
}

async function listTools(context: Context, key: string): Promise<void> {
  const { output, command } = context;
  const tools = await toolsOf(context, key);
  const rows = tools.items.map((tool) => [
    `${key}.${tool.name}`,
    tool.hints.readOnlyHint === true ? 'reads' : 'writes',
    standingOf(tool),
  ]);
  if (rows.length === 0) output.print(await describeOffer(context, key));
  else {
    output.printAll(table(['TOOL', 'THE SERVER SAYS', 'COUNTS AS'], rows));
    output.print(styled('dim', `To read and review one: ${command('mcp TOOL')}`));
  }
  output.document(tools);
}

function standingOf({ usable, status, review }: McpToolView): Part {
  if (!usable) return styled('dim', 'cannot be used');
  return review
    ? describeReview(review)
    : styled('yellow', `a write; ${status === 'changed' ? 'changed since its review' : 'not reviewed'}`);
}

function describeReview({ readOnly, repeatable, trustErrors, destinations }: McpReview): string {
  if (readOnly) return 'read-only';
  const marks = [
    repeatable && 'repeatable',
    trustErrors && 'errors trusted',
    destinations && `destinations: ${destinations.join(', ') || 'none'}`,
  ];
  return ['a write', ...marks.filter(Boolean)].join('; ');
}

async function showTool(context: Context, key: string, name: string): Promise<void> {
  const { output, command } = context;
  const { items } = await toolsOf(context, key);
  const tool = items.find((candidate) => candidate.name === name);
  if (!tool) {
    const remedy = didYouMean(
      name,
      items.map((other) => other.name),
      `See ${command(`mcp ${key}`)}`,
    );
    throw new Failure(`"${key}" has no tool "${name}". ${remedy}`);
  }
  const { description, input, hints, note, fingerprint } = tool;
  // As YAML, so that the reviewer sees the characters that hide text from people.
  output.source(yamlOf({ description, input, hints }));
  output.print(
    '',
    ...(note ? [en(note)] : []),
    [styled('bold', `${key}.${name}`), ': ', standingOf(tool)],
    `If it changes nothing: ${command(`review ${key}.${name} ${fingerprint} --read-only`)}`,
  );
  output.document(tool);
}

export async function review(
  { api, output }: Context,
  name: string,
  fingerprint: string,
  { destinations, ...marks }: Partial<Omit<McpReview, 'destinations'>> & { destinations?: string },
): Promise<ExitCode> {
  const { key, tool } = splitName(name);
  if (tool === undefined) throw wrongUsage(`Name the server and the tool, such as ${key}.search.`);
  const named = destinations
    ?.split(',')
    .map((word) => word.trim())
    .filter(Boolean);
  const body = {
    fingerprint,
    readOnly: false,
    repeatable: false,
    trustErrors: false,
    ...marks,
    destinations: named,
  };
  await api.send('POST', route`/mcp-servers/${key}/tools/${tool}/review`, { body });
  output.print(
    [styled('bold', name), `: ${describeReview(body)}`],
    styled('dim', 'A new mark counts for the versions that are published from now on.'),
  );
  output.document({ tool: name, ...body });
  return exitCodes.success;
}

/** What a server offers, and what is left to do. */
export async function describeOffer(context: Context, key: string): Promise<Line> {
  const { api, command } = context;
  const { items } = await toolsOf(context, key);
  if (items.length === 0 && (await api.get(route`/mcp-servers/${key}`, McpServerView)).auth.type === 'oauth')
    return `  To list its tools: ${command(`connect ${key}`)}, then ${command(`mcp ${key} --refresh`)}`;
  const reads = items.filter(({ review }) => review?.readOnly).length;
  const changed = items.filter(({ status }) => status === 'changed').length;
  return [
    `  ${counted(items.length, 'tool')}, ${reads} marked read-only`,
    changed ? styled('yellow', `, ${changed} changed since their review`) : '',
    `: ${command(`mcp ${key}`)}`,
  ];
}
