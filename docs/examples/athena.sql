CREATE EXTERNAL TABLE sg_guardrail_ledger (
  `format` int,
  `id` string,
  `time` string,
  `account` string,
  `region` string,
  `groupid` string,
  `groupname` string,
  `kind` string,
  `caller` struct<arn:string,session:string,tool:string,useragent:string,sourceip:string,sourceidentity:string,console:boolean>,
  `byguardrail` boolean,
  `added` array<struct<id:string,direction:string,protocol:string,fromport:int,toport:int,peer:struct<kind:string,cidr:string,id:string,account:string>,description:string>>,
  `removed` array<struct<id:string,direction:string,protocol:string,fromport:int,toport:int,peer:struct<kind:string,cidr:string,id:string,account:string>,description:string>>,
  `error` string,
  `requested` array<struct<id:string,direction:string,protocol:string,fromport:int,toport:int,peer:struct<kind:string,cidr:string,id:string,account:string>,description:string>>,
  `ruleids` array<string>,
  `vpcid` string,
  `tags` array<struct<key:string,value:string>>,
  `after` string,
  `deleted` boolean,
  `incidentid` string,
  `why` string,
  `action` string,
  `reason` string,
  `alert` struct<outcome:string,state:string,severity:string,ending:string,wouldrestore:string,notrail:boolean,checks:array<string>,holds:array<string>>
)
PARTITIONED BY (`day` string)
ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe'
LOCATION 's3://BUCKET/ledger/'
TBLPROPERTIES (
  'projection.enabled' = 'true',
  'projection.day.type' = 'date',
  'projection.day.format' = 'yyyy-MM-dd',
  'projection.day.range' = '2026-01-01,NOW',
  'storage.location.template' = 's3://BUCKET/ledger/${day}/'
);
