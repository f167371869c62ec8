import type { Run } from '../../schemas/runs/run.ts';
import type { Client } from '../../test/support/client.ts';
import { Instance } from '../../test/support/instance.ts';
import { ScriptedModel } from '../../test/support/model.ts';
import { Service } from '../../test/support/service.ts';
import type { Lifetime } from '../../workers/lifetime.ts';
import { inFlight, median, oneByOne, send } from './load.ts';
import type { Options } from './options.ts';
import { Sink } from './sink.ts';
import { approved, quick, tools } from './workflows.ts';

let jobs = 0;
export const newJob = () => `job-${Date.now().toString(36)}-${++jobs}`;

/** `stellwerk start` as users run it, with a service and a model on loopback. */
export class Stage {
  private constructor(
    readonly options: Options,
    readonly instance: Instance,
    readonly sink: Sink,
    readonly model: ScriptedModel,
  ) {}

  static async open(lifetime: Lifetime, options: Options): Promise<Stage> {
    const sink = await Sink.start(options.servicePort);
    const model = new ScriptedModel(await Service.start());
    const instance = await Instance.create({
      STELLWERK_ALLOW_HOSTS: sink.host,
      STELLWERK_OPEN_SIGN_UP: 'true',
      // As `npm start` and the image set it.
      MALLOC_MMAP_THRESHOLD_: '131072',
      ...model.environment,
    });
    lifetime.atEnd(() => instance.stop());
    const stage = new Stage(options, await instance.boot(), sink, model);
    await stage.furnish(stage.api);
    return stage;
  }

  get api(): Client {
    return this.instance.api;
  }

  get pids(): number[] {
    const { temporal, mongo } = this.instance.servers;
    return [this.instance.process.pid, temporal.pid, mongo.pid];
  }

  async furnish(api: Client): Promise<void> {
    await api.ok('PUT', '/integrations/sink', { baseUrl: `http://${this.sink.host}`, tools });
    await api.deploy(quick, 'quick');
    await api.deploy(approved, 'approved');
  }

  /** Gives the run once it has the status, and throws if it rests with another. */
  async run(key: string, input: object, status: Run['status'], api = this.api): Promise<Run> {
    const url = `${api.url}/api/v1/workflows/${key}/runs?wait=60`;
    let run = JSON.parse(await send(url, { input }, api.key)) as Run;
    while (run.status === 'queued' || run.status === 'running') run = await api.rested(run);
    if (run.status !== status) throw new Error(`A run is not ${status}: ${JSON.stringify(run)}`);
    return run;
  }

  async quickRun(api = this.api): Promise<void> {
    const job = newJob();
    await this.run('quick', { job }, 'completed', api);
    this.sink.requireBothWritesOnce(job);
  }

  warmUp(): Promise<number> {
    return inFlight(
      4,
      (begun) => begun < 300,
      () => this.quickRun(),
    );
  }

  async quickMs(): Promise<number> {
    return median(await oneByOne(100, () => this.quickRun()));
  }
}
