import pLimit from 'p-limit';
import type { Run, RunStatus } from '../../schemas/runs/run.ts';
import type { Job } from './jobs.ts';
import type { PatientClient } from './patient-client.ts';
import type { Schedules } from './schedules.ts';

const openStatuses: RunStatus[] = ['queued', 'running', 'waiting', 'interrupted'];

/** Counts what the faults have to go on for: open runs, open chat replies, and schedules that are still due. */
export class OpenWork {
  private readonly endedReplies = new Set<string>();

  constructor(
    private readonly api: PatientClient,
    private readonly jobs: Job[],
    private readonly schedules?: Schedules,
  ) {}

  async count(): Promise<number> {
    const schedules = (await this.schedules?.windDown(this.api)) ?? 0;
    // A run can slip between two lists while its status changes, so none must be found twice in a row.
    const runs = (await this.countRuns()) || (await this.countUndosToStart()) || (await this.countRuns());
    return schedules + runs + (await this.countReplies());
  }

  private async countRuns(): Promise<number> {
    return (await Promise.all(openStatuses.map((status) => this.api.list('/runs', { status })))).flat()
      .length;
  }

  private async countUndosToStart(): Promise<number> {
    const failed = await this.api.list<Run>('/runs', { status: 'failed' });
    return failed.filter(({ undoRequest }) => undoRequest?.status === 'pending').length;
  }

  /** The list of runs leaves replies out. */
  private async countReplies(): Promise<number> {
    const replies = this.jobs.flatMap(
      ({ shape, acknowledged }) => (shape === 'chat' && acknowledged?.id) || [],
    );
    await pLimit(8).map(replies, async (id) => {
      if (this.endedReplies.has(id)) return;
      const reply = await this.api.insist('GET', `/runs/${id}`);
      // A reply that is lost is not waited for. The judge reports it.
      if (reply.status === 404 || (reply.body as Run).endedAt !== null) this.endedReplies.add(id);
    });
    return replies.length - this.endedReplies.size;
  }
}
