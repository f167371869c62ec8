import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import type { Client } from './client.ts';
import { Instance } from './instance.ts';
import { ScriptedModel } from './model.ts';
import { Service } from './service.ts';

export interface World {
  instance: Instance;
  api: Client;
  /** The service behind the integration `erp`. */
  erp: Service;
  model: ScriptedModel;
  /** Replaces the integration `erp`. */
  putErp(tools: object, rest?: object): Promise<unknown>;
}

type Environment = Record<string, string>;

export const erpToken = 'erp-secret-token';

type Settings = Environment | ((erp: Service) => Environment);

/** One instance, one outside service and one model for a test file. Each test finds `erp` with these tools. */
export function useWorld(tools: object, environment?: Settings): World {
  const world = useBareWorld(environment);
  useErpTools(world, tools);
  return world;
}

/** Each test of the enclosing `describe` finds `erp` with these tools. */
export function useErpTools(world: World, tools: object): void {
  beforeEach(() => world.putErp(tools));
}

/** For the end of a group of tests whose runs would go on calling `erp` in the next group. */
export async function cancelOpenRuns(api: Client): Promise<void> {
  for (const status of ['queued', 'running', 'waiting', 'interrupted']) {
    const { items } = await api.ok('GET', `/runs?status=${status}&limit=200`);
    // One that has ended meanwhile is refused.
    for (const { id } of items) await api.request('POST', `/runs/${id}/cancel`);
  }
}

/** A world without the integration `erp`, for a file whose groups of tests each want their own tools. */
export function useBareWorld(environment: Settings = {}): World {
  const world = {
    putErp: (tools: object, rest = {}) =>
      world.api.ok('PUT', '/integrations/erp', {
        baseUrl: world.erp.url,
        auth: { type: 'bearer', token: erpToken },
        tools,
        ...rest,
      }),
  } as World;

  beforeAll(async () => {
    world.erp = await Service.start();
    world.model = new ScriptedModel(await Service.start());
    world.instance = await Instance.create({
      STELLWERK_ALLOW_HOSTS: world.erp.host,
      STELLWERK_ALLOW_WEB_HOSTS: world.erp.host,
      ...world.model.environment,
      ...(typeof environment === 'function' ? environment(world.erp) : environment),
    });
    world.api = (await world.instance.boot()).api;
  });
  beforeEach(() => {
    world.erp.reset();
    world.model.script();
  });
  afterAll(async () => {
    await Promise.all([world.erp.stop(), world.model.service.stop()]);
    await world.instance.stop();
  });
  return world;
}
