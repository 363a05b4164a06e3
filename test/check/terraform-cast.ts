import { DB, group, rule, unchanged } from '../../bench/plans/plans.js';

export const SG = 'aws_security_group.db';
export const PG = 'aws_security_group_rule.pg';
export const OTHER = 'aws_security_group_rule.other';
export const SINGLE = 'aws_vpc_security_group_ingress_rule.app';

export const db = (...blocks) => unchanged(SG, group(...blocks));
export const pg = (...ranges) => rule(5432, ...ranges);
export const single = (cidr_ipv4, more = {}) => ({
  security_group_id: DB,
  ip_protocol: 'tcp',
  from_port: 5432,
  to_port: 5432,
  cidr_ipv4,
  ...more,
});
export const hosts = (count) => Array.from({ length: count }, (_, n) => `10.1.${n >> 8}.${n & 255}/32`);
