import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';

// The two libraries that download are replaced, so nothing leaves the machine.
const offline = () => Promise.reject(new Error('no internet'));
jest.unstable_mockModule('@temporalio/testing', () => ({
  TestWorkflowEnvironment: { createLocal: offline },
}));
jest.unstable_mockModule('mongodb-memory-server-core', () => ({ MongoBinary: { getPath: offline } }));
const { findProgram } = await import('../../workers/embedded/programs.ts');
const { startEmbeddedServers } = await import('../../workers/embedded/servers.ts');

const originalEnv = { ...process.env };
const report = jest.fn<(line: string) => void>();
let scratch: string;

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'stellwerk programs '));
  mkdirSync(join(scratch, 'bin'));
  process.env.PATH = join(scratch, 'bin');
  process.env.XDG_CACHE_HOME = join(scratch, 'cache');
  report.mockClear();
});

afterEach(() => {
  process.env = { ...originalEnv };
  rmSync(scratch, { recursive: true });
});

test('a server that cannot be found is reported with what was tried and what to do', async () => {
  putOnPath('mongod', 'echo "db version v4.4.1"');
  putOnPath('conda', 'echo "channel unreachable" >&2; exit 1');

  await expect(findProgram('mongod', report)).rejects.toThrow(
    /has server version 4\.4\.1.*channel unreachable.*no internet.*Install MongoDB.*MONGODB_URI/s,
  );
  expect(readdirSync(join(scratch, 'cache/stellwerk'))).toEqual([]);
});

test('two searches at once install once, and clear away an interrupted install', async () => {
  mkdirSync(join(scratch, 'cache/stellwerk/mongod-interrupted/env'), { recursive: true });
  const mongod = join(scratch, 'packaged-mongod');
  writeFileSync(mongod, '#!/bin/sh\necho "db version v8.0.1"\n', { mode: 0o755 });
  putOnPath(
    'micromamba',
    `while [ "$1" != --prefix ]; do shift; done; /bin/mkdir -p "$2/bin"; /bin/cp "${mongod}" "$2/bin/mongod"`,
  );

  const [first, second] = await Promise.all([findProgram('mongod', report), findProgram('mongod', report)]);

  expect(second).toBe(first);
  expect(report.mock.calls.filter(([line]) => line.startsWith('Installing'))).toHaveLength(1);
  expect(readdirSync(join(scratch, 'cache/stellwerk'))).toHaveLength(1);
});

test("another version of Temporal is not let near a data folder's file", async () => {
  putOnPath('temporal', 'echo "temporal version 1.9.1 (Server 1.32.0, UI 2.50.0)"');
  const dataDir = join(scratch, 'data');
  mkdirSync(join(dataDir, 'temporal'), { recursive: true });
  writeFileSync(join(dataDir, 'temporal/temporal.db'), '');
  writeFileSync(
    join(dataDir, 'servers.json'),
    JSON.stringify({ temporal: { pid: 1, port: 1, version: '1.31.0' } }),
  );

  await expect(startEmbeddedServers({ dataDir, temporal: true, mongo: false, report })).rejects.toThrow(
    /written by server version 1\.31.*has server version 1\.32\.0.*TEMPORAL_ADDRESS/s,
  );
});

function putOnPath(name: string, script: string): void {
  writeFileSync(join(scratch, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}
