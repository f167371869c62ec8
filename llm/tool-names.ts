import { createHash } from 'node:crypto';

const maxLength = 63;

/** `erp.find_supplier` becomes `erp__find_supplier`. A name depends on no other, and no two are equal. */
export function modelToolName(tool: string): string {
  const name = tool.replace('.', '__');
  // With a second pair of underscores, two tools could meet in one name.
  const isPlain = /^[\w-]+$/.test(name) && name.indexOf('__') === name.lastIndexOf('__');
  if (isPlain && name.length <= maxLength) return name;
  const suffix = `__${createHash('sha256').update(tool).digest('hex').slice(0, 8)}`;
  return name.replace(/[^\w-]/g, '_').slice(0, maxLength - suffix.length) + suffix;
}
