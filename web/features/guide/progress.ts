import { useQuery } from '@tanstack/react-query';
import { objectOf } from '../../../compiler/outline/loose.ts';
import { Installation, WorkflowSummary } from '../../../schemas/definitions/publishing.ts';
import type { JsonObject } from '../../../schemas/json.ts';
import { Model } from '../../../schemas/models/providers.ts';
import { pageOf } from '../../../schemas/paging.ts';
import { hasEnded, JournalEntry, Run } from '../../../schemas/runs/run.ts';
import { path } from '../../api/client.ts';
import { fetchAll, useAll, useGet } from '../../api/queries.ts';
import { firstExample } from '../examples/entries.ts';
import { examples, namesakesOf, type Example } from '../examples/library.ts';

export interface Progress {
  /** One that has passed its check, or else the one to check. */
  model?: Model;
  /** The key of the first example belongs to a workflow that may do something else. */
  isFirstTaken: boolean;
  /** An installed example that can be tried by hand. */
  installed?: { example: Example; installation: Installation };
  /** The newest. */
  run?: Run;
  open?: Run;
  /** A write that a person has approved, and that was made. */
  written?: { run: Run; input: JsonObject };
}

const Runs = pageOf(Run);

async function findApprovedWrite(runs: Run[], signal: AbortSignal): Promise<Progress['written'] | null> {
  for (const run of runs) {
    const journal = await fetchAll(path`/runs/${run.id}/journal`, JournalEntry, { signal });
    const contentsOf = (type: JournalEntry['type']) =>
      journal
        .filter((entry) => entry.type === type)
        .map(({ key, content }) => ({ key, is: objectOf(content) }));
    const approved = contentsOf('approval').filter(({ is }) => objectOf(is.outcome).status === 'approved');
    const write = contentsOf('write').find(
      ({ key, is }) => is.state === 'done' && approved.some((approval) => approval.key === `${key}/approval`),
    );
    if (write) return { run, input: objectOf(write.is.input) };
  }
  return null;
}

/** Read from the workspace itself, so that what was done on other pages or in a terminal counts too. */
export function useProgress(): { data?: Progress; error: Error | null } {
  const models = useAll('/models', Model);
  const installations = useAll('/installations', Installation);
  const workflows = useAll('/workflows', WorkflowSummary);
  const newest = useGet('/runs', Runs, { query: { limit: 5 }, refetchInterval: 1000 });
  const runs = newest.data?.items ?? [];
  const written = useQuery({
    queryKey: ['approved write', runs.map(({ id, status, steps }) => [id, status, steps.length])],
    queryFn: ({ signal }) => findApprovedWrite(runs, signal),
    enabled: !!newest.data,
    placeholderData: (before) => before,
  });
  const error = models.error ?? workflows.error ?? installations.error ?? newest.error ?? written.error;
  if (!models.data || !workflows.data || !installations.data || written.data === undefined) return { error };
  // Sample values must not start the workspace's real work.
  const genuine = examples.filter((example) => namesakesOf(example, workflows.data).length === 0);
  const installed = genuine
    .filter((example) => example.sample ?? example.sampleInvoice)
    .flatMap((example) =>
      installations.data
        .filter(({ workflow }) => workflow === example.key)
        .map((installation) => ({ example, installation })),
    );
  const open = runs.filter(({ status }) => !hasEnded(status));
  return {
    error,
    data: {
      model:
        models.data.find(({ hasPassedCheck }) => hasPassedCheck) ??
        models.data.find(({ isDefault }) => isDefault) ??
        models.data[0],
      isFirstTaken: !genuine.some(({ key }) => key === firstExample),
      installed: installed.find(({ example }) => example.key === firstExample) ?? installed[0],
      run: runs[0],
      open: open.find(({ pending }) => pending.length > 0) ?? open[0],
      written: written.data ?? undefined,
    },
  };
}
