import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';

const agent = new Agent({ keepAlive: true, timeout: 4000 });

export class Refused extends Error {
  constructor(
    readonly status: number | undefined,
    body: string,
  ) {
    super(`The answer was ${status}: ${body.slice(0, 300)}`);
  }
}

/** Not `fetch`, which would take a good part of the processor from what is measured. */
export async function send(url: string, body?: object, key?: string): Promise<string> {
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const sent = request(url, { method: body ? 'POST' : 'GET', agent, headers }).end(JSON.stringify(body));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const answer = await text(response);
  if ((response.statusCode ?? 500) >= 300) throw new Refused(response.statusCode, answer);
  return answer;
}

export const rounded = (value: number, digits = 1) => Number(value.toFixed(digits));

export function quantile(values: number[], share: number): number {
  return rounded(values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN);
}

export const median = (values: number[]) => quantile(values, 0.5);

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const from = performance.now();
  await work();
  return performance.now() - from;
}

export async function oneByOne(count: number, work: () => Promise<unknown>): Promise<number[]> {
  const times = [];
  while (times.length < count) times.push(await millisecondsOf(work));
  return times;
}

/** Keeps `width` in flight while `goesOn`. Gives how many were done. */
export async function inFlight(
  width: number,
  goesOn: (begun: number) => boolean,
  work: () => Promise<unknown>,
) {
  let begun = 0;
  const lane = async () => {
    while (goesOn(begun)) {
      begun++;
      await work();
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
  return begun;
}
