import { useQuery } from '@tanstack/react-query';
import { hasEnded, Run } from '../../../schemas/runs/run.ts';
import { call, path } from '../../api/client.ts';
import { useEvents } from '../../api/events.ts';
import { queryClient } from '../../api/queries.ts';

/** What a run's children or its undo do is not always an event of the run. */
function pollMsOf({ status, children, undo, undoRequest }: Run): number | false {
  if (undoRequest?.status === 'pending' || undo?.status === 'queued' || undo?.status === 'running')
    return 1000;
  const hasOpenParts = undo ? !hasEnded(undo.status) : children.length > 0 && !hasEnded(status);
  return hasOpenParts && 3000;
}

/** The run as it is now. It fits `<Loaded query>`, and without an id it loads nothing. */
export function useLiveRun(id: string | undefined) {
  const route = path`/runs/${id ?? ''}`;
  const queryKey = [route, 'live'];
  const { data, error, refetch } = useQuery({
    queryKey,
    queryFn: ({ signal }) => call('GET', route, Run, { signal }),
    enabled: id !== undefined,
    refetchInterval: ({ state: { data: run } }) => !!run && pollMsOf(run),
  });
  const isLost = useEvents(data && !hasEnded(data.status) ? `${route}/events` : undefined, Run, (run) => {
    // An answer that is under way may be older than this event, and events leave out large values.
    const mustAsk = queryClient.isFetching({ queryKey }) > 0 || (run.abridged && run.status !== 'running');
    queryClient.setQueryData([path`/runs/${run.id}`, 'live'], run);
    if (mustAsk) void refetch();
  });
  return { data, error, refetch, isLost };
}
