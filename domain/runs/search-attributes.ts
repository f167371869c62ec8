import { isGrpcServiceError, type WorkflowOptions } from '@temporalio/client';
import type { Logger } from 'pino';
import { searchAttributeNames, type SearchAttributeName } from '../../schemas/runs/search-attributes.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

const invalidArgument = 3;
const askAgainMs = 60_000;

type Attributes = WorkflowOptions['typedSearchAttributes'];

function attributesOf({ workspace, workflow }: RunRecord): Attributes {
  const values: Record<SearchAttributeName, string> = {
    StellwerkWorkspace: workspace,
    StellwerkWorkflow: workflow,
    StellwerkWaiting: 'no',
  };
  return searchAttributeNames.map((name) => ({ key: { name, type: 'KEYWORD' }, value: values[name] }));
}

function isRefusal(error: unknown): boolean {
  const cause = error instanceof Error ? error.cause : undefined;
  return isGrpcServiceError(cause) && (cause.code as number) === invalidArgument;
}

/** Temporal refuses a start with an attribute that its namespace lacks, and no run may depend on that. */
export class SearchAttributes {
  private refusedAt?: number;

  constructor(private readonly log: Logger) {}

  async offer(run: RunRecord, start: (attributes?: Attributes) => Promise<unknown>): Promise<unknown> {
    if (this.refusedAt && Date.now() - this.refusedAt < askAgainMs) return start();
    return start(attributesOf(run)).catch(async (error: unknown) => {
      if (!isRefusal(error)) throw error;
      await start();
      if (!this.refusedAt) {
        this.log.warn(
          { run: run._id },
          `Runs start without search attributes until Temporal's namespace has the keywords ${searchAttributeNames.join(', ')}.`,
        );
      }
      this.refusedAt = Date.now();
    });
  }
}
