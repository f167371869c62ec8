import { createHash, randomBytes } from 'node:crypto';
import {
  diag,
  DiagLogLevel,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  TraceFlags,
  type Attributes,
  type Tracer,
} from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BatchSpanProcessor, TraceIdRatioBasedSampler, TracerProvider } from '@opentelemetry/sdk-trace';
import type { Logger } from 'pino';
import { visibleIdOf, visitKeyOf } from '../../engine/run-state.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { ObservedCall, ObservedChange, Observer } from '../../store/observers.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

interface EndedSpan {
  name: string;
  id: string;
  parent?: string;
  kind?: SpanKind;
  startedAt: Date | number;
  endedAt: Date | number;
  hasFailed: boolean;
  attributes: Attributes;
}

const digest = (text: string, length: number) =>
  createHash('sha256').update(text).digest('hex').slice(0, length);
const runSpanId = ({ _id, attempt }: RunRecord) => digest(`${_id}#${attempt}`, 16);
const stepSpanId = (visit: string, tries: number) => digest(`${visit}#${tries}`, 16);

/**
 * A span is made when its work has ended, and the ids of runs' and steps' spans follow from the record.
 * So a trace holds together across processes, crashes and weeks of waiting, with no context to pass on.
 */
export class Traces implements Observer {
  private readonly provider: TracerProvider;
  private readonly tracer: Tracer;
  /** The SDK takes ids only from a generator. */
  private next = { traceId: '', spanId: '' };

  constructor(share: number, log: Logger) {
    const warn = (cause: string) => log.warn({ cause }, 'Traces were not delivered.');
    diag.setLogger({ error: warn, warn, info: warn, debug: warn, verbose: warn }, DiagLogLevel.WARN);
    this.provider = new TracerProvider({
      resource: defaultResource()
        .merge(resourceFromAttributes({ 'service.name': 'stellwerk' }))
        .merge(detectResources({ detectors: [envDetector] })),
      sampler: new TraceIdRatioBasedSampler(share),
      idGenerator: { generateTraceId: () => this.next.traceId, generateSpanId: () => this.next.spanId },
      spanProcessors: [
        new BatchSpanProcessor({ exporter: new OTLPTraceExporter(), scheduledDelayMillis: 1000 }),
      ],
    });
    this.tracer = this.provider.getTracer('stellwerk');
  }

  runChanged({ before, after, finished }: ObservedChange): void {
    for (const step of finished) {
      this.record(after, {
        name: `step ${step.step ?? '(responsibility)'}`,
        id: stepSpanId(visitKeyOf({ ...before, current: step }), step.tries),
        parent: runSpanId(before),
        startedAt: step.startedAt,
        endedAt: step.endedAt,
        hasFailed: step.status === 'failed',
        attributes: { 'stellwerk.status': step.status, 'stellwerk.visit': step.visit },
      });
    }
    if (!hasEnded(after.status) || hasEnded(before.status)) return;
    this.record(after, {
      name: after.branch ? `branch ${after.branch.name}` : `run ${after.workflow}`,
      id: runSpanId(after),
      parent: after.parent && stepSpanId(after.parent.visit, 1),
      startedAt: after.createdAt,
      endedAt: after.endedAt ?? Date.now(),
      hasFailed: after.status === 'failed',
      attributes: { 'stellwerk.status': after.status, 'stellwerk.attempt': after.attempt },
    });
  }

  callEnded({ run, kind, name, outcome, startedAt, seconds }: ObservedCall): void {
    this.record(run, {
      name: `${kind} ${name}`,
      id: randomBytes(8).toString('hex'),
      parent: stepSpanId(visitKeyOf(run), run.current.tries),
      kind: SpanKind.CLIENT,
      startedAt,
      endedAt: startedAt + seconds * 1000,
      hasFailed: outcome !== 'ok',
      attributes: { 'stellwerk.outcome': outcome },
    });
  }

  /** Sends what is left. */
  close(): Promise<void> {
    return this.provider.shutdown();
  }

  private record(run: RunRecord, { name, id, parent, kind, startedAt, ...ended }: EndedSpan): void {
    const traceId = digest(run.parent?.ancestors.at(-1) ?? run._id, 32);
    this.next = { traceId, spanId: id };
    const context = parent
      ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId: parent, traceFlags: TraceFlags.SAMPLED })
      : ROOT_CONTEXT;
    const attributes = {
      'stellwerk.run': visibleIdOf(run),
      'stellwerk.workspace': run.workspace,
      'stellwerk.workflow': run.workflow,
      ...ended.attributes,
    };
    const span = this.tracer.startSpan(name, { kind, startTime: startedAt, attributes }, context);
    if (ended.hasFailed) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(ended.endedAt);
  }
}
