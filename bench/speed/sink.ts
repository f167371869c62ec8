import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

interface Write {
  count: number;
  at: number;
  /** Where a peer's waiting run goes on. */
  resumeUrl?: string;
}

/** The service that every measured workflow calls. It counts writes by run and step. */
export class Sink {
  readonly held: ServerResponse[] = [];
  private readonly writes = new Map<string, Write>();
  private readonly server = createServer((request, response) => void this.answer(request, response));

  static async start(port: number): Promise<Sink> {
    const sink = new Sink();
    await once(sink.server.listen(port, '127.0.0.1'), 'listening');
    return sink;
  }

  get host(): string {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  writeOf(run: string, step: number): Write | undefined {
    return this.writes.get(`${run}:${step}`);
  }

  /** A figure counts only if the work behind it was done. */
  requireBothWritesOnce(run: string): void {
    const counts = [1, 2].map((step) => this.writeOf(run, step)?.count ?? 0);
    if (counts.some((count) => count !== 1)) throw new Error(`${run} wrote ${counts.join(' and ')} times.`);
  }

  release(): void {
    for (const response of this.held.splice(0)) response.end('{}');
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('content-type', 'application/json');
    if (request.url === '/hold') return void this.held.push(response);
    if (request.method === 'GET') return void response.end('{"amount":5}');
    const { run, step, resumeUrl } = (await json(request)) as Record<string, string>;
    const write = this.writes.get(`${run}:${step}`) ?? { count: 0, at: performance.now(), resumeUrl };
    this.writes.set(`${run}:${step}`, { ...write, count: write.count + 1 });
    response.end('{"ok":true}');
  }
}
