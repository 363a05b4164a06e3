import type { z } from 'zod';
import { BadInput } from '../../../files/bad-input.js';

/** Otherwise zod describes every fault, and a list of a million wrong items fills the memory. */
export const FIRST_FAULT = { abortEarly: true, reportInput: false };

/** `value` as `schema` has it. The message names the field, and never the value, which may be a secret. */
export function shaped<Shape>(schema: z.ZodType<Shape>, value: unknown, what: string): Shape {
  const result = schema.safeParse(value, FIRST_FAULT);
  if (result.success) return result.data;
  const { path = [], message } = result.error.issues[0] ?? {};
  const field = path.length > 0 ? `${path.join('.')}: ` : '';
  throw new BadInput(`has a malformed ${what} (${field}${message}). Check the tool's output as it wrote it.`);
}
