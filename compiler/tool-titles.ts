import type { ToolContract } from '../schemas/definitions/tools.ts';

/** The part of a contract that only people read. A tool without a title has none. */
export function titlesOf(
  { title }: { title?: string },
  { name }: { name?: string },
): Pick<ToolContract, 'titles'> {
  return title ? { titles: { tool: title, ...(name && { integration: name }) } } : {};
}
