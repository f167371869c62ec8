import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Api } from '../../client/api.ts';
import { credentialsOf } from '../../client/server.ts';
import { PortReservations } from '../../workers/embedded/ports.ts';
import { startInstance } from '../../workers/instance.ts';
import { Lifetime } from '../../workers/lifetime.ts';
import { readSettings } from '../../workers/settings.ts';
import { Failure } from '../failure.ts';

/** Of the environment it takes only the model, so that it never opens a database that is in use. */
const isOfModel = ([name]: [string, unknown]) => /^(OPENAI_|STELLWERK_MODEL)/.test(name);

/** Does the work with a Stellwerk that is started for it, and deleted afterwards. */
export async function withOwnInstance<T>(
  report: (line: string) => void,
  work: (api: Api) => Promise<T>,
): Promise<T> {
  const lifetime = new Lifetime(report);
  try {
    const folder = await mkdtemp(path.join(tmpdir(), 'stellwerk-cases-'));
    lifetime.atEnd(() => rm(folder, { recursive: true, force: true }));
    const key = randomUUID();
    process.env.STELLWERK_RANDOM_PORTS = '1';
    const settings = readSettings({
      ...Object.fromEntries(Object.entries(process.env).filter(isOfModel)),
      PORT: String(await new PortReservations().reserve([])),
      STELLWERK_DATA: folder,
      STELLWERK_ADMIN_KEY: key,
      STELLWERK_LOG_LEVEL: 'error',
    });
    await startInstance('start', settings, lifetime, report);
    const stopped = lifetime.stopped().then(() => {
      throw new Failure('The test was stopped.');
    });
    const api = new Api({ url: settings.url, credentials: credentialsOf(key, 'this command') });
    return await Promise.race([work(api), stopped]);
  } finally {
    await lifetime.end();
  }
}
