import { verdict } from '../support/fake-api';

/** A verifier that rules by title. In a ruling `same_as` is a title too, and only one that its request shows. */
export const ruling = (byTitle) => (request) => {
  const seen = [
    ...request.instruction.matchAll(/(?:<candidate id="|finding id: )([\w-]+)[^]*?title: (.*)/g),
    ...request.instruction.matchAll(/^([0-9a-f]{12}[\w-]*) \S+: (.*)$/gm),
  ];
  const idOf = (title) => seen.find((one) => one[2] === title)?.[1] ?? title ?? '';
  const verifications = verdict(request).verifications.map((one) => {
    const own = byTitle[seen.find(([, id]) => id === one.candidate_id)[2]] ?? {};
    return { ...one, ...own, same_as: idOf(own.same_as) };
  });
  return { verifications };
};
