import { jobNameIn } from '../../test/chaos/jobs.ts';
import { eventually } from '../../test/support/eventually.ts';
import { ScriptedModel } from '../../test/support/model.ts';
import type { Answer, Service } from '../../test/support/service.ts';

/** A model with a script for each job. It knows the job by its name in the prompt. */
export class Model {
  readonly environment: Record<string, string>;
  private readonly calls: { job: string; at: number }[] = [];
  private readonly scripts = new Map<string, Answer[]>();

  constructor(service: Service) {
    const scripted = new ScriptedModel(service);
    this.environment = scripted.environment;
    scripted.script(({ messages }) => {
      const job = jobNameIn(JSON.stringify(messages)) ?? '';
      this.calls.push({ job, at: Date.now() });
      return this.scripts.get(job)?.shift() ?? { status: 400, body: { error: 'The script has ended.' } };
    });
  }

  /** One answer per request. */
  script(job: string, ...answers: Answer[]): void {
    this.scripts.set(job, answers);
  }

  async awaitCalls(job: string, count = 1): Promise<void> {
    await eventually(`call ${count} to the model`, () => this.callsOf(job).length >= count);
  }

  callsOf(job: string) {
    return this.calls.filter((call) => call.job === job);
  }
}
