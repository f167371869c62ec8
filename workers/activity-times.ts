import type { Context } from '@temporalio/activity';
import type { ActivityInterceptors } from '@temporalio/worker';

/**
 * Adds to a local activity's result when it began and how long it took. Temporal's Web UI has no other place for
 * that: it gives all the local activities of one workflow task the time at which that task ended.
 */
export function timeLocalActivity({ info }: Context): ActivityInterceptors {
  if (!info.isLocal) return {};
  return {
    inbound: {
      async execute(input, next) {
        const startedAt = new Date();
        const result = await next(input);
        const canCarryTimes = typeof result === 'object' && result !== null && 'type' in result;
        return canCarryTimes ? { ...result, startedAt, tookMs: Date.now() - startedAt.getTime() } : result;
      },
    },
  };
}
