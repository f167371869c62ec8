import type { RequestListener } from 'node:http';
import type { Logger } from 'pino';
import { unreachableServers } from '../../domain/health.ts';
import type { CommonServices } from '../../domain/services.ts';
import { observers, type Observer } from '../../store/observers.ts';
import type { OwnServers } from '../../tools/http/guard/own-servers.ts';
import type { Lifetime } from '../lifetime.ts';
import { listen } from '../listener.ts';
import { refusingOwnTools } from '../own-servers.ts';
import type { Settings } from '../settings.ts';
import { monitor } from './monitor.ts';
import { runLog } from './run-log.ts';

interface Observing {
  timed(app: RequestListener): RequestListener;
  /** Until then the monitor's port answers that the process is starting. */
  ready(services: CommonServices, ownServers: OwnServers): void;
}

/** A bug in an observer must not turn a stored change or a sent write into a failure. */
function observeWith(observer: Observer, log: Logger): void {
  const harmless =
    <T>(tell: (news: T) => void) =>
    (news: T) => {
      try {
        tell(news);
      } catch (error) {
        log.error({ err: error }, 'An observer failed.');
      }
    };
  observers.push({
    runChanged: harmless((change) => observer.runChanged(change)),
    callEnded: harmless((call) => observer.callEnded?.(call)),
  });
}

/** The libraries for metrics and traces are loaded only if they are asked for. */
export async function startObserving(
  settings: Settings,
  lifetime: Lifetime,
  log: Logger,
): Promise<Observing> {
  observeWith(runLog(log), log);
  if (settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? settings.OTEL_EXPORTER_OTLP_ENDPOINT) {
    const { Traces } = await import('./traces.ts');
    const traces = new Traces(settings.OTEL_TRACES_SAMPLER_ARG, log);
    observeWith(traces, log);
    lifetime.atEnd(() => traces.close());
  }
  const { STELLWERK_MONITOR_HOST: HOST, STELLWERK_MONITOR_PORT: PORT } = settings;
  if (PORT === undefined) return { timed: (app) => app, ready: () => undefined };

  const listener = await listen({ HOST, PORT }, 'STELLWERK_MONITOR_');
  lifetime.atEnd(() => listener.close());
  const { Metrics } = await import('./metrics.ts');
  const metrics = new Metrics();
  observeWith(metrics, log);
  return {
    timed: (app) => metrics.timed(app),
    ready(services, ownServers) {
      const app = monitor(metrics.registry, () => unreachableServers(services));
      listener.serve(refusingOwnTools(ownServers, app));
    },
  };
}
