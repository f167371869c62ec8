import mongoose from 'mongoose';
import { z } from 'zod';
import { database } from './database.ts';

const Hosts = z.array(z.string()).default([]);
const Members = z.object({ hosts: Hosts, passives: Hosts, arbiters: Hosts });

/** Each `host:port` that the address of the database names, and each member of its replica set. */
export async function findDatabaseHosts(): Promise<string[]> {
  const named = mongoose.connection.getClient().options.hosts.filter(({ socketPath }) => !socketPath);
  const members = Members.parse(await database().command({ hello: 1 }));
  return [...named.map(String), ...Object.values(members).flat()];
}
