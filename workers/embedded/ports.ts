import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { SetupError } from './errors.ts';

export const LOOPBACK = '127.0.0.1';

// Below the range that outgoing connections draw from, so none takes the port of a stopped server.
const FIRST_PORT = 20_000;
const LAST_PORT = 32_000;
const RANDOM_TRIES = 100;

/**
 * Finds free TCP ports, and reserves each by binding the UDP port of the same number, as every instance
 * does. So no other instance moves in while a server starts or restarts, where our clients would take
 * its server for ours.
 */
export class PortReservations {
  private readonly markers: Socket[] = [];

  /** Reserves the first of `wishes` that is free, or else a random port. */
  async reserve(wishes: (number | undefined)[]): Promise<number> {
    const randomPorts = Array.from({ length: RANDOM_TRIES }, () => randomInt(FIRST_PORT, LAST_PORT));
    for (const port of [...wishes, ...randomPorts]) {
      if (port !== undefined && (await this.tryReserve(port))) return port;
    }
    throw new SetupError(
      `No port between ${FIRST_PORT} and ${LAST_PORT} can be opened on ${LOOPBACK}. ` +
        'Check that the loopback interface is up and that this process may listen on it.',
    );
  }

  releaseAll(): void {
    for (const marker of this.markers.splice(0)) marker.close();
  }

  private async tryReserve(port: number): Promise<boolean> {
    const marker = createSocket('udp4').unref().bind(port, LOOPBACK);
    if ((await succeeds(once(marker, 'listening'))) && (await isFree(port))) {
      this.markers.push(marker);
      return true;
    }
    marker.close();
    return false;
  }
}

async function isFree(port: number): Promise<boolean> {
  const listener = createServer((connection) => connection.destroy()).listen(port, LOOPBACK);
  if (!(await succeeds(once(listener, 'listening')))) return false;
  await once(listener.close(), 'close');
  return process.platform !== 'darwin' || !(await answers(port));
}

/** macOS lets us bind to loopback even while another program listens on all addresses. */
async function answers(port: number): Promise<boolean> {
  const connection = connect(port, LOOPBACK);
  return succeeds(once(connection, 'connect')).finally(() => connection.destroy());
}

function succeeds(attempt: Promise<unknown>): Promise<boolean> {
  return attempt.then(
    () => true,
    () => false,
  );
}
