import { afterAll, beforeAll, expect } from '@jest/globals';
import type { McpToolView } from '../../schemas/definitions/mcp.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { Service } from '../support/service.ts';
import { useWorld, type World } from '../support/world.ts';
import { startAuthority } from './authority.ts';
import { SdkServer, startEverything, type TestTool } from './servers.ts';

export interface Stage {
  world: World;
  /** The protocol's reference server. */
  everything: Awaited<ReturnType<typeof startEverything>>;
  authority: Awaited<ReturnType<typeof startAuthority>>;
  /** Hosts every `SdkServer`. */
  service: Service;
}

export const firstSecret = 'the first secret of this instance';

export function useStage(): Stage {
  const stage = {} as Stage;
  const servers = () => [stage.everything, stage.authority, stage.service];
  beforeAll(async () => {
    [stage.everything, stage.authority, stage.service] = await Promise.all([
      startEverything(),
      startAuthority(),
      Service.start(),
    ]);
  });
  afterAll(() => Promise.all(servers().map((server) => server.stop())));
  stage.world = useWorld({}, () => ({
    STELLWERK_SECRET: firstSecret,
    STELLWERK_ALLOW_HOSTS: servers()
      .map(({ host }) => host)
      .join(),
  }));
  return stage;
}

export const action = (tool: string, rest: object = {}) => ({
  id: 'call',
  kind: 'action',
  tool,
  fills: { answer: '{{ result }}' },
  ...rest,
});

export const answerOf = ({ fields, interruption, error }: Run) =>
  fields.answer && 'value' in fields.answer ? fields.answer.value : (interruption ?? error);

export const unapproved = { approval: false };

export const stopped = (reason: string, message: string) => ({
  status: 'interrupted',
  interruption: { reason, message: expect.stringContaining(message) },
});

/** What an admin does with MCP servers. */
export function actsOn(stage: Stage) {
  const { world } = stage;
  const put = (key: string, definition: object) =>
    world.api.request('PUT', `/mcp-servers/${key}`, definition);

  async function serving(
    key: string,
    tools: Record<string, TestTool>,
    rest: object = {},
  ): Promise<SdkServer> {
    const server = new SdkServer(stage.service, key, tools);
    await world.api.ok('PUT', `/mcp-servers/${key}`, { url: server.url, ...rest });
    return server;
  }

  async function toolsOf(key: string): Promise<Record<string, McpToolView>> {
    const { items } = await world.api.ok('GET', `/mcp-servers/${key}/tools?limit=200`);
    return Object.fromEntries(items.map((tool: McpToolView) => [tool.name, tool]));
  }

  async function review(key: string, name: string, marks: object = { readOnly: true }): Promise<void> {
    const { fingerprint } = (await toolsOf(key))[name] ?? {};
    await world.api.ok('POST', `/mcp-servers/${key}/tools/${name}/review`, { fingerprint, ...marks });
  }

  const deploy = (tool: string, rest?: object) => world.api.deploy({ steps: [action(tool, rest)] });
  const call = async (tool: string, rest?: object) => world.api.run(await deploy(tool, rest));

  async function resume(run: Run, body?: object): Promise<Run> {
    await world.api.ok('POST', `/runs/${run.id}/resume`, body);
    return world.api.rested(run);
  }

  return { put, serving, toolsOf, review, deploy, call, resume };
}
