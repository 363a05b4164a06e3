import type { z } from 'zod';

/** The input cannot be read. The message continues a sentence that starts with the file's name. */
export class BadInput extends Error {
  override name = 'BadInput';
}

/** `value` as `schema` has it. The message names the field, and never the value, which may be a secret. */
export function shaped<Shape>(schema: z.ZodType<Shape>, value: unknown, what: string): Shape {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path = [], message } = result.error.issues[0] ?? {};
  const field = path.length > 0 ? `${path.join('.')}: ` : '';
  throw new BadInput(`has a malformed ${what} (${field}${message}). Check the tool's output as it wrote it.`);
}
