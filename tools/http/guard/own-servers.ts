import { lookup } from 'node:dns/promises';
import { BlockList, isIP, isIPv6, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import { phrase } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';

export interface OwnServer {
  /** A name or an address. `0.0.0.0` and `::` stand for every address of this machine. */
  host: string;
  port: number;
  /** It may be a proxy that also serves other sites, so its name is refused but not its addresses. */
  isShared?: boolean;
}

/**
 * Marks a request to an allowed host with the id of this Stellwerk. Its API and metrics refuse such a request,
 * which covers the ways that no list of addresses knows: another process, another name, or a proxy.
 */
export const senderHeader = 'stellwerk-sender';

const plainName = (host: string) => host.toLowerCase().replace(/^\[|\]$|\.$/g, '');
const familyOf = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** Stellwerk's API, metrics, MongoDB and Temporal. No allowance opens them to a tool. */
export class OwnServers {
  constructor(
    private readonly servers: readonly OwnServer[],
    readonly senderId?: string,
  ) {}

  /**
   * Refuses an own server by its name. Gives a function that ends a new socket as soon as it has connected to
   * one under another name. It goes by the socket's address, because a name can resolve differently each time.
   */
  async screen(host: string, port: number): Promise<(socket: Socket) => void> {
    const atPort = this.servers.filter((server) => server.port === port);
    if (atPort.length === 0) return () => undefined;
    const refusal = new ToolFault(
      'refused',
      phrase(
        `${host}:${port} is one of Stellwerk's own servers, which no tool may reach`,
        `${host}:${port} ist ein Server von Stellwerk selbst, den kein Werkzeug erreichen darf`,
      ),
    );
    if (atPort.some((server) => plainName(server.host) === plainName(host))) throw refusal;
    const own = await addressesOf(atPort.filter(({ isShared }) => !isShared));
    return (socket) =>
      socket.prependOnceListener('connect', () => {
        const { remoteAddress = '' } = socket;
        if (own.check(remoteAddress, familyOf(remoteAddress))) socket.destroy(refusal);
      });
  }
}

async function addressesOf(servers: OwnServer[]): Promise<BlockList> {
  const list = new BlockList();
  for (const host of servers.map((server) => plainName(server.host))) {
    const isEverywhere = host === '0.0.0.0' || host === '::';
    if (isEverywhere) list.addSubnet('127.0.0.0', 8);
    const found = isEverywhere
      ? Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? [])
      : // A name that does not resolve here, such as one that only browsers know, has no address to refuse.
        await lookup(host, { all: true }).catch(() => []);
    for (const { address } of found) list.addAddress(address, familyOf(address));
  }
  return list;
}

/** The server of an address such as `https://example.com`. On the web's usual ports, sites share addresses. */
export function serverAt(address: string): OwnServer {
  const { hostname, port, protocol } = new URL(address);
  const number = Number(port || (protocol === 'https:' ? 443 : 80));
  return { host: hostname, port: number, isShared: [80, 443].includes(number) && !isIP(plainName(hostname)) };
}
