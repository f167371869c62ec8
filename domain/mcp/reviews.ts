import { propertyNames } from '../../compiler/json-schema/navigate.ts';
import { didYouMean } from '../../schemas/check.ts';
import type { McpReview, McpServerView, McpToolView, OfferedTool } from '../../schemas/definitions/mcp.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { formatPath, type Path, type Problem } from '../../schemas/problems.ts';
import { reviewOf } from './contracts.ts';

export function viewOfTool(server: McpServerView, tool: OfferedTool): McpToolView {
  const review = reviewOf(server, tool);
  const status = review ? 'reviewed' : Object.hasOwn(server.tools, tool.name) ? 'changed' : 'unreviewed';
  return { ...tool, status, review };
}

/** A misspelt destination would leave the real one unguarded. */
export function problemsOfReview(
  { destinations = [] }: McpReview,
  { input }: OfferedTool,
  parent: Path = [],
): Problem[] {
  const names = propertyNames(input, input);
  return destinations.flatMap((destination, index) => {
    if (names.length === 0 || names.some((name) => `${destination}.`.startsWith(`${name}.`))) return [];
    const remedy = didYouMean(
      destination,
      names,
      phrase(`It takes ${names.join(', ')}`, `Es gibt ${names.join(', ')}`),
    );
    return {
      path: formatPath([...parent, 'destinations', index]),
      message: phrase(
        `"${destination}" is not a parameter of this tool. ${en(remedy)}`,
        `„${destination}“ ist kein Parameter dieses Werkzeugs. ${de(remedy)}`,
      ),
    };
  });
}

/** A review of another definition is no mistake. It does not hold, and must not keep a new token from being saved. */
export function problemsOfReviews(reviews: Record<string, McpReview>, offered: OfferedTool[]): Problem[] {
  return Object.entries(reviews).flatMap(([name, review]) => {
    const tool = offered.find(({ fingerprint }) => fingerprint === review.fingerprint);
    if (!tool) return [];
    if (tool.name === name) return problemsOfReview(review, tool, ['tools', name]);
    return {
      path: formatPath(['tools', name]),
      message: phrase(
        `has the fingerprint of "${tool.name}". Correct the name or the fingerprint`,
        `hat den Fingerabdruck von „${tool.name}“. Korrigieren Sie den Namen oder den Fingerabdruck`,
      ),
    };
  });
}
