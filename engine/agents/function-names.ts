import { createHash } from 'node:crypto';

const maxLength = 63;

/** `erp.find_supplier` becomes `erp__find_supplier`. A name depends on no other, and no two are equal. */
export function modelToolName(tool: string): string {
  const name = tool.replace('.', '__');
  // With a second pair of underscores, two tools could meet in one name.
  const isPlain = /^[\w-]+$/.test(name) && name.indexOf('__') === name.lastIndexOf('__');
  if (isPlain && name.length <= maxLength) return name;
  return withSuffix(name.replace(/[^\w-]/g, '_'), tool);
}

function withSuffix(name: string, identity: string): string {
  const suffix = `__${createHash('sha256').update(identity).digest('hex').slice(0, 8)}`;
  return name.slice(0, maxLength - suffix.length) + suffix;
}

interface NamedWorkflow {
  key: string;
  name?: string;
}

const spelledOut: Record<string, string> = { ä: 'ae', ö: 'oe', ü: 'ue', ß: 'ss' };

function slugOf(text: string): string {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[äöüß]/g, (letter) => spelledOut[letter] ?? letter)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/^_|_$/g, '');
}

/** "Bericht zusammenfassen" becomes `workflow_bericht_zusammenfassen`. Names that would meet are told apart by key. */
export function modelWorkflowName(workflow: NamedWorkflow, all: readonly NamedWorkflow[]): string {
  const plainName = ({ key, name = key }: NamedWorkflow) => `workflow_${slugOf(name) || slugOf(key)}`;
  const name = plainName(workflow);
  const isTaken = all.some((other) => other.key !== workflow.key && plainName(other) === name);
  return isTaken || name.length > maxLength ? withSuffix(name, workflow.key) : name;
}
