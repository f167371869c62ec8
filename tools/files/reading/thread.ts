// Entry of the parsing thread, the only place where parser libraries are loaded.
import { parentPort, workerData } from 'node:worker_threads';
import { parseDocument } from './parse.ts';
import type { DocumentFile } from './reading.ts';

parentPort?.postMessage(await parseDocument(workerData as DocumentFile));
