import {
  barOf,
  emptyPlaces,
  mostVotesPossible,
  openPlaces,
  type Bar,
  type Seating,
  type Situation,
} from './seats.ts';

// How a seat gets another holder: from its holder, or from an admin if too few people are left. Everything here is pure.

/** Why a reassignment is refused. A `Bar` is about the member who was to get the seat. */
export type Misfit = Bar | 'no_seat' | 'is_self' | 'has_seat' | 'leaves_too_few' | 'another_could';

/** A holder gives away the seats that they could fill. A deputy holds none, and so gives none away. */
export function reassigned(
  seating: Seating,
  from: string,
  to: string,
  situation: Situation,
): Seating | Misfit {
  const own = openPlaces(seating, situation).filter(({ holder }) => holder === from);
  if (own.length === 0) return 'no_seat';
  if (to === from) return 'is_self';
  const bar = barOf(seating, to, situation);
  if (bar) return bar;
  const seats = seating.seats.map((seat, index) =>
    own.some((place) => place.seat === index)
      ? { ...seat, holders: [...new Set(seat.holders.map((holder) => (holder === from ? to : holder)))] }
      : seat,
  );
  const after = { ...seating, seats };
  const isWorse =
    mostVotesPossible(after, situation) < Math.min(mostVotesPossible(seating, situation), seating.count);
  return isWorse ? 'leaves_too_few' : after;
}

/** An admin gives a person a seat that nobody can fill or, if there is none, a new one. */
export function staffed(seating: Seating, admin: string, to: string, situation: Situation): Seating | Misfit {
  const after = withSeatFor(seating, to, situation);
  if (typeof after === 'string' || to !== admin) return after;
  const others = [...situation.roster.keys()].filter((id) => id !== admin);
  return others.some((id) => typeof withSeatFor(seating, id, situation) !== 'string')
    ? 'another_could'
    : after;
}

function withSeatFor(seating: Seating, to: string, situation: Situation): Seating | Misfit {
  const bar = barOf(seating, to, situation);
  if (bar) return bar;
  // An admin can make a key for any service account, and would then see the values and decide.
  if (!situation.roster.get(to)?.isPerson) return 'service_account';
  const open = new Set(openPlaces(seating, situation).map(({ seat }) => seat));
  const vacant = emptyPlaces(seating).find(({ seat }) => !open.has(seat))?.seat;
  const seats =
    vacant === undefined
      ? [...seating.seats, { holders: [to] }]
      : seating.seats.map((seat, index) => (index === vacant ? { ...seat, holders: [to] } : seat));
  const after = { ...seating, seats };
  return mostVotesPossible(after, situation) > mostVotesPossible(seating, situation) ? after : 'has_seat';
}
