import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, constants, createSecureServer, type Http2Session } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const serverName = 'temporal.example';

/** A CA, and certificates from it for a server and a client, as `<name>.pem` and `<name>.key`. */
export async function makeCertificates(cwd: string): Promise<void> {
  const make = (name: string, rest = '') => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    const command = `req -x509 ${key} -out ${name}.pem -subj /CN=${name} ${rest}`;
    return promisify(execFile)('openssl', command.trim().split(' '), { cwd });
  };
  const leaf = '-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE';
  await make('ca');
  await make('server', `${leaf} -addext subjectAltName=DNS:${serverName},IP:127.0.0.1`);
  await make('client', leaf);
}

/** Stands before Temporal as Temporal Cloud's front does: TLS with this API key, or else a client certificate. */
export async function startRelay(upstream: string, folder: string, apiKey?: string) {
  const read = (name: string) => readFileSync(join(folder, name));
  const sessions = new Set<Http2Session>();
  const server = createSecureServer({
    key: read('server.key'),
    cert: read('server.pem'),
    ca: read('ca.pem'),
    requestCert: !apiKey,
  });
  server.on('session', (session) => {
    const temporal = connect(`http://${upstream}`).on('error', () => session.destroy());
    sessions.add(session.on('close', () => temporal.destroy()));
    session.on('stream', (stream, headers) => {
      stream.on('error', () => undefined);
      if (apiKey && (headers.authorization !== `Bearer ${apiKey}` || !headers['temporal-namespace'])) {
        const refusal = { 'grpc-status': '16', 'grpc-message': 'Request unauthorized.' };
        stream.respond({ 'content-type': 'application/grpc', ...refusal }, { endStream: true });
        return;
      }
      const passed = stream.pipe(temporal.request({ ...headers, ':scheme': 'http', ':authority': upstream }));
      let trailers = {};
      stream.on('close', () => passed.close(constants.NGHTTP2_CANCEL));
      stream.on('wantTrailers', () => stream.sendTrailers(trailers));
      passed.on('error', () => stream.destroy());
      passed.on('trailers', (given) => (trailers = given));
      passed.on('response', (answer) => {
        if (stream.destroyed) return;
        const endStream = 'grpc-status' in answer;
        stream.respond(answer, { endStream, waitForTrailers: !endStream });
        if (endStream) passed.resume();
        else passed.pipe(stream);
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      for (const session of sessions) session.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
