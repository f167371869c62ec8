import path from 'node:path';
import { z } from 'zod';
import { checkShape } from '../schemas/check.ts';
import { ModelApi, Tier } from '../schemas/models/providers.ts';
import { en } from '../schemas/phrase.ts';
import { describeProblems } from '../schemas/problems.ts';
import { SetupError } from './embedded/errors.ts';

const address = (example: string) =>
  z.url({ protocol: /^https?$/, error: `must be an address such as ${example}` });
const number = (min: number, max: number) =>
  z
    .string()
    .refine((text) => Number(text) >= min && Number(text) <= max, `must be a number from ${min} to ${max}`)
    .transform(Number);

const AllowedHosts = z
  .string()
  .transform((list) =>
    list
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  )
  .refine(
    (hosts) => hosts.every((host) => /^(\[[\da-f:.]+\]|[\w.-]+)(:\d{1,5})?$/.test(host)),
    'must list host or host:port, separated by commas, without http:// or a path',
  );

/** Whom something of the operator's serves. Every account is the admin of a workspace of its own. */
const Workspaces = z.enum(['all', 'first']).default('first');

const Key = z.string().regex(/^[\x21-\x7e]+$/, 'must be ASCII without spaces');

const Days = number(0, 36_500).refine((days) => days > 0, 'must be above 0, or unset to keep everything');

const smtpForm =
  'must be like smtp://user:password@mail.example.com:587, with special characters percent-encoded';

const ModelPrice = z
  .string()
  .regex(
    /^\d{1,6}(\.\d{1,6})?\s*\/\s*\d{1,6}(\.\d{1,6})?$/,
    'must be the euros for a million tokens of input and of output, such as 0.15/0.60',
  )
  .transform((text) => text.split('/').map(Number))
  .transform(([inputEur = 0, outputEur = 0]) => ({ inputEur, outputEur }));

const Environment = z.object({
  PORT: number(1, 65535).pipe(z.int()).default(4780),
  HOST: z.string().default('127.0.0.1'),
  STELLWERK_URL: address('https://stellwerk.example.com').optional(),
  STELLWERK_PROXIES: number(0, 10).pipe(z.int()).default(0),
  STELLWERK_DATA: z.string().default('.stellwerk'),
  STELLWERK_ADMIN_KEY: Key.optional(),
  STELLWERK_ADMIN_EMAIL: z
    .string()
    .toLowerCase()
    .regex(/^\S+@\S+$/, 'must be an email')
    .default('admin@localhost'),
  STELLWERK_MAX_MEMBERS: number(1, 5000).pipe(z.int()).default(25),
  STELLWERK_REQUESTS_PER_MINUTE: number(1, 100_000_000).pipe(z.int()).default(60_000),
  STELLWERK_OPEN_SIGN_UP: z.stringbool().default(false),
  STELLWERK_PASSWORDS: z.stringbool().default(true),
  STELLWERK_OIDC_ISSUER: address('https://login.example.com').optional(),
  STELLWERK_OIDC_CLIENT_ID: z.string().optional(),
  STELLWERK_OIDC_CLIENT_SECRET: z.string().optional(),
  STELLWERK_OIDC_NAME: z.string().optional(),
  STELLWERK_SMTP_URL: z
    .url({ protocol: /^smtps?$/, hostname: /./, error: smtpForm, abort: true })
    .refine((url) => !/[?#]|%(?![\da-f]{2})/i.test(url), smtpForm)
    .optional(),
  STELLWERK_MAIL_FROM: z.string().includes('@', 'must be an email').optional(),
  STELLWERK_AUDIT_DAYS: Days.optional(),
  STELLWERK_SECRET: z.string().optional(),
  STELLWERK_PREVIOUS_SECRET: z.string().optional(),
  STELLWERK_POLL_SECONDS: number(1, 24 * 3600)
    .pipe(z.int())
    .optional(),
  STELLWERK_ALLOW_HOSTS: AllowedHosts.default([]),
  STELLWERK_ALLOW_WEB_HOSTS: AllowedHosts.default([]),
  STELLWERK_HOSTS_FOR: Workspaces,
  STELLWERK_PATIENCE_SECONDS: number(0, 7 * 24 * 3600).default(3600),
  STELLWERK_FILE_QUOTA_MIB: number(1, 1_000_000_000).optional(),
  STELLWERK_RETENTION_DAYS: Days.optional(),
  STELLWERK_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  STELLWERK_MONITOR_PORT: number(1, 65535).pipe(z.int()).optional(),
  STELLWERK_MONITOR_HOST: z.string().default('127.0.0.1'),
  OTEL_EXPORTER_OTLP_ENDPOINT: address('http://127.0.0.1:4318').optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: address('http://127.0.0.1:4318/v1/traces').optional(),
  OTEL_TRACES_SAMPLER_ARG: number(0, 1).default(1),
  TEMPORAL_ADDRESS: z
    .string()
    .refine(
      (host) => /^[^/\s]+$/.test(host) && URL.canParse(`https://${host}`),
      'must be host:port, such as localhost:7233',
    )
    .optional(),
  TEMPORAL_NAMESPACE: z.string().default('default'),
  TEMPORAL_API_KEY: Key.optional(),
  TEMPORAL_UI_URL: z.url({ protocol: /^https?$/, error: 'must begin with http:// or https://' }).optional(),
  TEMPORAL_TLS: z.stringbool().optional(),
  TEMPORAL_TLS_SERVER_NAME: z.string().optional(),
  TEMPORAL_TLS_SERVER_CA_CERT_PATH: z.string().optional(),
  TEMPORAL_TLS_SERVER_CA_CERT_DATA: z.string().optional(),
  TEMPORAL_TLS_CLIENT_CERT_PATH: z.string().optional(),
  TEMPORAL_TLS_CLIENT_CERT_DATA: z.string().optional(),
  TEMPORAL_TLS_CLIENT_KEY_PATH: z.string().optional(),
  TEMPORAL_TLS_CLIENT_KEY_DATA: z.string().optional(),
  MONGODB_URI: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\//, 'must begin with mongodb:// or mongodb+srv://')
    .optional(),
  OPENAI_BASE_URL: address('http://127.0.0.1:11434/v1').optional(),
  OPENAI_API_KEY: z.string().optional(),
  STELLWERK_MODEL: z.string().optional(),
  STELLWERK_MODEL_API: ModelApi.optional(),
  STELLWERK_MODEL_TIER: Tier.optional(),
  STELLWERK_MODEL_PRICE: ModelPrice.optional(),
  STELLWERK_MODEL_FOR: Workspaces,
  TAVILY_API_KEY: z.string().optional(),
});

/** The variables that are named after a service or its OAuth app. */
function serviceSettingsIn(given: Record<string, string>): Record<string, string> {
  const entries = Object.entries(given).filter(
    ([name]) =>
      /^STELLWERK_\w+_(URL|CLIENT_ID|CLIENT_SECRET|TENANT)$/.test(name) && !(name in Environment.shape),
  );
  const addresses = Object.fromEntries(entries.filter(([name]) => name.endsWith('_URL')));
  const checked = checkShape(z.record(z.string(), address('https://api.example.com')), addresses);
  if (!checked.ok)
    throw new SetupError(`The environment is not usable. ${en(describeProblems(checked.problems))}.`);
  return Object.fromEntries(entries);
}

export type Settings = z.output<typeof Environment> & {
  dataDir: string;
  url: string;
  services: Record<string, string>;
};

/** An empty variable counts as unset. */
export function readSettings(environment = process.env): Settings {
  const given = Object.entries(environment).flatMap(([name, value]): [string, string][] =>
    value?.trim() ? [[name, value.trim()]] : [],
  );
  const checked = checkShape(Environment, Object.fromEntries(given));
  if (!checked.ok)
    throw new SetupError(`The environment is not usable. ${en(describeProblems(checked.problems))}.`);
  const { HOST, PORT, STELLWERK_URL, STELLWERK_DATA } = checked.value;
  const host = HOST === '0.0.0.0' || HOST === '::' ? '127.0.0.1' : HOST.includes(':') ? `[${HOST}]` : HOST;
  const url = STELLWERK_URL?.replace(/\/+$/, '') ?? `http://${host}:${PORT}`;
  return {
    ...checked.value,
    dataDir: path.resolve(STELLWERK_DATA),
    url,
    services: serviceSettingsIn(Object.fromEntries(given)),
  };
}
