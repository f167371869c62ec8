import { closeSync, existsSync, fsyncSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { z } from 'zod';
import { searchAttributeNames } from '../../schemas/runs/search-attributes.ts';
import { messageOf, SetupError } from './errors.ts';
import { LOOPBACK } from './ports.ts';
import type { Ports, ServerSpec } from './server-spec.ts';

const USUAL_PORT = 7233;
const USUAL_UI_PORT = 8233;
const PROBE_TIMEOUT_MS = 5_000;

// Relative to the working directory: Temporal puts it into a URL, which a "#" or "?" would cut short.
const DATABASE = 'temporal.db';

const Settings = z.object({
  dynamicConfig: z.record(z.string(), z.json()),
  sqlitePragmas: z.record(z.string(), z.coerce.string()),
});

export function temporalSpec(dataDir: string): ServerSpec<Required<Ports>> {
  const folder = join(dataDir, 'temporal');
  // Temporal creates its tables only in a new file, so an interrupted first start must begin afresh.
  const unfinishedMarker = join(folder, 'unfinished');
  const hasData = () => existsSync(join(folder, DATABASE)) && !existsSync(unfinishedMarker);
  const settingArgs = readSettingArgs();

  return {
    name: 'temporal',
    title: 'Temporal',
    program: 'temporal',
    folder,
    // The file need not exist. Naming it also keeps the user's own CLI presets away from this server.
    signature: ['server', 'start-dev', '--env-file', join(folder, 'presets.yaml')],
    listeningLine: /Server: +\S+:\d+/,
    hasData,
    // It shares the cores with Stellwerk and MongoDB, and Go's idle threads would spin on them.
    environment: { GOMAXPROCS: String(Math.ceil(availableParallelism() / 2)) },

    async choosePorts(reserve) {
      const tryUsual = process.env.STELLWERK_RANDOM_PORTS !== '1';
      return {
        port: await reserve('port', tryUsual ? USUAL_PORT : undefined),
        uiPort: await reserve('uiPort', tryUsual ? USUAL_UI_PORT : undefined),
        // Temporal would choose these two by itself, and the guard could not keep tools away from them.
        httpPort: await reserve('httpPort'),
        metricsPort: await reserve('metricsPort'),
      };
    },

    args: ({ port, uiPort, httpPort, metricsPort }) => [
      ...['--db-filename', DATABASE],
      ...['--ip', LOOPBACK, '--port', String(port), '--ui-port', String(uiPort)],
      ...['--http-port', String(httpPort), '--metrics-port', String(metricsPort)],
      ...searchAttributeNames.map((name) => `--search-attribute=${name}=Keyword`),
      ...settingArgs,
    ],

    beforeLaunch() {
      if (hasData()) return;
      writeFileSync(unfinishedMarker, '');
      for (const suffix of ['', '-wal', '-shm', '-journal'])
        rmSync(join(folder, DATABASE + suffix), { force: true });
    },

    async ensureServing({ uiPort }) {
      // Through the Web UI, so that one answer vouches for it, the server and the namespace.
      const response = await fetch(`http://${LOOPBACK}:${uiPort}/api/v1/namespaces/default`, {
        signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
      });
      const answer = await response.text();
      if (!response.ok) throw new Error(`its namespace is not ready: ${answer}`);
      if (!existsSync(unfinishedMarker)) return;
      rmSync(unfinishedMarker);
      // A marker that came back after a power cut would cost the data.
      flushFolder(folder);
    },
  };
}

function readSettingArgs(): string[] {
  // The compiled file lies one folder deeper than its source.
  const root = new URL(import.meta.url.endsWith('.ts') ? '../../' : '../../../', import.meta.url);
  const file = fileURLToPath(new URL('temporal-config/embedded.yaml', root));
  try {
    const { dynamicConfig, sqlitePragmas } = Settings.parse(parse(readFileSync(file, 'utf8')));
    return [
      ...Object.entries(dynamicConfig).map(
        ([key, value]) => `--dynamic-config-value=${key}=${JSON.stringify(value)}`,
      ),
      ...Object.entries(sqlitePragmas).map(([key, value]) => `--sqlite-pragma=${key}=${value}`),
    ];
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new SetupError(`Temporal's settings cannot be read. Correct or restore ${file}:\n${cause}`);
  }
}

function flushFolder(folder: string): void {
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
