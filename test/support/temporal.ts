import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Client } from '@temporalio/client';
import { eventually } from './eventually.ts';

/** A run, or anything else whose id is that of a workflow in Temporal. */
type Run = { id: string };

/** Temporal as an operator or another program reaches it. Each call means the run's latest execution. */
export class Temporal {
  private opening?: Promise<Client>;

  constructor(readonly address: string) {}

  /** The library takes long to load, so a test file that does not use it is spared that. */
  client(): Promise<Client> {
    return (this.opening ??= import('@temporalio/client').then(
      ({ Client, Connection }) => new Client({ connection: Connection.lazy({ address: this.address }) }),
    ));
  }

  async execution({ id }: Run) {
    return (await this.client()).workflow.getHandle(id);
  }

  async signal(run: Run, name: string, input: unknown): Promise<void> {
    await (await this.execution(run)).signal(name, input);
  }

  async query(run: Run, name: string): Promise<unknown> {
    return (await this.execution(run)).query(name);
  }

  async describe(run: Run) {
    return (await this.execution(run)).describe();
  }

  async cancel(run: Run): Promise<void> {
    await (await this.execution(run)).cancel();
  }

  async terminate(run: Run): Promise<void> {
    await (await this.execution(run)).terminate();
  }

  /** As JSON, with its payloads in base64. */
  async history(run: Run): Promise<string> {
    return JSON.stringify(await (await this.execution(run)).fetchHistory(), null, 2);
  }

  async closed(run: Run): Promise<void> {
    await eventually(
      'the execution to close',
      async () => (await this.describe(run)).status.name !== 'RUNNING',
    );
  }

  /** The ids of the workflows that a query on search attributes finds, newest first. */
  async list(query: string): Promise<string[]> {
    const ids = [];
    for await (const { workflowId } of (await this.client()).workflow.list({ query })) ids.push(workflowId);
    return ids;
  }

  async scheduleIds(): Promise<string[]> {
    const ids = [];
    for await (const { scheduleId } of (await this.client()).schedule.list()) ids.push(scheduleId);
    return ids;
  }

  /** Temporal's own command, for what the manual tells users to do with it. */
  async cli(...args: string[]): Promise<string> {
    const { findProgram } = await import('../../workers/embedded/programs.ts');
    const program = await findProgram('temporal', () => undefined);
    const options = { maxBuffer: 64 * 1024 * 1024, env: { PATH: process.env.PATH, HOME: process.env.HOME } };
    return (await promisify(execFile)(program, [...args, '--address', this.address], options)).stdout;
  }

  async close(): Promise<void> {
    await (await this.opening)?.connection.close();
  }
}
