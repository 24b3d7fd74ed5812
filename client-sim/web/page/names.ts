const ADJECTIVES = ["Swift", "Sly", "Bold", "Calm", "Lucky", "Nimble", "Quiet", "Wild"];
const ANIMALS = ["Fox", "Crane", "Tanuki", "Koi", "Otter", "Heron", "Lynx", "Moth"];

/** A name for one who types none. */
export function suggestName(): string {
  const any = (words: string[]) => words[Math.floor(Math.random() * words.length)];
  return [any(ADJECTIVES), any(ANIMALS)].join(" ");
}
