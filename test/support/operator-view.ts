import { defaultPayloadConverter } from '@temporalio/client';
import type { Instance } from './instance.ts';

type Payload = Parameters<typeof defaultPayloadConverter.fromPayload>[0];

interface Row {
  summary: string;
  /** Only a local activity has its result in the same event. */
  result?: { type: string; step?: string; status?: string; startedAt: string; tookMs: number };
}

const decode = <T>(payload: Payload | null | undefined) =>
  payload ? defaultPayloadConverter.fromPayload<T>(payload) : undefined;

/** The activities, timers and children of an execution, as the tab Event History of Temporal's Web UI lists them. */
export async function historyRows(instance: Instance, run: { id: string }): Promise<Row[]> {
  const { events } = await (await instance.temporal.execution(run)).fetchHistory();
  return (events ?? []).slice(1).flatMap(({ userMetadata, markerRecordedEventAttributes: marker }) => {
    const summary = decode<string>(userMetadata?.summary);
    return summary ? { summary, result: decode<Row['result']>(marker?.details?.result?.payloads?.[0]) } : [];
  });
}

/** The Markdown that the tab User Metadata shows as Current Details. */
export async function currentDetails(instance: Instance, run: { id: string }): Promise<string | undefined> {
  const metadata = await instance.temporal.query(run, '__temporal_workflow_metadata');
  return (metadata as { currentDetails?: string }).currentDetails;
}
