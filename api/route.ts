import type { Request, Response } from 'express';
import { z } from 'zod';
import { chargeTo } from '../capacity/memory.ts';
import { parseOrRefuse } from '../domain/errors.ts';
import type { ApiServices } from '../domain/services.ts';
import { readJson } from './bodies.ts';
import { callerOf, visitorOf, type Caller } from './callers.ts';
import type { RateLimit } from './rates.ts';
import { recheckAfterBody } from './receiving.ts';

type ParamsOf<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamsOf<Rest>
  : never;

interface Call {
  services: ApiServices;
  request: Request;
  response: Response;
  /** Aborted when the caller hangs up or the server shuts down. */
  stop: AbortSignal;
}

export type Exchange = Call & Caller;

export interface RouteInfo {
  method: 'get' | 'put' | 'post' | 'delete';
  path: string;
  summary: string;
  query?: z.ZodObject;
  headers?: z.ZodObject;
  /** A JSON body, which is parsed for the handler. */
  body?: z.ZodType;
  /** A body that the handler reads itself, by media type. */
  rawBody?: Record<string, z.ZodType>;
  /** The status of a success. By default 200 with an answer, else 204. */
  status?: number;
  answer?: z.ZodType;
  /** The media type of an answer that the handler sends itself. */
  streams?: string;
  /** Keys with this narrow scope may call it too. */
  scope?: 'decide';
}

export interface Route extends RouteInfo {
  /** It needs no member. Any session that it needs, it asks for itself. */
  isForVisitors: boolean;
  serve(call: Call, count: RateLimit): Promise<unknown>;
}

const NoQuery = z.strictObject({});

function routesFor<Admitted>(
  isForVisitors: boolean,
  admit: (call: Call, count: RateLimit, info: RouteInfo) => Promise<Admitted>,
) {
  return <
    Path extends string,
    Query extends z.ZodObject = typeof NoQuery,
    Body extends z.ZodType = z.ZodUndefined,
    Answer extends z.ZodType = z.ZodVoid,
  >(
    // Without `Omit`, the type checker would compare each schema with zod's base type member by member, which is slow.
    info: Omit<RouteInfo, 'path' | 'query' | 'body' | 'answer'> & {
      path: Path;
      query?: Query;
      body?: Body;
      answer?: Answer;
    },
    handle: (
      call: Call &
        Admitted & { params: Record<ParamsOf<Path>, string>; query: z.output<Query>; body: z.output<Body> },
    ) => Promise<z.output<Answer>>,
  ): Route => ({
    ...info,
    isForVisitors,
    async serve(call, count) {
      const { request } = call;
      const caller = await admit(call, count, info);
      const query = parseOrRefuse(info.query ?? NoQuery, { ...request.query }) as z.output<Query>;
      const body = (info.body && parseOrRefuse(info.body, await readJson(request))) as z.output<Body>;
      return handle({
        ...call,
        ...caller,
        params: request.params as Record<ParamsOf<Path>, string>,
        query,
        body,
      });
    },
  });
}

/** One definition gives the express handler, its checks and its part of the OpenAPI document. */
export const route = routesFor(false, async ({ services, request, response }, count, { scope }) => {
  try {
    const caller = await callerOf(services, request, response, scope);
    response.locals.member = caller.member.id;
    chargeTo(caller.member.workspace);
    recheckAfterBody(request, () => callerOf(services, request, response, scope));
    return caller;
  } finally {
    await count(request, response);
  }
});

/** The same for what belongs to an account rather than to a member. */
export const visitorRoute = routesFor(true, async ({ services, request, response }, count) => {
  await count(request, response);
  return { visitor: visitorOf(services, request, response) };
});

export function successStatus({ status, answer, streams }: RouteInfo): number {
  return status ?? (answer || streams ? 200 : 204);
}

/** The `rawBody` of a definition. */
export function yamlOrJson(schema: z.ZodType): Record<string, z.ZodType> {
  return { 'application/yaml': schema, 'application/json': schema };
}
