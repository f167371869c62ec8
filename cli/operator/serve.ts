import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { passwordFile } from '../../workers/embedded/mongo-access.ts';
import { startInstance, type Addresses, type Role } from '../../workers/instance.ts';
import { Lifetime } from '../../workers/lifetime.ts';
import { readSettings, type Settings } from '../../workers/settings.ts';

function banner(
  role: Role,
  settings: Settings,
  { url, setupUrl, temporal, temporalUi, mongo }: Addresses,
): string {
  const { dataDir, STELLWERK_ADMIN_KEY, STELLWERK_MODEL, OPENAI_BASE_URL, OPENAI_API_KEY } = settings;
  const shown = (file: string) =>
    file.startsWith(process.cwd() + path.sep) ? path.relative('.', file) : file;
  const model = (OPENAI_BASE_URL ?? OPENAI_API_KEY) && STELLWERK_MODEL;
  const places = Object.entries({
    ...(setupUrl ? { 'First admin': `${setupUrl}  (open it to make your account)` } : { 'Sign in': url }),
    API: url && `${url}/api/v1`,
    Reference: url && `${url}/api/v1/docs`,
    'API key':
      url &&
      (STELLWERK_ADMIN_KEY ? 'from STELLWERK_ADMIN_KEY' : `in ${shown(path.join(dataDir, 'admin.key'))}`),
    'Temporal UI': temporalUi,
    Temporal: temporal,
    MongoDB: mongo
      ? `${mongo}  (password in ${shown(path.join(dataDir, passwordFile))})`
      : 'from MONGODB_URI',
    Data: role === 'start' && shown(dataDir),
    Model:
      role !== 'api' &&
      (model ?? "none; agent steps need a workspace's provider, or OPENAI_BASE_URL and STELLWERK_MODEL"),
  }).flatMap(([name, place]) => (place ? [`  ${name.padEnd(13)}${place}`] : []));
  const example = shown(fileURLToPath(new URL('../../../examples/invoice-register.yaml', import.meta.url)));
  const firstSteps = [
    '',
    'Try this in a second terminal. It needs no model and no account:',
    '',
    `  npx stellwerk apply ${/^[\w./-]+$/.test(example) ? example : `'${example}'`}`,
    '  npx stellwerk run invoice-register',
    '',
    'Ctrl-C stops everything.',
  ];
  const title =
    role === 'start' ? 'Stellwerk is ready.' : `The Stellwerk ${role === 'api' ? 'API' : role} is ready.`;
  return ['', title, '', ...places, ...(role === 'start' ? firstSteps : [])].join('\n');
}

/** Runs a role until it is told to stop. */
export async function serve(role: Role, { json }: { json?: boolean }): Promise<void> {
  const settings = readSettings();
  const report = (line: string) => console.error(line);
  const lifetime = new Lifetime(report);
  // A closed terminal or pipe must not cut the shutdown short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  try {
    const addresses = await startInstance(role, settings, lifetime, report).catch((error: unknown) => {
      if (!lifetime.stopping.aborted) throw error;
    });
    if (addresses)
      console.log(
        json ? JSON.stringify({ status: 'ready', ...addresses }) : banner(role, settings, addresses),
      );
    await lifetime.stopped();
  } finally {
    await lifetime.end();
  }
}
