import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../bundles.js';
import { JSON_SCHEMAS } from '../json-schemas.js';

for (const [name, schema] of Object.entries(JSON_SCHEMAS)) {
  writeFileSync(join(PACKAGE_ROOT, 'schemas', name), `${JSON.stringify(schema, null, 2)}\n`);
}
