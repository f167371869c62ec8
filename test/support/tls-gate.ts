import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { makeCertificates } from '../deployment/tls-relay.ts';

/** Puts TLS before a service on loopback, and lets a test act while a client waits for its handshake. */
export class TlsGate {
  private readonly folder = mkdtempSync(join(tmpdir(), 'stellwerk-gate-'));
  private next?: { port: number; beforeHandshake: () => Promise<unknown> };
  private readonly server = createServer({ pauseOnConnect: true }, async (socket) => {
    if (!this.next) return void socket.destroy();
    const { port, beforeHandshake } = this.next;
    await beforeHandshake();
    const [key, cert] = ['server.key', 'server.pem'].map((name) => readFileSync(join(this.folder, name)));
    const [client, service] = [
      new TLSSocket(socket, { isServer: true, key, cert }),
      connect(port, '127.0.0.1'),
    ];
    client.on('error', () => undefined).on('close', () => service.destroy());
    service.on('error', () => client.destroy());
    client.pipe(service).pipe(client);
  });

  static async start(): Promise<TlsGate> {
    const gate = new TlsGate();
    await makeCertificates(gate.folder);
    await once(gate.server.listen(0, '127.0.0.1').unref(), 'listening');
    return gate;
  }

  get host(): string {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Makes an instance trust the gate's certificate. */
  get environment() {
    return { NODE_EXTRA_CA_CERTS: join(this.folder, 'ca.pem') };
  }

  leadTo(serviceUrl: string, beforeHandshake: () => Promise<unknown>): void {
    this.next = { port: Number(new URL(serviceUrl).port), beforeHandshake };
  }

  stop(): void {
    this.server.close();
    rmSync(this.folder, { recursive: true });
  }
}
