import { z } from 'zod';
import { route, type Api } from '../../client/api.ts';
import { compileIntegration } from '../../compiler/integration.ts';
import { calledKeys } from '../../compiler/outline/children.ts';
import { checkShape } from '../../schemas/check.ts';
import { IntegrationView } from '../../schemas/definitions/integration.ts';
import { McpServer, McpServerView } from '../../schemas/definitions/mcp.ts';
import { Key } from '../../schemas/definitions/names.ts';
import { Draft, Installation, Publication } from '../../schemas/definitions/publishing.ts';
import { canonicalJson } from '../../schemas/json.ts';
import { Member } from '../../schemas/workspaces/members.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, ignoring, type ExitCode } from '../failure.ts';
import type { Problem } from '../problems.ts';
import { offerMove } from '../runs/move.ts';
import { styled, type Style } from '../terminal/text.ts';
import { inCallOrder } from './call-order.ts';
import { findingLines, findingsOf, keyClashes, keyOf, type Findings } from './findings.ts';
import { describeTrigger, readMembers } from './installation.ts';
import { describeOffer } from './mcp.ts';
import {
  applyResource,
  inDelegationOrder,
  isResource,
  problemsOfResource,
  referencesOf,
} from './resources.ts';
import { withCheckableUrl } from './database-url.ts';
import { offerSameService } from './same-service.ts';
import { withSecrets } from './secrets.ts';
import { readSources, type Source } from './sources.ts';

const styles = {
  created: 'green',
  updated: 'green',
  published: 'green',
  installed: 'green',
  unchanged: 'dim',
  draft: 'yellow',
  failed: 'red',
  skipped: 'yellow',
} satisfies Record<string, Style>;

interface Applied extends Findings {
  result: keyof typeof styles;
  version?: number;
  summary: string;
  installed?: Installation;
}

export async function apply(
  context: Context,
  paths: string[],
  options: { operators?: string } = {},
): Promise<ExitCode> {
  const operators = options.operators === undefined ? undefined : readMembers(options.operators);
  const { api, output } = context;
  const sources = await readSources(paths);
  const checked = sources.map((source) => findingsOf(source, obstaclesOf(source, sources)));
  if (checked.some(({ problems }) => problems.length > 0)) {
    output.printAll([...checked.flatMap(findingLines), styled('red', 'Nothing was changed.')]);
    const files = checked.map((found) => ({
      ...found,
      result: found.problems.length ? 'failed' : 'skipped',
    }));
    output.document({ ok: false, files });
    return exitCodes.failure;
  }
  // A missing server or a wrong key is then reported once, and not for each file.
  await api.get('/me', Member);

  const files: Applied[] = [];
  const basics = sources.filter(
    ({ definition }) => definition?.type !== 'workflow' && definition?.type !== 'agent',
  );
  const workflows = inCallOrder(sources).map(({ source }) => source);
  for (const source of [...basics, ...workflows, ...inDelegationOrder(sources)]) {
    const blocker = blockerOf(source, files);
    const { installed, ...applied }: Applied = blocker
      ? { ...findingsOf(source), result: 'skipped', summary: `skipped, since ${blocker}` }
      : await applyOne(api, source, operators);
    const { file, type, key, result, summary } = applied;
    output.printAll(findingLines(applied));
    output.print([
      `${file}: ${String(type)} `,
      styled('bold', String(key)),
      ' ',
      styled(styles[result], summary),
    ]);
    if (installed) output.printAll(await describeTrigger(api, installed));
    if (result === 'published' || result === 'installed')
      output.printAll(await offerMove(context, String(key)));
    if (type === 'integration' && result === 'updated')
      output.printAll(await offerSameService(context, String(key)));
    if (type === 'mcp-server' && result !== 'failed') output.print(await describeOffer(context, String(key)));
    files.push(applied);
  }
  const ok = files.every(({ problems }) => problems.length === 0);
  output.document({ ok, files });
  return ok ? exitCodes.success : exitCodes.failure;
}

/** A workflow would otherwise be published against the tools and workflows as they were. */
function blockerOf(source: Source, done: Applied[]): string | undefined {
  const { definition } = source;
  const missed = referencesOf(source).find((named) =>
    done.some(
      ({ type, key, result }) =>
        type === named.type && key === named.key && ['failed', 'skipped'].includes(result),
    ),
  );
  if (missed) return `the ${missed.type} ${missed.key} was not applied`;
  const failed = done.find(
    ({ type, result }) => (type === 'integration' || type === 'mcp-server') && result === 'failed',
  );
  if (failed) return failed.type === 'integration' ? 'an integration failed' : 'an MCP server failed';
  const called = calledKeys(definition?.value ?? {});
  const behind = done.find(
    ({ type, key, version }) => type === 'workflow' && !version && called.includes(String(key)),
  );
  return behind && `it calls ${String(behind.key)}, which was not published`;
}

/** What would keep a definition from being saved at all. An unfinished workflow can be saved. */
function obstaclesOf(source: Source, all: Source[]): Problem[] {
  if (!source.definition) return [];
  if (isResource(source)) return [...keyClashes(source, all), ...problemsOfResource(source)];
  const { type, value } = source.definition;
  const filled = type === 'workflow' ? undefined : withSecrets(value);
  const checked = !filled
    ? checkShape(z.object({ key: Key }), value)
    : type === 'integration'
      ? compileIntegration(withCheckableUrl(filled.value))
      : checkShape(McpServer, filled.value);
  return [...keyClashes(source, all), ...(filled?.unset ?? []), ...(checked.ok ? [] : checked.problems)];
}

async function applyOne(api: Api, source: Source, operators?: string[]): Promise<Applied> {
  try {
    if (isResource(source)) return await applyResource(api, source);
    return await (source.definition?.type === 'workflow'
      ? applyWorkflow(api, source, operators)
      : applyTools(api, source));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const problems = error.details.problems ?? [{ path: '', message: error.message }];
    return { ...findingsOf(source, problems), result: 'failed', summary: 'was not applied' };
  }
}

async function applyTools(api: Api, source: Source): Promise<Applied> {
  const key = String(keyOf(source));
  const [path, View] =
    source.definition?.type === 'integration'
      ? [route`/integrations/${key}`, IntegrationView]
      : [route`/mcp-servers/${key}`, McpServerView];
  const before = await api.get(path, View).catch(ignoring(404));
  // Always sent: the server never shows a secret, so a new one cannot be told from the old.
  const body = withSecrets(source.definition?.value ?? {}).value;
  const after = await api.call('PUT', path, View, { body });
  const isSame = canonicalJson(before) === canonicalJson(after);
  const result = isSame ? 'unchanged' : before ? 'updated' : 'created';
  const hasSecret = 'database' in after || after.auth.type !== 'none';
  const summary = isSame && hasSecret ? 'unchanged, its credentials saved again' : result;
  return { ...findingsOf(source), result, summary };
}

async function applyWorkflow(api: Api, source: Source, operators?: string[]): Promise<Applied> {
  const path = route`/workflows/${String(keyOf(source))}`;
  const draft = await api.call('PUT', path, Draft, { body: source.text });
  const findings = findingsOf(source, draft.problems, draft.warnings);
  if (draft.problems.length) {
    return { ...findings, result: 'draft', summary: 'saved as a draft, but not published' };
  }
  const install = (version: number) =>
    api.call('PUT', `${path}/installation`, Installation, { body: { version, operators } });
  if (draft.changed || draft.version === null) {
    const { version } = await api.call('POST', `${path}/publish`, Publication);
    const summary = `published and installed as version ${version}`;
    return { ...findings, result: 'published', version, summary, installed: await install(version) };
  }
  const { version } = draft;
  const installed = await api.get(`${path}/installation`, Installation).catch(ignoring(404));
  if (installed && installed.version >= version) {
    return {
      ...findings,
      result: 'unchanged',
      version,
      summary: `unchanged at version ${version}${operators ? ', with its operators set' : ''}`,
      installed: operators ? await install(installed.version) : installed,
    };
  }
  const summary = `unchanged, version ${version} installed`;
  return { ...findings, result: 'installed', version, summary, installed: await install(version) };
}
