import { plainText } from '../../core/alerts/plain-text.js';
import { EXIT, Failure } from '../failure.js';
import type { Input, Place } from './model.js';
import type { Report } from './report.js';
import type { SourceCode } from './source/source-code.js';

/** The report, with each place where its reader can go to it: in the source code, or on its line of a file. */
export function located(report: Report, inputs: Input[], source?: SourceCode): Report {
  const byFile = new Map(inputs.map((input) => [input.file, input]));
  const locate = <At extends Place>(place: At, ...standIns: string[]): At => {
    const input = byFile.get(place.file);
    const addresses = input && isTerraforms(input) ? [place.address, ...standIns] : [];
    const inSource = addresses.map((address) => source?.placeOf(address)).find(Boolean);
    return { ...place, ...(inSource ?? input?.origin) };
  };
  return {
    ...report,
    // A resource that is deleted has no line any more, so its group's stands in.
    findings: report.findings.map((finding) => ({
      ...locate(finding, finding.group),
      related: finding.related.map((place) => locate(place)),
    })),
    notes: report.notes.map((note) => locate(note)),
    unresolved: report.unresolved.map((each) => locate(each)),
  };
}

/** Code of another plan would give wrong lines, and wrong locals. Throws `Failure`. */
export function requireOwnSource(inputs: Input[], source: SourceCode): void {
  const plans = inputs.filter(isTerraforms);
  if (plans.length === 0)
    throw new Failure(EXIT.badInput, '--source needs a Terraform or OpenTofu plan among the inputs.');
  for (const { file, sightings } of plans) {
    const declared = sightings.filter(
      ({ role, owners = [] }) => role === 'defined' || owners.some(({ after }) => after.length > 0),
    );
    const [first] = declared;
    if (!first || declared.some(({ place }) => source.placeOf(place.address))) continue;
    const problem = `--source ${source.root} declares none of the groups and rules of ${file}, such as ${first.place.address}.`;
    throw new Failure(EXIT.badInput, plainText(`${problem} Name the folder in which the plan was made.`));
  }
}

function isTerraforms({ format }: Input): boolean {
  return format === 'plan' || format === 'state';
}
