import { spawn, type ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from './client.ts';
import { eventually } from './eventually.ts';
import { borrowDatabase, endWithJest, hasSharedServers, type LentDatabase } from './shared-servers.ts';
import { shortLifeFlags } from './short-life-flags.js';
import { Temporal } from './temporal.ts';

export const cliPath = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const soleUserPath = fileURLToPath(new URL('sole-user.js', import.meta.url));

type Environment = Record<string, string>;

/** Below the ports that the system and the embedded servers give out, so that it stays free over a restart. */
export async function freePort(): Promise<number> {
  const port = randomInt(10_000, 20_000);
  const server = createServer();
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch {
    return freePort();
  }
  await once(server.close(), 'close');
  return port;
}

/**
 * The developer's own settings must not reach a test, least of all a real model's key. Nor do extra certificates,
 * which each process would take a tenth of a second to read.
 */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const isOurs = /^(STELLWERK_|OPENAI_|TAVILY_|TEMPORAL_|MONGODB_|PORT$|HOST$|NODE_EXTRA_CA_CERTS$)/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs.test(name)));
}

/** One process of the built product. */
export class ProductProcess {
  output = '';
  private readonly child: ChildProcess;
  readonly exited: Promise<number | null>;

  constructor(args: string[], environment: Environment, program = cliPath) {
    const flags = hasSharedServers ? shortLifeFlags : [];
    this.child = spawn(process.execPath, [...flags, program, ...args], {
      env: { ...cleanEnvironment(), ...environment },
    });
    if (hasSharedServers) this.child.once('exit', endWithJest(this.pid));
    for (const stream of [this.child.stdout, this.child.stderr])
      stream?.on('data', (text) => (this.output += text));
    this.exited = once(this.child, 'close').then(([code]) => code);
  }

  async ready(): Promise<this> {
    await eventually('the process to be ready', () => {
      if (this.child.exitCode !== null) throw new Error(`The process ended:\n${this.output}`);
      return this.output.includes('is ready.');
    });
    return this;
  }

  get pid(): number {
    return Number(this.child.pid);
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  end(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.signal(signal);
    this.signal('SIGCONT');
    return this.exited;
  }
}

/** Settings with which an instance starts its own servers, as it does by default. An empty value counts as unset. */
export const embeddedServers = { TEMPORAL_ADDRESS: '', MONGODB_URI: '' };

/**
 * `stellwerk start` with a data folder of its own. Unless its settings have `MONGODB_URI`, it gets an empty
 * database on the shared servers, and with that a task queue of its own.
 */
export class Instance {
  readonly api: Client;
  process!: ProductProcess;
  private knownTemporal?: Temporal;

  private constructor(
    public environment: Environment & { PORT: string; STELLWERK_DATA: string },
    private readonly database?: LentDatabase,
  ) {
    this.api = new Client(`http://127.0.0.1:${environment.PORT}`, 'test-admin-key');
  }

  static async create(environment: Environment = {}): Promise<Instance> {
    const database = hasSharedServers && !('MONGODB_URI' in environment) ? await borrowDatabase() : undefined;
    const settings = {
      PORT: String(await freePort()),
      STELLWERK_DATA: join(mkdtempSync(join(tmpdir(), 'stellwerk-test-')), 'data'),
      STELLWERK_ADMIN_KEY: 'test-admin-key',
      STELLWERK_RANDOM_PORTS: '1',
      STELLWERK_MAX_MEMBERS: '200',
      // Every double is on loopback, and many tests use several workspaces.
      STELLWERK_HOSTS_FOR: 'all',
      STELLWERK_MODEL_FOR: 'all',
      ...database?.settings,
      ...environment,
    };
    return new Instance(settings, database);
  }

  static async start(environment: Environment = {}): Promise<Instance> {
    return (await Instance.create(environment)).boot();
  }

  async boot(): Promise<this> {
    this.process = new ProductProcess(['start'], this.environment, this.database ? soleUserPath : cliPath);
    await this.process.ready();
    return this;
  }

  /** Ends the process with `signal` and starts it again on the same data. */
  async restart(signal: NodeJS.Signals, changes: Environment = {}): Promise<void> {
    await this.process.end(signal);
    this.environment = { ...this.environment, ...changes };
    await this.boot();
  }

  /** Only an instance with `embeddedServers` has these. */
  get servers(): {
    temporal: { pid: number; port: number; uiPort: number; httpPort: number; metricsPort: number };
    mongo: { pid: number; port: number };
  } {
    return JSON.parse(readFileSync(join(this.environment.STELLWERK_DATA, 'servers.json'), 'utf8'));
  }

  get mongoUri(): string {
    if (this.environment.MONGODB_URI) return this.environment.MONGODB_URI;
    const password = readFileSync(join(this.environment.STELLWERK_DATA, 'mongo.key'), 'utf8').trim();
    return `mongodb://admin:${password}@127.0.0.1:${this.servers.mongo.port}/stellwerk?authSource=admin&directConnection=true`;
  }

  get temporal(): Temporal {
    return (this.knownTemporal ??= new Temporal(
      this.environment.TEMPORAL_ADDRESS || `127.0.0.1:${this.servers.temporal.port}`,
    ));
  }

  /** The history of the run's latest execution, as JSON with its payloads in base64. */
  history(run: { id: string }): Promise<string> {
    return this.temporal.history(run);
  }

  /** The same with its payloads decoded, to be searched for what must not be there. */
  async plainHistory(run: { id: string }): Promise<string> {
    const decode = (_match: string, data: string) => Buffer.from(data, 'base64').toString();
    return (await this.history(run)).replace(/(?<="data": *")([\w+/=]+)/g, decode);
  }

  /** A cancelled run shows as ended at once, while its worker may still be in a step. */
  async executionEnded(run: { id: string }): Promise<void> {
    await eventually('the end of the execution', async () =>
      /EXECUTION_(COMPLETED|CANCELED)/.test(await this.history(run)),
    );
  }

  async stop(): Promise<void> {
    await this.knownTemporal?.close();
    await this.process?.end();
    this.database?.giveBack();
    rmSync(join(this.environment.STELLWERK_DATA, '..'), { recursive: true, force: true });
  }
}
