import { within } from './terraform-plan.js';

/** One name of an address, with its instance key. */
export const STEP = /([^.[\]]+)(\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\])?/g;

/** The module instances from the root down to this one. `call` is an instance's address without its key. */
export function modulePath(module: string): { parent: string; name: string; call: string; address: string }[] {
  let address = '';
  return [...module.matchAll(STEP)]
    .filter((_step, at) => at % 2 === 1)
    .map(([, name = '', key = '']) => {
      const [parent, call] = [address, within(address, `module.${name}`)];
      address = call + key;
      return { parent, name, call, address };
    });
}

/** `module.db["a"].aws_security_group.this[0]` is the block `aws_security_group.this` of the modules `db`. */
export function blockAddress(address: string): { modules: string[]; block: string } {
  const names = [...address.matchAll(STEP)].map(([, name = '']) => name);
  const modules: string[] = [];
  while (names[0] === 'module' && names.length > 2) modules.push(names.splice(0, 2)[1] ?? '');
  return { modules, block: names.join('.') };
}
