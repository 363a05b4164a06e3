import type { Bucket } from '../../../functions/ports.js';
import type { Send } from './ec2-port.js';

/** S3 with conditional writes. */
export class Objects {
  readonly #objects = new Map<string, { body: string; etag: string }>();
  #versions = 0;

  /** `onPut` hears of every attempt, and gives what to call if it is stored. */
  port(send: Send, onPut: (key: string, body: string) => (() => void) | undefined): Bucket {
    const objects = this.#objects;
    return {
      get: (key) => send({ port: `bucket.get ${key}`, apply: () => objects.get(key) }),
      put: (key, body, over) => {
        const onStored = onPut(key, body);
        const apply = (): string | undefined => {
          if (objects.get(key)?.etag !== over) return undefined;
          const etag = `"${++this.#versions}"`;
          objects.set(key, { body, etag });
          onStored?.();
          return etag;
        };
        // The adapter knows its own first attempt by the body, unless someone has written over it since.
        const again = (): string | undefined => (objects.get(key)?.body === body ? objects.get(key)?.etag : apply());
        return send({ port: `bucket.put ${key}`, apply, again, conflict: () => undefined });
      },
      delete: (key) => send({ port: `bucket.delete ${key}`, apply: () => void objects.delete(key) }),
      list: (prefix, { after = '', limit } = {}) =>
        send({
          port: `bucket.list ${prefix}`,
          apply: () =>
            [...objects]
              .filter(([key]) => key.startsWith(prefix) && key > after)
              .map(([key, { etag, body }]) => ({ key, etag, bytes: body.length }))
              .sort((a, b) => (a.key < b.key ? -1 : 1))
              .slice(0, limit),
        }),
    };
  }
}
