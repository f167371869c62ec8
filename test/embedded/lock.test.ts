import { mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { SetupError } from '../../workers/embedded/errors.ts';
import { lockDataFolder } from '../../workers/embedded/lock.ts';

const scratch = mkdtempSync(join(tmpdir(), 'stellwerk-lock-'));
afterAll(() => rmSync(scratch, { recursive: true }));

test('a new data folder is private, and serves one instance at a time under any name', async () => {
  const dataDir = join(scratch, 'new/data');
  const alias = join(scratch, 'alias');
  const lock = await lockDataFolder(dataDir);
  symlinkSync(dataDir, alias);

  expect(statSync(dataDir).mode & 0o777).toBe(0o700);
  await expect(lockDataFolder(alias)).rejects.toThrow(SetupError);
  await lock.release();
  await (await lockDataFolder(alias)).release();
});

test('a leftover pid that now belongs to a live process does not block', async () => {
  writeFileSync(join(scratch, 'stellwerk.pid'), String(process.ppid));

  await (await lockDataFolder(scratch)).release();
});

test('a data folder that cannot be made names the setting to change', async () => {
  writeFileSync(join(scratch, 'file'), '');

  await expect(lockDataFolder(join(scratch, 'file'))).rejects.toThrow('Set STELLWERK_DATA');
});
