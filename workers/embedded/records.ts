import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const Port = z.int().min(1).max(65_535);
const ServerRecord = z.object({
  pid: z.int(),
  port: Port,
  uiPort: Port.optional(),
  httpPort: Port.optional(),
  metricsPort: Port.optional(),
  version: z.string(),
});
type ServerRecord = z.infer<typeof ServerRecord>;

const Records = z.object({ temporal: ServerRecord.optional(), mongo: ServerRecord.optional() });
type Records = z.infer<typeof Records>;
export type ServerName = keyof Records;

const recordsFile = (dataDir: string) => join(dataDir, 'servers.json');

/** How each server last ran. A missing or damaged file must not keep the data from being served. */
export function readRecords(dataDir: string): Records {
  try {
    return Records.parse(JSON.parse(readFileSync(recordsFile(dataDir), 'utf8')));
  } catch {
    return {};
  }
}

/** Synchronous, so that the two servers cannot overwrite each other's record. */
export function saveRecord(dataDir: string, name: ServerName, record: ServerRecord): void {
  const file = recordsFile(dataDir);
  const text = JSON.stringify({ ...readRecords(dataDir), [name]: record }, null, 2);
  writeFileSync(`${file}.draft`, `${text}\n`, { flush: true });
  renameSync(`${file}.draft`, file);
}
