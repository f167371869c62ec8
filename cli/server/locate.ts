import path from 'node:path';
import { addressOf, credentialsOf, type Server } from '../../client/server.ts';
import { readNote } from '../../workers/data-folder.ts';
import { messageOf } from '../../workers/embedded/errors.ts';
import { readSettings } from '../../workers/settings.ts';
import { Failure } from '../failure.ts';

const remedies = {
  address: 'Start it with "npm start", or give its address with --url or STELLWERK_URL.',
  key: 'Set STELLWERK_KEY to a key of that server.',
};

export function locateServer(option: string | undefined, environment = process.env): Server {
  const variable = (name: string) => environment[name]?.trim() || undefined;
  // A mistake in a setting that only the server uses must not stop a client.
  const { PORT, HOST, STELLWERK_URL, STELLWERK_DATA } = environment;
  const { dataDir, url: configured } = readSettings({ PORT, HOST, STELLWERK_URL, STELLWERK_DATA });
  const noted = noteOf(dataDir, 'url');
  const isConfigured = ['STELLWERK_URL', 'PORT', 'HOST'].some(variable);
  const url = addressOf(option ?? (isConfigured ? configured : (noted ?? configured)));

  for (const source of ['STELLWERK_KEY', 'STELLWERK_ADMIN_KEY']) {
    const key = variable(source);
    if (key) return { url, remedies, credentials: credentialsOf(key, source) };
  }
  const source = path.join(dataDir, 'admin.key');
  if (!isLoopback(url) && url !== (noted && addressOf(noted))) {
    const missing = `There is no API key for ${url}. Set STELLWERK_KEY; the key in the data folder is only for that folder's own server.`;
    return { url, credentials: { missing } };
  }
  const key = noteOf(dataDir, 'admin.key');
  const missing =
    `There is no API key in ${source}. Start Stellwerk with "npm start", ` +
    "or set STELLWERK_KEY to a key, or STELLWERK_DATA to the server's data folder.";
  return { url, remedies, credentials: key ? credentialsOf(key, source) : { missing } };
}

function noteOf(dataDir: string, name: 'url' | 'admin.key'): string | undefined {
  try {
    return readNote(dataDir, name);
  } catch (error) {
    throw new Failure(
      `The data folder cannot be read (${messageOf(error)}). Correct its permissions or STELLWERK_DATA.`,
    );
  }
}

function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
