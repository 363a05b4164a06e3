// Small plans in the shape that `tofu show -json` writes.

type Values = Record<string, unknown>;

export const DB = 'sg-0000000000000000d';

interface Entry {
  address: string;
  [key: string]: unknown;
}

interface Step {
  before?: Values;
  after?: Values;
  actions?: string[];
  unknown?: Values;
  sensitive?: Values;
}

export function change(address: string, { before, after, actions, unknown = {}, sensitive = {} }: Step): Entry {
  const [, module, data, type, name] = /^(?:(module\..*?)\.)?(data\.)?(aws\w+)\.(\w+)/.exec(address) ?? [];
  const implied = before ? (after ? 'update' : 'delete') : 'create';
  return {
    address,
    module_address: module,
    mode: data ? 'data' : 'managed',
    type,
    name,
    change: {
      actions: actions ?? [implied],
      before: before ?? null,
      after: after ?? null,
      after_unknown: unknown,
      before_sensitive: sensitive,
      after_sensitive: sensitive,
    },
  };
}

export const unchanged = (address: string, values: Values): Entry =>
  change(address, { before: values, after: values, actions: ['no-op'] });

export const replaced = (address: string, before: Values, after: Values, actions = ['delete', 'create']): Entry =>
  change(address, { before, after, actions, unknown: { id: true, source_security_group_id: true } });

export const block = (port: number, ...ranges: string[]): Values => ({
  protocol: 'tcp',
  from_port: port,
  to_port: port,
  cidr_blocks: ranges,
});

export const group = (...ingress: Values[]): Values => ({ id: DB, name: 'db', vpc_id: 'vpc-0a', ingress, egress: [] });

export const rule = (port: number, ...ranges: string[]): Values => ({
  type: 'ingress',
  security_group_id: DB,
  ...block(port, ...ranges),
});

export const newGroup = (address: string, after: Values = {}, unknown: Values = { ingress: true }): Entry =>
  change(address, { after, unknown: { id: true, egress: true, ...unknown } });

/** A new rule on a group that has no id yet. */
export const newRule = (address: string, port: number, ...ranges: string[]): Entry =>
  change(address, {
    after: { type: 'ingress', ...block(port, ...ranges) },
    unknown: { id: true, security_group_id: true, source_security_group_id: true },
  });

export const refers = (...references: string[]): Values => ({ references });

export function configured(address: string, expressions: Values, more: Values = {}): Values {
  const [type, name] = address.split('.');
  return { address, mode: 'managed', type, name, expressions, ...more };
}

export function plan(resource_changes: Entry[], root_module: Values = {}): Values {
  return { format_version: '1.2', resource_changes, configuration: { root_module } };
}
