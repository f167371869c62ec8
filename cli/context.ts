import { Api } from '../client/api.ts';
import { locateServer } from './server/locate.ts';
import { Output } from './terminal/output.ts';
import { Prompter } from './terminal/prompter.ts';

export interface GlobalOptions {
  json?: boolean;
  url?: string;
}

/** All that a client command touches. */
export interface Context {
  api: Api;
  output: Output;
  /** Only where a person can answer. */
  prompter?: Prompter;
  /** A command line to suggest, which reaches the same server. */
  command: (words: string) => string;
}

export function createContext({ json, url }: GlobalOptions): Context {
  const server = locateServer(url);
  const isInteractive = !json && process.stdin.isTTY && process.stdout.isTTY;
  const address = /^[\w:/.-]+$/.test(server.url) ? server.url : `'${server.url.replaceAll("'", '%27')}'`;
  return {
    api: new Api(server),
    output: new Output(process, json),
    prompter: isInteractive ? new Prompter(process.stdin, process.stdout) : undefined,
    command: (words) => `npx stellwerk ${words}${url === undefined ? '' : ` --url ${address}`}`,
  };
}
