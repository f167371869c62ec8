import type { ProgramName } from './installers.ts';
import type { ServerName } from './records.ts';

export interface Ports {
  port: number;
  uiPort?: number;
  httpPort?: number;
  metricsPort?: number;
}

/** What is particular to one kind of server. The supervisor does the rest. */
export interface ServerSpec<P extends Ports> {
  name: ServerName;
  title: string;
  program: ProgramName;
  /** Holds its data, and is its working directory. */
  folder: string;
  /** Its first arguments. They name the folder, so no other process has them. */
  signature: string[];
  /** What it logs once it owns its ports. */
  listeningLine: RegExp;
  choosePorts(reserve: (name: keyof Ports, preferred?: number) => Promise<number>): Promise<P>;
  /** The arguments after the signature. */
  args(ports: P): string[];
  /** Defaults, which the operator's own variables replace. */
  environment?: Record<string, string>;
  /** Whether the folder holds data, which ties it to the version that wrote it. */
  hasData(): boolean;
  beforeLaunch?(): void;
  /** Takes the listening server a step towards serving, and throws until it does. */
  ensureServing(ports: P): Promise<void>;
}
