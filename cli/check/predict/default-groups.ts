import { type Declared, isRealId, type Place, type Sighting, scoped } from '../model.js';
import type { Note } from '../report.js';

/** A plan does not have the id of the default group that it adopts. A listing of that VPC does. */
export function withDefaultGroupsJoined(sightings: Sighting[]): Sighting[] {
  const adopters = sightings.filter(({ adoptsDefault }) => adoptsDefault);
  if (adopters.length === 0) return sightings;
  const listed = sightings.filter(({ id, info }) => isRealId(id) && info?.name === 'default' && info.vpcId);
  const byVpc = new Map(listed.map(({ id, info }) => [info?.vpcId, id]));
  const realIds = new Map(adopters.map(({ id, place, info }) => [scoped(id, place.file), byVpc.get(info?.vpcId)]));

  return sightings.map((sighting) => {
    const real = (id: string): string => realIds.get(scoped(id, sighting.place.file)) ?? id;
    const withRealPeer = (declared: Declared): Declared => {
      const { rule } = declared;
      if (rule.peer.kind !== 'group') return declared;
      return { ...declared, rule: { ...rule, peer: { ...rule.peer, id: real(rule.peer.id) } } };
    };
    const owners = sighting.owners?.map((owner) => ({ ...owner, after: owner.after.map(withRealPeer) }));
    return { ...sighting, id: real(sighting.id), owners };
  });
}

export function adoptionNotes({ isAdoptedUnseen, place }: { isAdoptedUnseen: boolean; place: Place }): Note[] {
  const message = "Adopting a VPC's default group revokes every rule that it has, and the input does not show them.";
  const fix = 'Pass the output of `aws ec2 describe-security-groups` as well, or --live.';
  return isAdoptedUnseen ? [{ ...place, note: 'default-group', message, fix }] : [];
}
