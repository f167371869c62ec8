import { Command, InvalidArgumentError, Option } from 'commander';

export interface Peer {
  name: string;
  url: string;
  waitingUrl?: string;
  pids: number[];
}

export interface Options {
  parts: string[];
  peers: Peer[];
  servicePort: number;
  rounds: number;
  waiting: number;
}

function addPeer(text: string, peers: Peer[]): Peer[] {
  const [name = '', ...rest] = text.split(',');
  const [url, waitingUrl] = rest.filter((part) => URL.canParse(part));
  if (!url) throw new InvalidArgumentError('It needs a name, then the address of a webhook.');
  return [...peers, { name, url, waitingUrl, pids: rest.filter((part) => /^\d+$/.test(part)).map(Number) }];
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

export function readOptions(parts: string[]): Options {
  const { peer, ...rest } = new Command('npm run bench --')
    .addOption(new Option('--parts <name...>', 'what to measure').choices(parts).default(parts))
    .option(
      '--peer <name,url[,waiting url][,pid…]>',
      'another product to measure; may be repeated',
      addPeer,
      [],
    )
    .option('--service-port <port>', "where the peers' workflows expect the service", wholeNumber, 0)
    .option('--rounds <count>', 'how often the products take turns', wholeNumber, 3)
    .option('--waiting <count>', 'how many runs wait in the large case of "events"', wholeNumber, 10_000)
    .parse()
    .opts<Omit<Options, 'peers'> & { peer: Peer[] }>();
  return { ...rest, peers: peer };
}
