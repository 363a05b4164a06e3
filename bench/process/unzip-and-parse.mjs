import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

const folder = process.argv[2];
let records = 0;
for (const name of readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.gz'))) {
  records += JSON.parse(gunzipSync(readFileSync(join(folder, name))).toString()).Records.length;
}
console.log(records);
