import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Client } from '../../test/support/client.ts';
import { Instance } from '../../test/support/instance.ts';
import { ScriptedModel } from '../../test/support/model.ts';
import { Service } from '../../test/support/service.ts';
import { signUp } from '../../test/teams/people.ts';
import type { Lifetime } from '../../workers/lifetime.ts';
import { Sink } from '../speed/sink.ts';
import { quick, tools } from '../speed/workflows.ts';

/** Prepares an input, and gives the function that sends it. That says what became of it, or throws if that is wrong. */
export type Input = (site: Site) => Promise<() => Promise<string>>;

/** A new instance with two workspaces: the first sends the input, and the other goes about its work. */
export class Site {
  private constructor(
    readonly instance: Instance,
    readonly other: Client,
    /** What the other workspace writes to. */
    readonly sink: Sink,
    /** What the first workspace calls, as the integration `erp`. */
    readonly erp: Service,
    readonly model: ScriptedModel,
  ) {}

  static async open(lifetime: Lifetime, folder = tmpdir()): Promise<Site> {
    const [sink, erp] = await Promise.all([Sink.start(0), Service.start()]);
    const model = new ScriptedModel(await Service.start());
    const instance = await Instance.create({
      STELLWERK_DATA: join(mkdtempSync(join(folder, 'stellwerk-bench-')), 'data'),
      STELLWERK_ALLOW_HOSTS: `${sink.host},${erp.host}`,
      STELLWERK_HOSTS_FOR: 'all',
      STELLWERK_OPEN_SIGN_UP: 'true',
      STELLWERK_RETENTION_DAYS: '30',
      // As `npm start` and the image set it.
      MALLOC_MMAP_THRESHOLD_: '131072',
      ...model.environment,
    });
    lifetime.atEnd(() => instance.stop());
    await instance.boot();
    const other = await signUp(instance.api.url);
    await other.ok('PUT', '/integrations/sink', { baseUrl: `http://${sink.host}`, tools });
    await other.deploy(quick, 'quick');
    await other.run('quick', { job: 'warm-up' });
    return new Site(instance, other, sink, erp, model);
  }

  get api(): Client {
    return this.instance.api;
  }

  async putErp(erpTools: object): Promise<void> {
    await this.api.ok('PUT', '/integrations/erp', { baseUrl: this.erp.url, tools: erpTools });
  }

  /** Deploys a workflow that strangers can start, and gives its address. */
  async deployOpen(definition: object): Promise<string> {
    const path = `/workflows/${await this.api.deploy(definition)}/installation`;
    const { webhookUrl, formUrl } = (await this.api.ok('GET', path)) as Record<string, string | undefined>;
    return String(webhookUrl ?? formUrl);
  }

  async close(): Promise<void> {
    await this.instance.stop();
    await Promise.all([this.erp.stop(), this.model.service.stop()]);
  }
}

export const times = <T>(count: number, make: (index: number) => Promise<T>): Promise<T[]> =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** Counts equal values, as in "3 × 202, 57 × 429". Throws if one is not among those that are right. */
export function tally<T extends string | number>(values: T[], right: T[]): string {
  const text = [...new Set(values)]
    .map((value) => `${values.filter((each) => each === value).length} × ${String(value)}`)
    .join(', ');
  if (values.some((value) => !right.includes(value))) throw new Error(`It ended with ${text}.`);
  return text;
}
