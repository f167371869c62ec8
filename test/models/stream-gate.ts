import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** Stands before a model's server. A tiny model ends before anyone can see it write, unless its end is held. */
export class StreamGate {
  /** Awaited between the words of a stream and its end. */
  beforeEnd?: () => Promise<unknown>;
  private readonly server;

  private constructor(upstream: string) {
    this.server = createServer((incoming, outgoing) => {
      const { method, headers, url } = incoming;
      const passed = request(`${upstream}${url}`, { method, headers, agent: false }, (answer) => {
        this.pass(answer, outgoing).catch(() => outgoing.destroy());
      });
      incoming.pipe(passed.on('error', () => outgoing.destroy()));
    });
  }

  static async before(upstream: string): Promise<StreamGate> {
    const gate = new StreamGate(upstream);
    await once(gate.server.listen(0, '127.0.0.1'), 'listening');
    return gate;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async pass(answer: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    outgoing.writeHead(answer.statusCode ?? 502, answer.headers);
    if (!this.beforeEnd) return void answer.pipe(outgoing);
    const body = await text(answer);
    const end = body.lastIndexOf('data: [DONE]');
    if (end < 0 || !/"content":"[^"\s\\]/.test(body)) return void outgoing.end(body);
    outgoing.write(body.slice(0, end));
    await this.beforeEnd();
    outgoing.end(body.slice(end));
  }
}
