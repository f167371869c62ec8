import { setFlagsFromString } from 'node:v8';
import { InvalidArgumentError, type Command } from 'commander';
import type { Context, GlobalOptions } from './context.ts';
import { wrongUsage, type ExitCode } from './failure.ts';

/** Commander passes the arguments and then the options. */
type Handler<Args extends unknown[]> = (context: Context, ...args: Args) => Promise<ExitCode>;

export function define(program: Command, usage: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  npx stellwerk ${example}`);
  return program
    .command(usage)
    .description(description)
    .addHelpText('after', ['', lines.length > 1 ? 'Examples:' : 'Example:', ...lines].join('\n'));
}

/** `fetch` parses HTTP in WebAssembly. V8 would spend a fifth of a command's CPU time on optimizing that parser. */
function keepWebAssemblyUnoptimized(): void {
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
}

export function client<Name extends string, Args extends unknown[]>(
  loadModule: () => Promise<Record<NoInfer<Name>, Handler<Args>>>,
  name: Name,
) {
  return async function (this: Command, ...args: Args): Promise<void> {
    const [{ createContext }, handlers] = await Promise.all([import('./context.ts'), loadModule()]);
    keepWebAssemblyUnoptimized();
    process.exitCode = await handlers[name](createContext(this.optsWithGlobals()), ...args);
  };
}

export function localOptions(command: Command): GlobalOptions {
  const options = command.optsWithGlobals<GlobalOptions>();
  if (options.url === undefined) return options;
  throw wrongUsage(
    `"${command.name()}" takes no --url. It works on this machine, by PORT and STELLWERK_DATA.`,
  );
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

/** For an option that can be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
