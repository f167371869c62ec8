import { readFileSync } from 'node:fs';
import type { NativeConnectionOptions } from '@temporalio/worker';
import { messageOf, SetupError } from './embedded/errors.ts';
import type { Settings } from './settings.ts';

type Pem = `TEMPORAL_TLS_${'CLIENT_CERT' | 'CLIENT_KEY' | 'SERVER_CA_CERT'}`;

function pemOf(settings: Settings, name: Pem): Buffer | undefined {
  const [path, data] = [settings[`${name}_PATH`], settings[`${name}_DATA`]];
  if (path && data) throw new SetupError(`Set ${name}_PATH or ${name}_DATA, not both.`);
  let text;
  try {
    // In a file of variables, line breaks are often written as \n.
    text = path ? readFileSync(path, 'utf8') : data?.replaceAll('\\n', '\n');
  } catch (error) {
    throw new SetupError(`The file in ${name}_PATH cannot be read: ${messageOf(error)}.`);
  }
  if (text === undefined) return undefined;
  const start = text.indexOf('-----BEGIN ');
  if (start >= 0) return Buffer.from(text.slice(start));
  throw new SetupError(`${name}_${path ? 'PATH' : 'DATA'} must give PEM text, with a "-----BEGIN" line.`);
}

/** The variables are those of Temporal's own CLI. Any credential turns TLS on. */
export function temporalCredentialsOf(settings: Settings): NativeConnectionOptions {
  const { TEMPORAL_API_KEY: apiKey, TEMPORAL_TLS, TEMPORAL_TLS_SERVER_NAME: serverNameOverride } = settings;
  const crt = pemOf(settings, 'TEMPORAL_TLS_CLIENT_CERT');
  const key = pemOf(settings, 'TEMPORAL_TLS_CLIENT_KEY');
  const serverRootCACertificate = pemOf(settings, 'TEMPORAL_TLS_SERVER_CA_CERT');
  if (!crt !== !key)
    throw new SetupError(
      'Set both TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH, or neither.',
    );
  const usesTls = TEMPORAL_TLS ?? Boolean(apiKey ?? crt ?? serverRootCACertificate ?? serverNameOverride);
  const clientCertPair = crt && key && { crt, key };
  return {
    apiKey,
    tls: usesTls && { serverNameOverride, serverRootCACertificate, clientCertPair },
    // Temporal Cloud routes by it, also for requests that name no namespace.
    metadata: apiKey ? { 'temporal-namespace': settings.TEMPORAL_NAMESPACE } : undefined,
  };
}
