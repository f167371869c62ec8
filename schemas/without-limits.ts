import { z } from 'zod';

type Schema = z.core.$ZodType;

const relaxed = new WeakMap<Schema, Schema>();

/**
 * The schema with the same keys, types and defaults, but without its bounds, patterns and refinements. It is for
 * data that was checked when it was stored, under the rules of that day.
 */
export function withoutLimits<S extends Schema>(schema: S): z.ZodType<z.output<S>> {
  const result = relaxed.get(schema) ?? relax(schema);
  relaxed.set(schema, result);
  return result as z.ZodType<z.output<S>>;
}

function relax(schema: Schema): Schema {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case 'string':
      return z.string();
    case 'number':
      return z.number();
    case 'optional':
      return withoutLimits(def.innerType).optional();
    case 'default':
      return withoutLimits(def.innerType).default(def.defaultValue);
    case 'array':
      // Lazy, since a test holds a list of tests.
      return z.array(z.lazy(() => withoutLimits(def.element)));
    case 'record':
      return z.record(z.string(), withoutLimits(def.valueType));
    case 'object': {
      const entries = Object.entries(def.shape).map(([key, value]) => [key, withoutLimits(value)] as const);
      // An object that takes unknown keys keeps them, so that nothing stored is lost.
      return z.object(Object.fromEntries(entries)).catchall(def.catchall ?? z.unknown());
    }
    case 'union':
      return z.core.clone(schema, { ...def, options: def.options.map(withoutLimits) } as typeof def);
    default:
      return schema;
  }
}
