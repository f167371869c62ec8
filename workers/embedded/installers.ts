import { addAbortListener } from 'node:events';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { onPath, run } from './executables.ts';

export type ProgramName = 'temporal' | 'mongod';

export interface Installer {
  source: string;
  /** Installs into an empty folder, and returns the executable's path. */
  install(folder: string, signal?: AbortSignal): Promise<string>;
}

export const CONDA_TOOLS = ['micromamba', 'mamba', 'conda'];
const CONDA_TIMEOUT_MS = 20 * 60_000;
const MONGO_SERIES = '8.0';
const MONGO_DOWNLOAD = '8.0.23';

// Temporal's CLI is numbered apart from the server inside it, and only the server matters to the data.
const TEMPORAL_CLI_BY_SERVER_SERIES: Record<string, string> = { '1.31': '1.7.0' };

/** `series` is the server's major and minor version, if the data folder needs a certain one. */
export function condaInstallers(name: ProgramName, series?: string): Installer[] {
  const release = name === 'mongod' ? (series ?? MONGO_SERIES) : temporalCliFor(series);
  const spec = (name === 'mongod' ? 'mongodb' : 'temporalio-cli') + (release ? `=${release}` : '');
  return CONDA_TOOLS.flatMap((tool) => onPath(tool).slice(0, 1)).map((tool) => ({
    source: `conda-forge through ${tool}`,
    async install(folder, signal) {
      const prefix = join(folder, 'env');
      const args = [
        'create',
        '--yes',
        '--quiet',
        '--prefix',
        prefix,
        '--override-channels',
        '-c',
        'conda-forge',
        spec,
      ];
      await run(tool, args, { timeoutMs: CONDA_TIMEOUT_MS, signal });
      return join(prefix, 'bin', name);
    },
  }));
}

export function downloadInstaller(name: ProgramName, series?: string): Installer {
  const download = name === 'mongod' ? downloadMongo : downloadTemporal;
  return {
    source: "its makers' download",
    // Neither library can cancel a download, so an abandoned one is merely no longer waited for.
    install: (folder, signal) =>
      new Promise((resolve, reject) => {
        if (signal) addAbortListener(signal, () => reject(new Error('abandoned')));
        download(folder, series).then(resolve, reject);
      }),
  };
}

function temporalCliFor(series: string | undefined): string | undefined {
  return series && TEMPORAL_CLI_BY_SERVER_SERIES[series];
}

async function downloadMongo(downloadDir: string, series = MONGO_SERIES): Promise<string> {
  const { MongoBinary } = await import('mongodb-memory-server-core');
  return MongoBinary.getPath({
    downloadDir,
    version: series === MONGO_SERIES ? MONGO_DOWNLOAD : `${series}.0`,
  });
}

async function downloadTemporal(downloadDir: string, series?: string): Promise<string> {
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  const release = temporalCliFor(series);
  // The SDK downloads the CLI only in order to start a server.
  const environment = await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: 'cached-download', downloadDir, version: release && `v${release}` },
      startupTimeout: '1 minute',
    },
  });
  await environment.teardown();
  const [file] = await readdir(downloadDir);
  if (file === undefined) throw new Error('left no file');
  return join(downloadDir, file);
}
