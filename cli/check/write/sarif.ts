import { createHash } from 'node:crypto';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { plainText } from '../../../core/alerts/plain-text.js';
import { findingKey } from '../../../core/policy/finding.js';
import type { Place } from '../model.js';
import { DESCRIPTIONS, isGuardsCheck, type PlacedFinding, type Report, type Topic } from '../report.js';
import { findingDetails } from './text.js';

export function reportSarif({ findings, notes, unresolved }: Report): object {
  const rules = Object.entries(DESCRIPTIONS).map(([id, text]) => ({ id, shortDescription: { text } }));
  const results = [
    ...findings.map((finding) => ({
      ...result(finding.check, levelOf(finding), finding, findingDetails(finding), subjectOf(finding)),
      relatedLocations: finding.related.map((place, id) => ({ id, ...location(place) })),
    })),
    ...notes.map((note) => result(note.note, 'note', note, [note.message, `Fix: ${note.fix}`], '')),
    ...unresolved.map((each) => result('unresolved', 'warning', each, [each.reason], each.reason)),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'sg-guardrail', rules } }, results: numbered(results) }],
  };
}

function levelOf({ excused }: PlacedFinding): string {
  return !excused ? 'error' : excused === 'severity' ? 'warning' : 'note';
}

function subjectOf({ check, ...finding }: PlacedFinding): string {
  return isGuardsCheck(check) ? findingKey({ check, ...finding }) : finding.message;
}

interface Result {
  partialFingerprints: { 'resource/v1': string };
  [field: string]: unknown;
}

/** GitHub tells results apart by `primaryLocationLineHash` alone. Left to itself, it would hash the line's text. */
function numbered(results: Result[]): Result[] {
  const seen = new Map<string, number>();
  return results.map((each) => {
    const hash = each.partialFingerprints['resource/v1'].slice(0, 16);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    const partialFingerprints = { ...each.partialFingerprints, primaryLocationLineHash: `${hash}:${seen.get(hash)}` };
    return { ...each, partialFingerprints };
  });
}

function result(ruleId: Topic, level: string, place: Place, lines: string[], subject: string): Result {
  // SARIF reads [text](target) in a message as a link.
  const text = [place.address, ...lines].map((line) => plainText(line).replaceAll('](', '] (')).join('\n');
  const fingerprint = createHash('sha256').update([ruleId, place.address, subject].join('\n')).digest('hex');
  return {
    ruleId,
    level,
    message: { text },
    locations: [location(place)],
    partialFingerprints: { 'resource/v1': fingerprint },
  };
}

function location({ file, line = 1, address }: Place): object {
  return {
    physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } },
    logicalLocations: [{ fullyQualifiedName: address, kind: 'resource' }],
  };
}

/** Code scanning finds a file by its path within the checkout. */
function uriOf(file: string): string {
  const path = relative('.', file);
  const steps = path.split(sep);
  return steps[0] === '..' || isAbsolute(path) ? pathToFileURL(file).href : steps.map(encodeURIComponent).join('/');
}
