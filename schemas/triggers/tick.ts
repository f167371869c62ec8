/** All that Temporal knows of a scheduled start. */
export interface Tick {
  installation: string;
}
