import { messageOf, SetupError } from './errors.ts';
import { onPath, run } from './executables.ts';
import { CONDA_TOOLS, condaInstallers, downloadInstaller, type ProgramName } from './installers.ts';
import { addToCache, cachedPrograms, cacheFolder, lockCache } from './program-cache.ts';

const VERSION_TIMEOUT_MS = 60_000;

const PROGRAMS = {
  temporal: {
    // The server's version, not the CLI's: it decides the file's schema, and some builds have no other.
    versionPattern: /Server (\d+\.\d+\.\d+)/,
    oldest: '1.28',
    product: 'the Temporal CLI',
    outsideVariable: 'TEMPORAL_ADDRESS',
  },
  mongod: {
    versionPattern: /db version v(\d+\.\d+\.\d+)/,
    oldest: '8.0',
    product: 'MongoDB',
    outsideVariable: 'MONGODB_URI',
  },
};

export interface Program {
  path: string;
  version: string;
}

interface Wish {
  report: (line: string) => void;
  /** The version that wrote the data. Only its patch releases share its file format. */
  pinned?: string;
  signal?: AbortSignal;
}

/** The path of a server's executable, which is installed first if need be. */
export async function findProgram(name: ProgramName, report: (line: string) => void): Promise<string> {
  return (await locateProgram(name, { report })).path;
}

/** Tries PATH, the user's cache, conda-forge and the makers' download, in that order. */
export async function locateProgram(name: ProgramName, wish: Wish): Promise<Program> {
  const search = new ProgramSearch(name, wish);
  const program =
    (await search.among('PATH', onPath(name))) ?? (await search.inCache()) ?? (await search.byInstalling());
  if (!program) throw search.failure();
  return program;
}

class ProgramSearch {
  private readonly name: ProgramName;
  private readonly wish: Wish;
  private readonly series: string | undefined;
  /** For each place that was tried, why it did not do. */
  private readonly misses = new Map<string, string>();

  constructor(name: ProgramName, wish: Wish) {
    this.name = name;
    this.wish = wish;
    this.series = wish.pinned && seriesOf(wish.pinned);
  }

  async among(place: string, paths: string[]): Promise<Program | undefined> {
    if (paths.length === 0) this.misses.set(place, 'not there');
    for (const path of paths) {
      const program = await this.attempt(path, () => this.inspect(path));
      if (program) return program;
    }
    return undefined;
  }

  async inCache(): Promise<Program | undefined> {
    return this.among(cacheFolder(), await cachedPrograms(this.name));
  }

  async byInstalling(): Promise<Program | undefined> {
    const { name, wish } = this;
    const onWait = () => wish.report(`Waiting for another install before installing ${name}…`);
    const lock = await this.attempt(cacheFolder(), () => lockCache(onWait, wish.signal));
    if (!lock) return undefined;
    try {
      // Whoever held the lock may have installed it.
      return (await this.inCache()) ?? (await this.install());
    } finally {
      await lock.release();
    }
  }

  failure(): SetupError {
    const { product, oldest, outsideVariable } = PROGRAMS[this.name];
    const need = this.series
      ? `The data folder was written by server version ${this.series} and cannot be upgraded, but no such "${this.name}" was found.`
      : `No usable "${this.name}" was found.`;
    const tried = [...this.misses].map(([place, miss]) => `  ${place}: ${miss}\n`).join('');
    return new SetupError(
      `${need} Tried:\n${tried}` +
        `Install ${product} (server version ${this.series ?? `${oldest} or newer`}) on your PATH, ` +
        `or set ${outsideVariable} to a server that is already running.`,
    );
  }

  private async install(): Promise<Program | undefined> {
    const { name, wish, series } = this;
    const conda = condaInstallers(name, series);
    if (conda.length === 0) this.misses.set('conda-forge', `none of ${CONDA_TOOLS.join(', ')} is on PATH`);
    for (const installer of [...conda, downloadInstaller(name, series)]) {
      wish.report(`Installing ${name} from ${installer.source}, once, into ${cacheFolder()}…`);
      const program = await this.attempt(installer.source, () =>
        addToCache(name, async (folder) => this.inspect(await installer.install(folder, wish.signal))),
      );
      if (program) return program;
    }
    return undefined;
  }

  /** Throws unless the program runs on this machine and its version will do. */
  private async inspect(path: string): Promise<Program> {
    const { versionPattern, oldest } = PROGRAMS[this.name];
    const output = await run(path, ['--version'], {
      timeoutMs: VERSION_TIMEOUT_MS,
      signal: this.wish.signal,
    });
    const version = versionPattern.exec(output)?.[1];
    if (version === undefined) throw new Error('does not tell its server version');
    const fits = this.series
      ? seriesOf(version) === this.series
      : version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
    if (!fits) throw new Error(`has server version ${version}`);
    return { path, version };
  }

  private async attempt<T>(place: string, action: () => Promise<T>): Promise<T | undefined> {
    try {
      return await action();
    } catch (error) {
      this.wish.signal?.throwIfAborted();
      this.misses.set(place, messageOf(error));
      return undefined;
    }
  }
}

function seriesOf(version: string): string {
  return version.split('.').slice(0, 2).join('.');
}
